"""The result of inference, and the questions that it answers."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Final, SupportsIndex

from symshape import _native
from symshape._options import encoded, flags, number_lists
from symshape._records import CheckReport, Condition, Report, Symbol, Value

# As symshape.h numbers them.
_SYMBOL_KINDS: Final = ("input_size", "input_element", "open")
WARNING, _ASSUMPTION, _CAVEAT, _MISSING_RULE = range(4)


class Analysis:
    """All that `infer` found. It never changes, and threads may share it. `str()` gives the command's report."""

    def __init__(self, native: _native.Analysis) -> None:
        self._native = native

    @cached_property
    def inputs(self) -> Mapping[str, Value]:
        """As declared, before any condition."""
        return _by_name(self._native.inputs())

    @cached_property
    def outputs(self) -> Mapping[str, Value]:
        return _by_name(self._native.outputs())

    @cached_property
    def values(self) -> Mapping[str, Value]:
        """Every named value in the model."""
        return _by_name(self._native.values())

    @cached_property
    def symbols(self) -> Mapping[str, Symbol]:
        rows = self._native.symbols()
        return MappingProxyType(
            {name: Symbol(_SYMBOL_KINDS[kind], _size(lo), _size(hi), op) for name, kind, lo, hi, op in rows}
        )

    @cached_property
    def contract(self) -> tuple[Condition, ...]:
        """The conditions on the inputs under which the model runs and the formulas hold."""
        return _conditions(self._native, on_data=False)

    @cached_property
    def data_conditions(self) -> tuple[Condition, ...]:
        """Those that mention an open symbol, so that the inputs' shapes do not decide them."""
        return _conditions(self._native, on_data=True)

    @property
    def assumptions(self) -> tuple[str, ...]:
        """What the results rest on."""
        return notes(self._native, _ASSUMPTION)

    @property
    def caveats(self) -> tuple[str, ...]:
        """Why sizes that meet the contract might still fail."""
        return notes(self._native, _CAVEAT)

    @property
    def missing_rules(self) -> tuple[str, ...]:
        """The ops that no pack has a rule for."""
        return notes(self._native, _MISSING_RULE)

    def check(self, shapes: Mapping[str, Iterable[SupportsIndex]]) -> CheckReport:
        """The outputs' shapes for these inputs' shapes, or the op that fails and the nearest sizes that work."""
        request = number_lists("input", shapes)
        return CheckReport(lambda form: self._native.report_check([*request, ("format", form)]))

    def ranges(self, *, budget: int | str | None = None, trtexec: bool = False) -> Report:
        """Each value's least and greatest shape, and the peak memory. `budget` is in bytes, or as in "batch=2GiB"."""
        options = flags({"trtexec": trtexec})
        if budget is not None:
            options.append(("budget", encoded(str(budget))))
        return Report(lambda form: self._native.report_ranges([*options, ("format", form)]))

    def explain(self, value: str) -> Report:
        """The ops that set each dimension of a value."""
        return Report(lambda form: self._native.report_explain(encoded(value), [("format", form)]))

    def __str__(self) -> str:
        return self._native.report_infer([]).decode().rstrip("\n")


def notes(native: _native.Analysis, wanted: int) -> tuple[str, ...]:
    return tuple(text for kind, text in native.notes() if kind == wanted)


def _conditions(native: _native.Analysis, *, on_data: bool) -> tuple[Condition, ...]:
    return tuple(
        Condition(holds, message, advice or None, tuple(ops), assumed)
        for holds, message, advice, ops, assumed, is_on_data in native.conditions()
        if is_on_data == on_data
    )


def _size(formula: str | None) -> int | str | None:
    return int(formula) if formula and formula.removeprefix("-").isdigit() else formula


def _by_name(rows: list[_native.ValueRow]) -> Mapping[str, Value]:
    return MappingProxyType({name: _value(row, assumed) for name, row, assumed in rows})


def _value(row: _native.TypeRow, assumed: bool) -> Value:
    text, dtype, shape, items, length = row
    values = None if items is None else tuple(_value(item, assumed) for item in items)
    return Value(dtype, None if shape is None else tuple(shape), values, _size(length), assumed, text)

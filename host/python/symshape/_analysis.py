"""The result of inference, and the questions that it answers."""

from __future__ import annotations

import html
import os
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Final, SupportsIndex, TypeAlias, overload

from symshape import _native
from symshape._arena import DEFAULT_ALIGNMENT, Arena, checked_alignment
from symshape._cached import Cached
from symshape._errors import CannotRunError
from symshape._graph import Graph, graph_of
from symshape._options import (
    Array,
    Dims,
    Setting,
    Shapes,
    array_settings,
    assume_settings,
    encoded,
    flags,
    integer_setting,
    range_settings,
    shape_settings,
    text_setting,
)
from symshape._packs import LoadedPacks, Path
from symshape._records import CheckReport, Condition, DiffReport, Report, Symbol, Value

# As symshape.h numbers them.
_SYMBOL_KINDS: Final = ("input_size", "input_element", "open")
WARNING, _ASSUMPTION, _CAVEAT, _MISSING_RULE, _PIN = range(5)

Request: TypeAlias = Mapping[str, Iterable[SupportsIndex] | Array]


class Analysis:
    """All that `infer` found. It never changes, and threads may share it. `str()` gives the command's report."""

    def __init__(self, native: _native.Analysis, packs: LoadedPacks) -> None:
        self._native = native
        self._packs = packs  # its questions run the rules again

    @Cached
    def inputs(self) -> Mapping[str, Value]:
        """As declared, before any condition."""
        return _by_name(self._native.inputs())

    @Cached
    def outputs(self) -> Mapping[str, Value]:
        return _by_name(self._native.outputs())

    @Cached
    def values(self) -> Mapping[str, Value]:
        """Every named value in the model."""
        return _by_name(self._native.values())

    @Cached
    def symbols(self) -> Mapping[str, Symbol]:
        rows = self._native.symbols()
        return MappingProxyType(
            {name: Symbol(_SYMBOL_KINDS[kind], _size(lo), _size(hi), op) for name, kind, lo, hi, op in rows}
        )

    @Cached
    def contract(self) -> tuple[Condition, ...]:
        """The conditions on the inputs under which the model runs and the formulas hold."""
        return _conditions(self._native, on_data=False)

    @Cached
    def works(self) -> Condition | None:
        """A simple, wide family of sizes that is proved to meet the whole contract. Its `advice` says it in words."""
        row = self._native.works()
        return None if row is None else Condition(row[0], row[1], row[2], (), assumed=False)

    @Cached
    def data_conditions(self) -> tuple[Condition, ...]:
        """Those that mention an open symbol, so that the inputs' shapes do not decide them."""
        return _conditions(self._native, on_data=True)

    @Cached
    def graph(self) -> Graph:
        """The ops in execution order, and the life of each value."""
        return graph_of(self._native)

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

    @property
    def pins(self) -> tuple[str, ...]:
        """The ops and constants that still hold a size to one value, after `dims` has freed it from the file's."""
        return notes(self._native, _PIN)

    def check(
        self,
        shapes: Request | None = None,
        *,
        dims: Dims | None = None,
        assume: str | Iterable[str] = (),
    ) -> CheckReport:
        """The outputs' shapes for a request, or the op that fails and the nearest request that works.

        shapes: each input's shape, or its array as in a feed for ONNX Runtime. Small arrays' contents count too.
        dims, assume: as for `infer`. The inputs that `shapes` leaves out then range over these and what `infer` was
            given, and the report says whether all those sizes work, or gives the smallest that fails.
        """
        settings = range_settings("dim", dims or {}) + assume_settings(assume)
        return CheckReport(*self._native.check(settings + self._request_settings(shapes or {})))

    def _request_settings(self, request: Request) -> list[Setting]:
        settings = []
        for name, given in request.items():
            if isinstance(given, Array) and not self._is_a_shape(name, given):
                settings += array_settings(name, given)
            else:
                settings += shape_settings("input", {name: given})  # type: ignore[dict-item]
        return settings

    def _is_a_shape(self, name: str, array: Array) -> bool:
        """A vector of integers that cannot be the input itself."""
        declared = self.inputs[name].shape if name in self.inputs else None
        return len(array.shape) == 1 and "int" in str(array.dtype) and declared is not None and len(declared) != 1

    def diff(self, new: Analysis) -> DiffReport:
        """Whether the new model accepts every request that this one does, with the same output shapes and dtypes."""
        return DiffReport(*self._native.diff(new._native))

    def ranges(self, *, budget: int | str | None = None, trtexec: bool = False, opt: Shapes | None = None) -> Report:
        """Each value's least and greatest shape, and the peak memory.

        budget: in bytes, or as in "batch=2GiB".
        opt: trtexec's middle shapes, as in {"batch": 4} or {"image": (4, 3, 224, 224)}.
        """
        settings = flags({"trtexec": trtexec}) + shape_settings("opt", opt or {})
        if isinstance(budget, str):
            settings.append(text_setting("budget", budget))
        elif budget is not None:
            settings.append(integer_setting("budget", "", [int(budget)]))
        return Report(*self._native.ranges(settings))

    def cost(self, shapes: Request | None = None) -> Report:
        """The multiply-accumulates, and the bytes of the weights, inputs and outputs, as formulas.

        shapes: a request, as for `check`, for which they are numbers and the arena is added. If it cannot run, this
            raises `CannotRunError`.
        """
        report = Report(*self._native.cost(self._request_settings(shapes or {})))
        if "macs" not in report:
            raise CannotRunError(str(report))
        return report

    def layout(self, *, alignment: int = DEFAULT_ALIGNMENT) -> Arena:
        """One arena for every request in the ranges of `dims`, for a device that allocates once."""
        return Arena(_native.layout(self._native, checked_alignment(alignment)), lambda: self.graph)

    @overload
    def guard(self, *, prefix: str | None = None, arena: bool = False, alignment: int | None = None) -> str: ...
    @overload
    def guard(
        self, output: Path, *, prefix: str | None = None, arena: bool = False, alignment: int | None = None
    ) -> None: ...
    def guard(
        self,
        output: Path | None = None,
        *,
        prefix: str | None = None,
        arena: bool = False,
        alignment: int | None = None,
    ) -> str | None:
        """A C99 header that checks requests without the library. It is returned, unless it is written to `output`.

        prefix: starts its names. The default is from the file's name, or else "guard".
        arena: it also gives each activation's offset in one arena, at a multiple of `alignment`.
        """
        texts = {"prefix": prefix, "alignment": alignment}
        settings = [text_setting(option, str(text)) for option, text in texts.items() if text is not None]
        path = None if output is None else os.fsencode(output)
        header = _native.guard(self._native, path, settings + flags({"arena": arena}))
        return header.decode() if output is None else None

    def explain(self, value: str) -> Report:
        """The ops that set each dimension of a value."""
        return Report(*self._native.explain(encoded(value)))

    def __str__(self) -> str:
        return self._native.report_infer("text").decode().rstrip("\n")

    def __repr__(self) -> str:
        inputs, outputs = (
            ", ".join(f"{name!r}: {value}" for name, value in ports.items()) for ports in (self.inputs, self.outputs)
        )
        return f"<Analysis ({inputs}) -> ({outputs}), needs {[condition.holds for condition in self.contract]}>"

    def _repr_html_(self) -> str:
        """A notebook shows the page, in a frame that keeps it apart from the notebook's own scripts and styles."""
        page = html.escape(self._native.report_infer("html").decode())
        return f'<iframe sandbox="allow-scripts" srcdoc="{page}" style="width:100%;height:40em;border:0"></iframe>'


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

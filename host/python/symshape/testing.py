"""Tests a rule alone, with no model. It is the C++ kit, whose symshape/testing.hpp has the whole notation."""

from __future__ import annotations

import operator
from collections.abc import Iterable
from typing import Any, SupportsIndex, TypeAlias

from symshape import _native
from symshape._options import Setting, encoded, flags, text_setting
from symshape._packs import LoadedPacks, Packs
from symshape._rules import Rule

__all__ = ["OpCase"]

_Literal: TypeAlias = SupportsIndex | float | str


class OpCase:
    """One op, and then what is expected of it. An expectation that is not met raises `AssertionError`.

        case = OpCase(fold, ["float32[N, T, 80]"]).attr("factor", 4)
        case.gives("float32[N, T // 4, 320]").needs_only("T % 4 == 0").cross_check()

    op: a Python rule; or an op's name, whose rule is built in or in `packs`.
    operands: each name in them is a size of at least 1. "none" is an operand that is left out.
    """

    def __init__(self, op: str | Rule[..., Any], operands: str | Iterable[str], *, packs: Packs = ()) -> None:
        self._packs = LoadedPacks(packs)
        if isinstance(op, Rule):
            self._packs.add(op)
        self._op = op.ops[0] if isinstance(op, Rule) else op
        self._case = [text_setting("operand", each) for each in ([operands] if isinstance(operands, str) else operands)]
        self._replaceable: dict[tuple[str, str], Setting] = {}
        self._results: list[Setting] = []  # of the latest `gives`, until the case changes
        self._result_count = 1

    def attr(self, name: str, value: _Literal | Iterable[_Literal]) -> OpCase:
        """Setting one again replaces it."""
        return self._set("attr", f"{name}={_spelled(value)}", name)

    def value_attr(self, name: str, tensor: str) -> OpCase:
        """One that is a tensor, such as "int64[2] = {4, 5}"."""
        return self._set("attr", f"{name}={tensor}", name)

    def outputs(self, count: int) -> OpCase:
        """How many results the op has. The default is as many as `gives` lists, or else 1."""
        return self._set("outputs", str(count))

    def version(self, opset: int) -> OpCase:
        return self._set("version", str(opset))

    def dim(self, sizes: str) -> OpCase:
        """As on the command line: "N=0..", "H=1..64"."""
        return self._add("dim", sizes)

    def assume(self, condition: str) -> OpCase:
        return self._add("assume", condition)

    def gives(self, first: str, *others: str) -> OpCase:
        """The results, compared by meaning. A name that no operand has is an open size."""
        __tracebackhide__ = True
        self._results = [text_setting("gives", each) for each in (first, *others)]
        self._result_count = len(self._results)
        return self._expect([])

    def bounds(self, name: str, lower: int | str, upper: int | str | None) -> OpCase:
        """The inclusive bounds of an open size that `gives` named."""
        __tracebackhide__ = True
        return self._expect([text_setting("bounds", f"{name} in {lower}..{'' if upper is None else upper}")])

    def needs(self, condition: str) -> OpCase:
        """Sizes that break it are refused. There may be other conditions."""
        __tracebackhide__ = True
        return self._expect([text_setting("needs", condition)])

    def needs_only(self, condition: str) -> OpCase:
        """Sizes are refused exactly where they break it."""
        __tracebackhide__ = True
        return self._expect([text_setting("needs-only", condition)])

    def needs_nothing(self) -> OpCase:
        __tracebackhide__ = True
        return self.needs_only("True")

    def in_doubt(self, expected: bool) -> OpCase:
        """Whether sizes that meet the conditions may still fail, as where data decides or the op is left open."""
        __tracebackhide__ = True
        return self._expect([text_setting("in-doubt", str(expected))])

    def fails(self, text: str) -> OpCase:
        """The op cannot run at any size, and the error contains this text."""
        __tracebackhide__ = True
        return self._expect([text_setting("fails", text)])

    def cross_check(self) -> OpCase:
        """At many concrete sizes the rule accepts what its conditions do, and gives what its formulas give."""
        __tracebackhide__ = True
        return self._expect(flags({"cross-check": True}))

    def _add(self, option: str, text: str) -> OpCase:
        self._case.append(text_setting(option, text))
        self._results = []
        return self

    def _set(self, option: str, text: str, name: str = "") -> OpCase:
        self._replaceable[option, name] = text_setting(option, text)
        self._results = []
        return self

    def _expect(self, expectations: list[Setting]) -> OpCase:
        __tracebackhide__ = True
        replaceable = {("outputs", ""): text_setting("outputs", str(self._result_count))} | self._replaceable
        settings = [*self._case, *replaceable.values(), *self._results, *expectations]
        fault, raised = _native.test_op(self._packs.native, encoded(self._op), settings)
        if fault or raised is not None:
            raise AssertionError(fault.rstrip() or f"the rule raised {raised!r}") from raised
        return self


def _spelled(value: _Literal | Iterable[_Literal]) -> str:
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str):
        return f'"{value}"'
    if isinstance(value, float):
        return repr(value)
    if isinstance(value, Iterable):
        return f"[{', '.join(map(_spelled, value))}]"
    return str(int(operator.index(value)))

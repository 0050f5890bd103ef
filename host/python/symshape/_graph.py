"""The model's ops in execution order, and the life of each value."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Final, Literal

from symshape import _native

_ROLES: Final = ("weight", "input", "computed", "view")  # as arena.h numbers them


@dataclass(frozen=True)
class Region:
    """A branch or a loop's body."""

    ops: range
    """The positions of its ops, with those nested in them."""
    arguments: tuple[str | None, ...]
    yields: tuple[str | None, ...]


@dataclass(frozen=True)
class GraphOp:
    """It comes after the ops of its regions. An operand or result that the model leaves out is None."""

    type: str
    label: str
    operands: tuple[str | None, ...]
    results: tuple[str | None, ...]
    regions: tuple[Region, ...]
    parent: int | None
    """The op whose region it is in."""


@dataclass(frozen=True)
class GraphValue:
    role: Literal["weight", "input", "computed", "view"]
    is_output: bool
    is_unused: bool
    producer: int | None
    dies: int | None
    """The last op that needs it or a view of it; the count of ops, if an output does."""
    view_of: str | None
    items: tuple[str | None, ...]
    """Of a list of known length, which has no bytes besides theirs."""


@dataclass(frozen=True, repr=False)
class Graph:
    """Ops go by their position, and values by name. A value with no name of its own is "#7", by its position."""

    ops: tuple[GraphOp, ...]
    values: Mapping[str, GraphValue]

    def __repr__(self) -> str:
        return f"<Graph of {len(self.ops)} ops and {len(self.values)} values>"


def graph_of(analysis: _native.Analysis) -> Graph:
    op_rows, value_rows = _native.graph(analysis)
    names = _unique_names([row[0] for row in value_rows])

    def named(indices: list[int]) -> tuple[str | None, ...]:
        return tuple(None if index < 0 else names[index] for index in indices)

    def region(first: int, count: int, arguments: list[int], yields: list[int]) -> Region:
        return Region(range(first, first + count), named(arguments), named(yields))

    ops = tuple(
        GraphOp(kind, label, named(operands), named(results), tuple(region(*row) for row in regions), known(parent))
        for kind, label, parent, operands, results, regions in op_rows
    )
    values = [
        GraphValue(_ROLES[role], is_output, is_unused, known(producer), known(dies), named([view_of])[0], named(items))
        for _, role, is_output, is_unused, producer, dies, view_of, items in value_rows
    ]
    return Graph(ops, MappingProxyType(dict(zip(names, values, strict=True))))


def known(number: int) -> int | None:
    """The C API writes a negative number for none."""
    return None if number < 0 else number


def _unique_names(given: list[str]) -> list[str]:
    """As in the library, a name that several values share means the first."""
    reserved = set(given)
    taken = {""}
    names = []
    for index, name in enumerate(given):
        if name in taken:
            name = f"#{index}"
            while name in reserved:
                name = f"#{name}"
        taken.add(name)
        names.append(name)
    return names

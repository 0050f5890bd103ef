"""One block of memory for a model's inputs and all that is computed from them."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Final

from symshape import _native
from symshape._cached import Cached
from symshape._errors import ArgumentError
from symshape._graph import Graph, known

# As in arena.h.
DEFAULT_ALIGNMENT: Final = 64
_NEEDS_NO_ROOM: Final = -1


class Arena:
    """Values that are live at once never overlap, unless one is a view. A size that depends on data has its bound."""

    bytes: int
    live_bytes: int
    """The most that the placed values take at any one op, so no arena is smaller."""
    is_complete: bool
    """No value is left to the runtime."""

    def __init__(self, row: _native.ArenaRow, graph: Callable[[], Graph]) -> None:
        self.bytes, self.live_bytes, self.is_complete, self._packed_offsets = row
        self._graph = graph

    @Cached
    def offsets(self) -> Mapping[str, int | None]:
        """By the graph's names, without the weights. None is for a value that the runtime must allocate itself."""
        pairs = zip(self._graph().values, memoryview(self._packed_offsets).cast("q"), strict=True)
        return MappingProxyType({name: known(offset) for name, offset in pairs if offset != _NEEDS_NO_ROOM})

    def __repr__(self) -> str:
        return f"<Arena of {self.bytes} bytes, {self.live_bytes} live{'' if self.is_complete else ', incomplete'}>"


def checked_alignment(alignment: int) -> int:
    """The library says the rest."""
    if not 0 <= operator.index(alignment) < 2**63:
        raise ArgumentError(f"the alignment must be a power of two, not {alignment}")
    return alignment

"""Plans, which check a request and size its buffers."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Final, Literal, SupportsIndex

from symshape import _native
from symshape._analysis import Analysis, Request
from symshape._arena import DEFAULT_ALIGNMENT, Arena, checked_alignment
from symshape._errors import ArgumentError
from symshape._graph import known
from symshape._options import Array, encoded, int64s, integer_elements

_VERDICTS: Final = ("invalid", "valid", "undecided")  # as symshape.h numbers them


@dataclass(frozen=True)
class Buffer:
    """A value at the sizes of one request. None is for what is not known, or has no bound."""

    dtype: str | None
    shape: tuple[int | None, ...] | None
    bytes: int | None
    exact: bool
    """Otherwise the sizes that depend on data, and the bytes, are upper bounds."""


@dataclass(frozen=True)
class PlanResult:
    """True only if the request is valid. If it is undecided, the sizes hold provided that it runs."""

    verdict: Literal["invalid", "valid", "undecided"]
    buffers: Mapping[str, Buffer]
    """Empty for an invalid request. `Analysis.check` says why it is."""
    arena: Arena | None

    def __bool__(self) -> bool:
        return self.verdict == "valid"


class Plan:
    """A model's conditions and shapes, compiled to be run for each request. Threads may share it.

    values: the names of those to give buffers for. The default is the model's outputs.
    arena: also give every activation an offset in one arena, at a multiple of `alignment`.
    """

    def __init__(
        self,
        analysis: Analysis,
        values: str | Iterable[str] | None = None,
        *,
        arena: bool = False,
        alignment: int = DEFAULT_ALIGNMENT,
    ) -> None:
        self._analysis = analysis
        if values is None:
            self._names, chosen = [name for name, _, _ in analysis._native.outputs()], None
        else:
            self._names = [values] if isinstance(values, str) else list(values)
            chosen = [encoded(name) for name in self._names]
        self._native: _native.Plan = (
            _native.arena_plan(analysis._native, chosen, checked_alignment(alignment))
            if arena
            else _native.plan(analysis._native, chosen)
        )
        self._inputs = [name for name, _, _ in analysis._native.inputs()]
        self._reads_elements = frozenset(itertools.compress(self._inputs, self._native.reads_elements()))

    @property
    def reads_elements(self) -> frozenset[str]:
        """The inputs whose contents count. Without their arrays, a run may give bounds or be undecided."""
        return self._reads_elements

    def run(self, request: Request) -> PlanResult:
        """request: every input's shape, or its array as in a feed for ONNX Runtime."""
        if request.keys() != self._analysis.inputs.keys():
            raise ArgumentError(f"a request must name the inputs {self._inputs}, not {list(request)}")
        verdict, rows, arena = self._native.run([self._input(name, request[name]) for name in self._inputs])
        buffers = {
            name: Buffer(dtype, None if shape is None else tuple(map(known, shape)), known(size), exact)
            for name, (dtype, shape, size, exact) in zip(self._names, rows, strict=False)
        }
        return PlanResult(_VERDICTS[verdict], buffers, arena and Arena(arena, lambda: self._analysis.graph))

    def _input(self, name: str, given: Iterable[SupportsIndex] | Array) -> tuple[list[int], list[int]]:
        if isinstance(given, tuple | list) or not isinstance(given, Array) or self._analysis._is_a_shape(name, given):
            return int64s(name, given), []  # type: ignore[arg-type]
        return int64s(name, given.shape), integer_elements(given) if name in self._reads_elements else []

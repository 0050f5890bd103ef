"""What a generator draws from, and the model that comes of it."""

from __future__ import annotations

import operator
import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Array = NDArray[Any]
Shape = tuple[int, ...]

# From this draw on, the dynamic dimensions take turns at being 0.
FIRST_EMPTY_DRAW = 1000


class Size:
    """A dynamic dimension. Axes that share one change together, in runs that should be accepted.

    The model is not told so: each axis has a symbol of its own, and other runs change one axis alone.
    """

    def __init__(self, value_in: Callable[[int], int]) -> None:
        self.value_in = value_in  # takes the number of a draw; draw 0 is the example

    def _combine(self, combine: Callable[[int, int], int], other: Dim) -> Size:
        return Size(lambda draw: combine(self.value_in(draw), size_in(other, draw)))

    def __add__(self, other: Dim) -> Size:
        return self._combine(operator.add, other)

    def __sub__(self, other: Dim) -> Size:
        return self._combine(operator.sub, other)

    def __mul__(self, other: Dim) -> Size:
        return self._combine(operator.mul, other)

    def __floordiv__(self, other: Dim) -> Size:
        return self._combine(operator.floordiv, other)

    __radd__ = __add__
    __rmul__ = __mul__


Dim = int | Size


def size_in(dim: Dim, draw: int) -> int:
    return dim if isinstance(dim, int) else dim.value_in(draw)


def example(dim: Dim) -> int:
    """The size in the first run, for choosing attributes that fit."""
    return size_in(dim, 0)


@dataclass
class Input:
    name: str
    dims: Sequence[Dim]
    dtype: str
    low: float | None
    high: float | Size | None
    data: Callable[[Shape], Array] | None

    def shape_in(self, draw: int) -> Shape:
        return tuple(size_in(dim, draw) for dim in self.dims)

    def array(self, shape: Shape, draw: int = 0) -> Array:
        if self.data:
            return np.asarray(self.data(shape)).astype(self.dtype)
        noise = np.random.default_rng([draw, *shape, *self.name.encode()])
        high = size_in(self.high, draw) if isinstance(self.high, Size) else self.high
        if np.dtype(self.dtype).kind in "fc":
            values = noise.uniform(0.1 if self.low is None else self.low, 0.9 if high is None else high, shape)
            return np.asarray(values).astype(self.dtype)
        low = int(self.low or 0)
        return np.asarray(noise.integers(low, max(2 if high is None else int(high), low + 1), shape)).astype(self.dtype)


@dataclass
class Step:
    """One op of the model's top level."""

    op: str  # as `symshape ops` lists it
    operands: list[str]
    results: list[str]
    text: str


# The dtype and shape of a tensor, or of each tensor in a list.
Observed = tuple[str, Shape] | list[tuple[str, Shape]]


@dataclass
class Model:
    path: Path
    steps: list[Step]
    run: Callable[[dict[str, Array]], dict[str, Observed]]  # raises if the runtime rejects the inputs


class Case(ABC):
    """One random model. All randomness must come from here, so that a case can be drawn again."""

    def __init__(self, seed: str) -> None:
        self.random = random.Random(seed)
        self.inputs: list[Input] = []
        self.arguments: list[str] = []  # for `symshape infer`
        self._size_count = 0

    @abstractmethod
    def build(self, generate: Callable[[], object], stem: Path) -> Model:
        """Calls the generator and writes the model. Raises if the framework refuses it."""

    def integer(self, low: int, high: int) -> int:
        """Both ends are included."""
        return self.random.randint(low, high)

    def integers(self, count: int, low: int, high: int) -> list[int]:
        return [self.integer(low, high) for _ in range(count)]

    def flag(self, chance: float = 0.5) -> bool:
        return self.random.random() < chance

    def choice(self, *options: T) -> T:
        return self.random.choice(options)

    def one_of(self, *makers: Callable[[], T]) -> T:
        """As `choice`, for options that add to the model: only the chosen one is made."""
        return self.choice(*makers)()

    def maybe(self, value: T) -> T | None:
        return value if self.flag() else None

    def axis(self, rank: int) -> int:
        """Negative half of the time."""
        return self.integer(-rank, rank - 1) if rank else 0

    def axes(self, rank: int, fewest: int = 1) -> list[int]:
        """Distinct, in any order, some of them negative."""
        picked = self.random.sample(range(rank), self.integer(min(fewest, rank), rank))
        return [axis - rank if self.flag() else axis for axis in picked]

    def permutation(self, rank: int) -> list[int]:
        return self.random.sample(range(rank), rank)

    def size(self, low: int = 1, high: int = 6) -> Size:
        """Always dynamic."""
        seed = self.random.getrandbits(48)
        turn = self._size_count
        self._size_count += 1

        def value_in(draw: int) -> int:
            noise = random.Random(seed + draw)
            is_empty = draw >= FIRST_EMPTY_DRAW and (draw % self._size_count == turn or noise.random() < 0.1)
            return 0 if is_empty else noise.randint(low, high)

        return Size(value_in)

    def large_size(self) -> Size:
        """For an axis of an empty tensor: of any magnitude up to 2^31, and often by a multiple of a common divisor."""
        seed = self.random.getrandbits(48)

        def value_in(draw: int) -> int:
            noise = random.Random(seed + draw)
            unit = noise.choice([1, 1, 3, 7, 10, 441, 2**24])
            size = int(2 ** noise.uniform(0, 31)) // unit * unit + noise.choice([-1, 0, 0, 1])
            return min(max(size, 1), 2**31)

        return Size(value_in)

    def dim(self, low: int = 1, high: int = 6) -> Dim:
        """Dynamic three times out of four."""
        return self.size(low, high) if self.flag(0.75) else self.integer(low, high)

    def dims(self, rank: int, low: int = 1, high: int = 6) -> list[Dim]:
        return [self.dim(low, high) for _ in range(rank)]

    def shape(self, lowest_rank: int = 0, highest_rank: int = 4) -> list[Dim]:
        return self.dims(self.integer(lowest_rank, highest_rank))

    def broadcasts_to(self, shape: Sequence[Dim]) -> list[Dim]:
        """The shape without some leading axes, and with 1 in some others."""
        return [1 if self.flag(0.25) else dim for dim in shape[self.integer(0, len(shape)) if self.flag() else 0 :]]

    def input(
        self,
        dims: Sequence[Dim],
        dtype: str = "float32",
        *,
        low: float | None = None,
        high: float | Size | None = None,
        data: Callable[[Shape], Array] | None = None,
    ) -> Any:
        """A new input. Its elements come from `data`, or lie in [low, high): by default [0.1, 0.9) or 0 and 1."""
        declared = Input(f"x{len(self.inputs)}", list(dims), dtype, low, high, data)
        self.inputs.append(declared)
        return self.declare(declared)

    @abstractmethod
    def declare(self, declared: Input) -> Any:
        """The framework's value for a new input."""

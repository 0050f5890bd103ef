"""The op that a rule is asked about, and its tensors. The work is done by the C++ SDK."""

from __future__ import annotations

import functools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NoReturn, TypeVar

from symshape import _native
from symshape._attributes import attribute_kind
from symshape._dims import Cond, Dim, Handle, Shape, Size, raw_cond, raw_dim, raw_shape, shape_of

_Attribute = TypeVar("_Attribute")


class Tensor(Handle[_native.Value]):
    """An operand or a result. Asking for what is not known of it, such as its rank, leaves the op's results open."""

    __slots__ = ("_is_result", "_operand", "_view_of")

    def __init__(
        self, raw: _native.Value, *, operand: int | None = None, is_result: bool = False, view_of: int | None = None
    ) -> None:
        super().__init__(raw)
        self._is_result = is_result
        self._operand = operand
        self._view_of = view_of

    @property
    def dtype(self) -> str | None:
        """By NumPy's name; None if it is not known."""
        return self._raw.dtype()

    @property
    def shape(self) -> Shape:
        return shape_of(self._raw.shape())

    def with_rank(self, rank: int) -> Shape:
        """The shape. Any other rank rejects the op, and an unknown one gives that many open sizes."""
        return shape_of(self._raw.with_rank(rank))

    def with_rank_at_least(self, rank: int) -> Shape:
        return shape_of(self._raw.with_rank_at_least(rank))

    def integers(self) -> Shape:
        """The elements of a small tensor, as sizes. Those that are not known are open."""
        return shape_of(self._raw.integers())

    def integer(self) -> Dim:
        """Likewise, of a tensor that must have just one."""
        return Dim(self._raw.integer())

    def constants(self) -> list[int]:
        """The elements, for what the rule cannot go on without, such as axes."""
        return self._raw.constants()

    def items(self) -> list[Tensor]:
        """The tensors of an operand that is a list."""
        return [Tensor(item) for item in self._raw.items()]

    def like(self, dtype: str | None = None) -> Tensor:
        """A result of the same shape, and of the same dtype unless one is given."""
        return Tensor(self._raw.like(self.dtype if dtype is None else dtype))

    def view(self, shape: Iterable[Size] | None = None) -> Tensor:
        """A result that is this operand's own bytes, and so needs no memory. One that may be larger is in doubt."""
        if self._operand is None:
            raise ValueError("only an operand has a view")
        raw = self.like()._raw if shape is None else _native.Value.tensor(raw_shape(shape), self.dtype, [])
        return Tensor(raw, view_of=self._operand)

    def _as_result(self) -> _native.Value:
        """A rule that returns its operand speaks of the shape. To pass the elements on would be to guess."""
        return self._raw if self._is_result else self.like()._raw


@dataclass(frozen=True)
class Window:
    """A sliding window along one axis."""

    size: Size
    stride: Size = 1
    dilation: Size = 1
    pad_before: Size = 0
    pad_after: Size = 0

    def _parts(self) -> list[_native.Dim]:
        return raw_shape([self.size, self.stride, self.dilation, self.pad_before, self.pad_after])


class Op(Handle[_native.Op]):
    """A rule's first argument. Like the sizes and tensors that come from it, it lasts until the rule returns."""

    __slots__ = ()

    @property
    def name(self) -> str:
        return self._raw.name()

    @property
    def version(self) -> int:
        """The opset that the model imports for the op's domain; 0 for Paddle."""
        return self._raw.version()

    @property
    def output_count(self) -> int:
        return self._raw.output_count()

    def attribute(self, name: str, kind: type[_Attribute]) -> _Attribute | None:
        """For one whose name cannot be a parameter's. None if the op lacks it."""
        return self._read_attribute(name, attribute_kind(name, kind, Tensor), True)  # type: ignore[no-any-return]

    def _read_attribute(self, name: str, kind: str, is_optional: bool) -> Any:
        found = self._raw.attribute(name, kind, is_optional)
        return Tensor(found) if isinstance(found, _native.Value) else found

    # What the op needs

    def require(self, condition: Cond | bool, message: str) -> None:
        """The op runs only where this holds. The op and its operands' shapes are added to the message."""
        self._raw.require(raw_cond(condition), message)

    def require_same_shape(self, a: Iterable[Size], b: Iterable[Size], message: str) -> None:
        self._raw.require_same_shape(raw_shape(a), raw_shape(b), message)

    def require_indices(self, indices: Tensor, least: Size, greatest: Size) -> None:
        """The op runs only if every element of this operand is in the inclusive range."""
        self._raw.require_indices(indices._raw, raw_dim(least), raw_dim(greatest), raw_cond(False))

    def reject(self, message: str) -> NoReturn:
        """The op cannot run, whatever the sizes."""
        self._raw.reject(message)

    def doubt_unless(self, condition: Cond | bool, what: str) -> None:
        """Elsewhere the rule cannot tell what happens. `what` follows the op's name, as in "may give no rows"."""
        self._raw.doubt_unless(raw_cond(condition), what)

    def leave_open(self) -> NoReturn:
        """The rule cannot know the results."""
        self._raw.leave_open()

    # What it gives

    def tensor(self, shape: Iterable[Size] | None, dtype: str | None, elements: Iterable[Size] = ()) -> Tensor:
        """A result. None is for a rank or a dtype that is not known. A small one may state its elements."""
        self._ensure_running()
        sizes = None if shape is None else raw_shape(shape)
        return Tensor(_native.Value.tensor(sizes, dtype, raw_shape(elements)), is_result=True)

    def tensor_list(self, items: Iterable[Tensor]) -> Tensor:
        """A result that is a list."""
        self._ensure_running()
        return Tensor(_native.Value.list([item._as_result() for item in items]), is_result=True)

    def unknown_size(self, lower: Size = 0, upper: Size | None = None) -> Dim:
        """A size that depends on data. The bounds are inclusive, and let a plan size the buffer."""
        return Dim(self._raw.unknown_size(raw_dim(lower), None if upper is None else raw_dim(upper)))

    def set_cost(self, multiply_accumulates: Size) -> None:
        self._raw.set_cost(raw_dim(multiply_accumulates))

    # Sizes

    def proved(self, condition: Cond | bool) -> bool:
        """Whether the facts so far show that it holds. False says nothing: it may hold all the same."""
        self._ensure_running()
        return raw_cond(condition).proved()

    def select(self, condition: Cond | bool, if_true: Size, if_false: Size) -> Dim:
        self._ensure_running()
        return Dim(raw_cond(condition).select(raw_dim(if_true), raw_dim(if_false)))

    def min(self, first: Size, *others: Size) -> Dim:
        return Dim(functools.reduce(_native.Dim.min, raw_shape(others), self._dim(first)))

    def max(self, first: Size, *others: Size) -> Dim:
        return Dim(functools.reduce(_native.Dim.max, raw_shape(others), self._dim(first)))

    def ceil_div(self, a: Size, b: Size) -> Dim:
        return Dim(self._dim(a).ceil_div(raw_dim(b)))

    def trunc_div(self, a: Size, b: Size) -> Dim:
        """Rounds toward zero, as C does."""
        return Dim(self._dim(a).trunc_div(raw_dim(b)))

    def scale32(self, size: Size, scale: float) -> Dim:
        """size * scale, taken in float32 and truncated."""
        return Dim(self._dim(size).scale32(scale))

    def scale64(self, size: Size, scale: float) -> Dim:
        return Dim(self._dim(size).scale64(scale))

    # The SDK's helpers. Each also requires what its result needs.

    def axis(self, axis: int, rank: int) -> int:
        """The axis from 0 to rank - 1. A negative one counts from the end, and one out of range rejects the op."""
        return self._raw.normalize_axis(axis, rank)

    def broadcast(self, *shapes: Iterable[Size]) -> Shape:
        """As NumPy does."""
        return shape_of(functools.reduce(self._raw.broadcast, map(raw_shape, shapes), raw_shape(())))

    def concat(self, shapes: Iterable[Iterable[Size]], axis: int) -> Shape:
        raw = [raw_shape(shape) for shape in shapes]
        self.require(bool(raw), "there must be at least one tensor")
        return shape_of(self._raw.concat_shapes(raw, axis))

    def matmul(self, a: Iterable[Size], b: Iterable[Size]) -> Shape:
        """The shape of a @ b."""
        return shape_of(self._raw.matmul_shape(raw_shape(a), raw_shape(b)))

    def reduce(self, shape: Iterable[Size], axes: Sequence[int], *, keep: bool = False) -> Shape:
        """The shape without these axes, or with 1s in their place."""
        return shape_of(self._raw.reduce_axes(raw_shape(shape), axes, bool(keep)))

    def reshape(self, shape: Iterable[Size], target: Iterable[Size], *, zero_copies: bool = False) -> Shape:
        """The target may have a -1. With `zero_copies`, a 0 in it stands for the old size, as in ONNX."""
        return shape_of(self._raw.reshape_sizes(raw_shape(shape), raw_shape(target), bool(zero_copies)))

    def slice_size(self, size: Size, start: Size, end: Size, step: Size = 1) -> Dim:
        """How many positions x[start:end:step] takes from an axis of this size."""
        return Dim(self._raw.slice_size(raw_dim(size), raw_dim(start), raw_dim(end), raw_dim(step)))

    def count_windows(self, size: Size, window: Window, overhang: Literal["drop", "truncate", "keep"] = "drop") -> Dim:
        """How many places the window takes along an axis, as in a convolution or a pool.

        overhang: for a window that hangs over the end. "drop" leaves it out and needs one that fits, "truncate" leaves
            it out but divides as C does, and "keep" counts it.
        """
        return Dim(self._raw.count_windows(raw_dim(size), window._parts(), _native.Overhang[overhang]))

    def cover_windows(self, count: Size, window: Window) -> Dim:
        """The size that this many windows cover, less the padding, as in a transposed convolution."""
        return Dim(self._raw.cover_windows(raw_dim(count), window._parts()))

    def same_padding(self, size: Size, window: Window) -> Dim:
        """The total padding that gives ceil(size / stride) windows."""
        return Dim(self._raw.same_padding(raw_dim(size), window._parts()))

    def _ensure_running(self) -> None:
        _ = self._raw

    def _dim(self, size: Size) -> _native.Dim:
        self._ensure_running()
        return raw_dim(size)

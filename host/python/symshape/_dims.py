"""Sizes and conditions, as a rule sees them."""

from __future__ import annotations

import operator
import threading
from collections.abc import Callable, Iterable
from numbers import Number
from typing import Final, Generic, NoReturn, SupportsIndex, TypeAlias, TypeVar

from symshape import _native

_Raw = TypeVar("_Raw")

_NOT_A_BOOL: Final = (
    "a condition on symbolic sizes is neither true nor false. Instead of `assert` or `raise`, write "
    "op.require(condition, message); instead of `if`, op.select(condition, a, b), or op.proved(condition) to ask "
    "whether it always holds; instead of `and`, `or`, `not` and `a < b < c`, join conditions in parentheses with "
    "&, | and ~; instead of min() and max(), op.min(a, b) and op.max(a, b); and instead of comparing shapes, "
    "op.require_same_shape(a, b, message)"
)
_NOT_WHOLE: Final = (
    "sizes are integers, so name the rounding: a // b, op.ceil_div(a, b) or a * 3 // 2, or op.scale32(size, scale) "
    "where the kernel multiplies in float32"
)


class _Running(threading.local):
    call: object | None = None
    """Stands for the one call of a rule that is under way on this thread."""


running: Final = _Running()


class Handle(Generic[_Raw]):
    """Something of the host's, which lasts for one call of a rule."""

    __slots__ = ("_call", "_unchecked")

    def __init__(self, raw: _Raw) -> None:
        self._unchecked = raw
        self._call = running.call

    @property
    def _raw(self) -> _Raw:
        if self._call is not running.call:
            raise RuntimeError(
                f"this {type(self).__name__} is from a call of a rule that has ended, or that runs on another thread; "
                "a rule must keep nothing from one call to the next"
            )
        return self._unchecked

    def __deepcopy__(self, _memo: object) -> Handle[_Raw]:
        return self


class Cond(Handle[_native.Cond]):
    """A condition on sizes. Join them with &, | and ~. Only one between constants is also a `bool`."""

    __slots__ = ()

    def __and__(self, other: Cond | bool) -> Cond:
        return Cond(self._raw.both(raw_cond(other)))

    def __or__(self, other: Cond | bool) -> Cond:
        return Cond(self._raw.either(raw_cond(other)))

    __rand__ = __and__
    __ror__ = __or__

    def __invert__(self) -> Cond:
        return Cond(self._raw.negated())

    def __bool__(self) -> bool:
        truth = self._raw.constant()
        if truth is None:
            raise TypeError(_NOT_A_BOOL)
        return truth

    def __eq__(self, other: object) -> bool:
        return bool(self) == other

    def __repr__(self) -> str:
        truth = self._unchecked.constant()
        return f"<Cond {'symbolic' if truth is None else truth}>"


def _arithmetic(
    operation: Callable[[_native.Dim, _native.Dim], _native.Dim], *, reflected: bool = False
) -> Callable[[Dim, Size], Dim]:
    def method(self: Dim, other: Size) -> Dim:
        if not isinstance(other, Number | SupportsIndex):
            return NotImplemented
        a, b = self._raw, raw_dim(other)
        return Dim(operation(b, a) if reflected else operation(a, b))

    return method


def _is_comparable(other: object) -> bool:
    """Python would call a size and a tensor unequal, and the model would get the blame."""
    if isinstance(other, Handle | tuple | list) and not isinstance(other, Dim):
        raise TypeError(
            f"a size cannot be compared with a {type(other).__name__}; take one size, as in x.shape[0] or x.integer()"
        )
    return isinstance(other, Number | SupportsIndex)


class Dim(Handle[_native.Dim]):
    """An integer formula of the input sizes, or a constant. It has +, -, *, // and %, and comparing gives a `Cond`."""

    __slots__ = ()
    __array_ufunc__ = None  # NumPy's integers then leave the arithmetic to this class

    __add__ = __radd__ = _arithmetic(_native.Dim.add)
    __mul__ = __rmul__ = _arithmetic(_native.Dim.multiply)
    __sub__ = _arithmetic(_native.Dim.subtract)
    __rsub__ = _arithmetic(_native.Dim.subtract, reflected=True)
    __floordiv__ = _arithmetic(_native.Dim.floor_div)
    __rfloordiv__ = _arithmetic(_native.Dim.floor_div, reflected=True)
    __mod__ = _arithmetic(_native.Dim.modulo)
    __rmod__ = _arithmetic(_native.Dim.modulo, reflected=True)

    def __neg__(self) -> Dim:
        return 0 - self

    def __truediv__(self, other: NoReturn) -> NoReturn:
        raise TypeError(_NOT_WHOLE)

    __rtruediv__ = __truediv__

    def __and__(self, other: NoReturn) -> NoReturn:
        raise TypeError("& and | bind more tightly than comparisons, so write (a == b) & (c == d)")

    __rand__ = __or__ = __ror__ = __and__

    def __eq__(self, other: Size) -> Cond:  # type: ignore[override]
        if not _is_comparable(other):
            return NotImplemented
        return Cond(self._raw.equal(raw_dim(other)))

    def __ne__(self, other: Size) -> Cond:  # type: ignore[override]
        if not _is_comparable(other):
            return NotImplemented
        return Cond(self._raw.not_equal(raw_dim(other)))

    def __lt__(self, other: Size) -> Cond:
        return Cond(self._raw.less(raw_dim(other)))

    def __le__(self, other: Size) -> Cond:
        return Cond(self._raw.less_equal(raw_dim(other)))

    def __gt__(self, other: Size) -> Cond:
        return Cond(raw_dim(other).less(self._raw))

    def __ge__(self, other: Size) -> Cond:
        return Cond(raw_dim(other).less_equal(self._raw))

    def __bool__(self) -> bool:
        return bool(self != 0)

    @property
    def constant(self) -> int | None:
        """The number, unless it is a formula."""
        return self._raw.constant()

    def __index__(self) -> int:
        if self.constant is None:
            raise TypeError(
                "a symbolic size is not an int. Use it as it is in +, -, *, // and %; or, if the rule cannot go on "
                "without a number, write `if size.constant is None: op.leave_open()`"
            )
        return self.constant

    def __repr__(self) -> str:
        constant = self._unchecked.constant()
        return "<symbolic>" if constant is None else str(constant)


Size: TypeAlias = Dim | SupportsIndex
Shape: TypeAlias = tuple[Dim, ...]


def raw_dim(size: Size) -> _native.Dim:
    if isinstance(size, Dim):
        return size._raw
    if isinstance(size, Number) and not isinstance(size, SupportsIndex):
        raise TypeError(f"{size!r} is not a size: {_NOT_WHOLE}")
    number = operator.index(size)
    if not -(2**63) <= number < 2**63:
        raise OverflowError("a size must fit in 64 bits")
    return _native.Dim(int(number))


def raw_shape(sizes: Iterable[Size]) -> list[_native.Dim]:
    return [raw_dim(size) for size in sizes]


def shape_of(raw: Iterable[_native.Dim]) -> Shape:
    return tuple(map(Dim, raw))


def raw_cond(condition: Cond | bool) -> _native.Cond:
    if isinstance(condition, Cond):
        return condition._raw
    if not isinstance(condition, bool):
        raise TypeError(
            f"a condition is a comparison or a bool, not {type(condition).__name__}; to negate a bool, write `not`"
        )
    return _native.Cond(condition)

"""Python's arguments as the library's settings."""

import math
import operator
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any, Final, Protocol, SupportsFloat, SupportsIndex, TypeAlias, runtime_checkable

from symshape._errors import ArgumentError

# The option, its text or the name that its numbers are for, and its integers or reals.
Setting: TypeAlias = tuple[str, bytes | None, list[int] | None, list[float] | None]
Dims: TypeAlias = Mapping[str, SupportsIndex | tuple[SupportsIndex, SupportsIndex | None]]
Shapes: TypeAlias = Mapping[str, SupportsIndex | Iterable[SupportsIndex]]
Number: TypeAlias = SupportsIndex | SupportsFloat
Contents: TypeAlias = Mapping[str, Number | Iterable[Number]]


@runtime_checkable
class Array(Protocol):
    """What is used of an array of NumPy, PyTorch or Paddle."""

    @property
    def shape(self) -> Any: ...
    @property
    def dtype(self) -> Any: ...
    def tolist(self) -> Any: ...


_MOST_ELEMENTS: Final = 1024  # as many as the library follows
_MOST_REALS: Final = 8  # enough for the scales of a Resize
_NO_LIMIT: Final = 2**63 - 1


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def flags(given: Mapping[str, bool]) -> list[Setting]:
    return [(option, None, None, None) for option, is_set in given.items() if is_set]


def text_setting(option: str, text: str) -> Setting:
    return option, encoded(text), None, None


def int64s(name: str, numbers: Iterable[SupportsIndex]) -> list[int]:
    integers = [int(operator.index(number)) for number in numbers]
    if any(not -_NO_LIMIT - 1 <= integer <= _NO_LIMIT for integer in integers):
        raise ArgumentError(f"the numbers for {name!r} must fit in 64 bits")
    return integers


def integer_setting(option: str, name: str, numbers: Iterable[SupportsIndex]) -> Setting:
    return option, encoded(name), int64s(name or option, numbers), None


def range_settings(option: str, dims: Dims) -> list[Setting]:
    return [integer_setting(option, name, _ends(sizes)) for name, sizes in dims.items()]


def contents_setting(name: str, contents: Number | Iterable[Number]) -> Setting:
    numbers = _flat(contents)
    if any(isinstance(number, Real) and not isinstance(number, Integral) for number in numbers):
        return "value", encoded(name), None, [float(number) for number in numbers]
    return integer_setting("value", name, numbers)


def shape_settings(option: str, shapes: Shapes) -> list[Setting]:
    return [integer_setting(option, name, _flat(shape)) for name, shape in shapes.items()]


def array_settings(name: str, array: Array) -> list[Setting]:
    """Its shape, and its contents if it is small."""
    shape = tuple(array.shape)
    elements = _small_elements(array)
    are_scales = len(shape) <= 1 and len(elements) <= _MOST_REALS and all(isinstance(each, float) for each in elements)
    contents = [contents_setting(name, elements)] if elements and (_are_integers(elements) or are_scales) else []
    return [integer_setting("input", name, shape), *contents]


def integer_elements(array: Array) -> list[int]:
    """None, unless it is small and they are integers."""
    elements = _small_elements(array)
    return [int(each) for each in elements] if _are_integers(elements) else []


def assume_settings(assume: str | Iterable[str]) -> list[Setting]:
    return [text_setting("assume", relation) for relation in ([assume] if isinstance(assume, str) else assume)]


def _small_elements(array: Array) -> list[Any]:
    return _flat(array) if 0 < math.prod(array.shape) <= _MOST_ELEMENTS else []


def _are_integers(elements: list[Any]) -> bool:
    return all(isinstance(each, int) and each <= _NO_LIMIT for each in elements)


def _flat(contents: Any) -> list[Any]:
    plain = contents.tolist() if hasattr(contents, "tolist") else contents
    if isinstance(plain, str | bytes) or not isinstance(plain, Iterable):
        return [plain]
    return [number for item in plain for number in _flat(item)]


def _ends(sizes: SupportsIndex | tuple[SupportsIndex, SupportsIndex | None]) -> list[SupportsIndex]:
    if not isinstance(sizes, tuple):
        return [sizes]
    least, greatest = sizes
    return [least, _NO_LIMIT if greatest is None else greatest]

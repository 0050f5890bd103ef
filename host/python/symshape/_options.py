"""Python's arguments in the words of the command line, which the library reads."""

import operator
from collections.abc import Iterable, Mapping
from typing import SupportsIndex, TypeAlias

Option: TypeAlias = tuple[str, bytes | None]
Dims: TypeAlias = Mapping[str, SupportsIndex | tuple[SupportsIndex, SupportsIndex | None]]
Contents: TypeAlias = Mapping[str, SupportsIndex | Iterable[SupportsIndex]]


def encoded(text: str) -> bytes:
    return text.encode(errors="surrogateescape")


def flags(given: Mapping[str, bool]) -> list[Option]:
    return [(name, None) for name, is_set in given.items() if is_set]


def number_lists(option: str, lists: Contents) -> list[Option]:
    return [(option, encoded(f"{name}={_listed(numbers)}")) for name, numbers in lists.items()]


def dim_options(dims: Dims) -> list[Option]:
    return [("dim", encoded(f"{name}={_range(sizes)}")) for name, sizes in dims.items()]


def _number(number: SupportsIndex) -> str:
    return str(int(operator.index(number)))


def _listed(numbers: SupportsIndex | Iterable[SupportsIndex]) -> str:
    # An array of rank 0 claims to be iterable, and is not.
    if isinstance(numbers, Iterable) and getattr(numbers, "ndim", 1) != 0:
        return ",".join(map(_number, numbers))
    return _number(numbers)  # type: ignore[arg-type]


def _range(sizes: SupportsIndex | tuple[SupportsIndex, SupportsIndex | None]) -> str:
    if not isinstance(sizes, tuple):
        return _number(sizes)
    least, greatest = sizes
    return f"{_number(least)}..{'' if greatest is None else _number(greatest)}"

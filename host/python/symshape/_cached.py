"""Members that are made on first use."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Member = TypeVar("_Member")


class Cached(Generic[_Member]):
    """As functools.cached_property, which before Python 3.12 holds a lock that a fork can leave locked."""

    def __init__(self, make: Callable[[Any], _Member]) -> None:
        self._make = make
        self.__doc__ = make.__doc__

    def __get__(self, instance: object, _owner: type | None = None) -> _Member:
        if instance is None:
            return self  # type: ignore[return-value]
        member = instance.__dict__[self._make.__name__] = self._make(instance)
        return member

"""What an analysis is made of. Formulas and conditions are text, in Python's syntax."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal


@dataclass(frozen=True, repr=False)
class Value:
    """What is known of a tensor or a list. `str()` gives it as "float32[N, 3]"."""

    dtype: str | None
    shape: tuple[int | str | None, ...] | None
    """None for an unknown rank or a list. A size is None only in a pattern, where it varies between items."""
    items: tuple[Value, ...] | None
    """A list's items; or, if it has a `length`, the one pattern that they all fit."""
    length: int | str | None
    assumed: bool
    """It rests on a shape that the file declares for an op without a rule."""
    _text: str

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"<Value {self._text}{' (assumed)' if self.assumed else ''}>"


@dataclass(frozen=True)
class Symbol:
    """A name in the formulas, with its inclusive bounds before any condition."""

    kind: Literal["input_size", "input_element", "open"]
    min: int | str | None
    max: int | str | None
    op: str | None
    """The op that opened it."""


@dataclass(frozen=True)
class Condition:
    """Something that the model needs of the sizes."""

    holds: str
    message: str
    advice: str | None
    ops: tuple[str, ...]
    assumed: bool


class Report(Mapping[str, Any]):
    """A command's JSON report, by its keys. `str()` gives the text that the command prints."""

    def __init__(self, write: Callable[[bytes], bytes]) -> None:
        self._write = write
        self._entries: dict[str, Any] = json.loads(write(b"json"))

    def __getitem__(self, key: str) -> Any:
        return self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    @cached_property
    def _text(self) -> str:
        return self._write(b"text").decode().rstrip("\n")

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._entries!r})"


class CheckReport(Report):
    """True unless the sizes are known to fail."""

    def __bool__(self) -> bool:
        return bool(self["ok"])

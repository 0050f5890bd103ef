"""What an analysis is made of. Formulas and conditions are text, in Python's syntax."""

from __future__ import annotations

from dataclasses import dataclass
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


class Report(dict[str, Any]):
    """A command's report, by the keys of its JSON. `str()` gives the text that the command prints."""

    def __init__(self, entries: dict[str, Any], text: bytes) -> None:
        super().__init__(entries)
        self._text = text.decode().rstrip("\n")

    def __str__(self) -> str:
        return self._text

    def __repr__(self) -> str:
        return f"{type(self).__name__}({super().__repr__()})"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        """What IPython and notebooks show."""
        printer.text(self._text)


class CheckReport(Report):
    """True if the sizes work, or only the data decides. False if they fail, or symshape cannot tell."""

    def __bool__(self) -> bool:
        return bool(self["ok"])


class DiffReport(Report):
    """True if the new model is proved to take all that the old one does, with the same output shapes and dtypes."""

    def __bool__(self) -> bool:
        return bool(self["compatible"])

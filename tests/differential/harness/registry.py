"""Finds the generators."""

from __future__ import annotations

import importlib
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any, TypeVar

Draw = TypeVar("Draw", bound=Callable[[Any, str], object])


@dataclass(frozen=True)
class Generator:
    family: str  # its file's name, such as onnx_reduce
    op: str
    draw: Callable[[Any, str], object]


_found: list[Generator] = []


def generator(*ops: str) -> Callable[[Draw], Draw]:
    """Marks `draw(case, op)` as a generator of each of these ops."""

    def register(draw: Draw) -> Draw:
        _found.extend(Generator(draw.__module__.rpartition(".")[2], op, draw) for op in ops)
        return draw

    return register


def find_generators(families: list[str], ops: list[str]) -> list[Generator]:
    """Both are globs. Only the files that match are imported, and so only their framework."""
    matched = set()  # one file may import another
    for path in sorted((Path(__file__).parents[1] / "generators").glob("[!_]*.py")):
        if any(fnmatchcase(path.stem, family) for family in families):
            matched.add(importlib.import_module(f"generators.{path.stem}").__name__.rpartition(".")[2])
    return [found for found in _found if found.family in matched and any(fnmatchcase(found.op, op) for op in ops)]

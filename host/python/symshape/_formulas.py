"""Formulas at given sizes."""

from collections.abc import Mapping
from typing import SupportsIndex

from symshape import _native
from symshape._options import encoded, int64s


def evaluate(formula: int | str, sizes: Mapping[str, SupportsIndex]) -> int:
    """The size that a formula comes to, or for a condition a bool. `sizes` has a number for each name that it needs."""
    names = [encoded(name) for name in sizes]
    return _native.evaluate(encoded(str(formula)), names, int64s("sizes", sizes.values()))

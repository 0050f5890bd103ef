"""Compares a JSON report with one real run."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from harness.case import Observed, Shape
from harness.formulas import UnboundError, evaluate

Report = dict[str, Any]

FAULTS = ("failed", "wrong", "refused")
SHORTFALLS = ("missed", "inexact")


@dataclass
class Finding:
    kind: str  # one of FAULTS or SHORTFALLS
    message: str
    value: str | None = None  # where it shows


def input_sizes(report: Report, inputs: dict[str, Shape]) -> dict[str, int]:
    return {
        dim: size
        for name, shape in inputs.items()
        for dim, size in zip(report["inputs"].get(name) or shape, shape, strict=True)
        if isinstance(dim, str)
    }


def broken_condition(report: Report, sizes: dict[str, int]) -> str | None:
    for constraint in report["constraints"]:
        with suppress(UnboundError):
            if not evaluate(constraint["holds"], sizes):
                return str(constraint)
    return None


def is_past_a_guard(report: Report, sizes: dict[str, int]) -> bool:
    for guard in report["guards"]:
        with suppress(UnboundError):
            if not evaluate(guard["holds"], sizes):
                return True
    return False


def judge_rejection(report: Report, inputs: dict[str, Shape], error: str) -> Iterator[Finding]:
    if not broken_condition(report, input_sizes(report, inputs)):
        yield Finding("missed", f"no condition rules this out: {error}")


def judge_run(report: Report, inputs: dict[str, Shape], observed: dict[str, Observed]) -> Iterator[Finding]:
    sizes = input_sizes(report, inputs)
    if broken := broken_condition(report, sizes):
        yield Finding("refused", f"it ran, against the condition {broken}")
        return

    tensors: list[tuple[str, Report, str, Shape]] = []
    for name, real in observed.items():
        value = report["values"].get(name) or {}
        if not isinstance(real, list):
            tensors.append((name, value, *real))
        elif len(items := value.get("items", [{}] * len(real))) == len(real):
            tensors += [(name, item, *each) for item, each in zip(items, real, strict=True)]
        else:
            yield Finding("wrong", f"{name} has {len(items)} items, but really {len(real)}", name)

    # An open dimension takes the real size where it first stands alone.
    open_sizes: dict[str, int] = {}
    for _, value, _, shape in tensors:
        for dim, size in zip(value.get("shape") or [], shape, strict=False):
            if isinstance(dim, str) and dim.isidentifier() and dim not in sizes:
                open_sizes.setdefault(dim, size)

    for name, value, dtype, shape in tensors:
        message = f"{name} is {value.get('dtype')}{value.get('shape')}, and really {dtype}{list(shape)}"
        if _contradicts(value, dtype, shape, sizes | open_sizes):
            yield Finding("wrong", message, name)
        elif not _is_exact(value, sizes):
            yield Finding("inexact", message, name)


def _contradicts(value: Report, dtype: str, shape: Shape, sizes: dict[str, int]) -> bool:
    if value.get("dtype") not in (None, dtype):
        return True
    dims = value.get("shape")
    if dims is None:
        return False
    for dim, size in zip(dims, shape, strict=False):
        with suppress(UnboundError):
            if evaluate(dim, sizes) != size:
                return True
    return len(dims) != len(shape)


def _is_exact(value: Report, sizes: dict[str, int]) -> bool:
    if value.get("dtype") is None or value.get("shape") is None:
        return False
    try:
        return all(evaluate(dim, sizes) is not None for dim in value["shape"])
    except UnboundError:
        return False

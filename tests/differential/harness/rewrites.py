"""Runs an ONNX model and what `annotate` or `simplify` makes of it, with the optimiser off and on."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnxruntime import GraphOptimizationLevel

from harness.case import Array, Case, Size

Feeds = dict[str, Array]

# The optimiser may fuse other nodes, which rounds otherwise.
TOLERANCES = {GraphOptimizationLevel.ORT_DISABLE_ALL: 1e-6, GraphOptimizationLevel.ORT_ENABLE_ALL: 1e-2}


def as_exported(case: Case, path: Path) -> None:
    """Leaves only the last results as outputs, and gives one name to the axes that change together."""
    model = onnx.load(path)
    read = {name for node in model.graph.node for name in node.input}
    outputs = [output for output in model.graph.output if output.name not in read]
    del model.graph.output[:]
    model.graph.output.extend(outputs)
    names: dict[Size, str] = {}
    for each, declared in zip(case.inputs, model.graph.input, strict=True):
        for size, dim in zip(each.dims, declared.type.tensor_type.shape.dim, strict=True):
            if isinstance(size, Size):
                dim.dim_param = names.setdefault(size, dim.dim_param)
    onnx.save(model, path)


def harms(command: str, engine: Path, model: Path, requests: list[Feeds]) -> Iterator[tuple[int, str]]:
    """Each way in which the result differs from the model, with the index of the request that shows it."""
    result, again = model.with_suffix(".result.onnx"), model.with_suffix(".again.onnx")
    for source, target in ((model, result), (result, again)):
        process = subprocess.run(
            [engine, command, source, "-o", target], capture_output=True, text=True, timeout=20, check=False
        )
        if process.returncode != 0:
            yield 0, f"status {process.returncode}: {process.stderr.strip()[-600:]}"
            return
    if result.read_bytes() != again.read_bytes():
        yield 0, "a second pass changed it"

    for level, tolerance in TOLERANCES.items():
        runs = zip(*(_outputs(path, level, requests) for path in (model, model, result)), strict=True)
        for index, (old, repeated, new) in enumerate(runs):
            if isinstance(old, str):
                if level == GraphOptimizationLevel.ORT_DISABLE_ALL and not isinstance(new, str):
                    yield index, f"it runs, where the original fails: {old}"
            elif isinstance(new, str):
                yield index, f"with {level.name} it fails: {new}"
            elif not _agree(old, new, tolerance if _is_settled(requests[index], old, repeated) else None):
                yield index, f"with {level.name} it gives {new!r:.300}, not {old!r:.300}"


def _is_settled(feeds: Feeds, outputs: Any, repeated: Any) -> bool:
    """Not after an op that draws random numbers. Nor beside an empty tensor, where Concat leaves elements unwritten."""
    arrays = [each for each in (*feeds.values(), *outputs) if isinstance(each, np.ndarray)]
    return all(array.size for array in arrays) and _agree(outputs, repeated, 0)


def _outputs(path: Path, level: GraphOptimizationLevel, requests: list[Feeds]) -> list[Any]:
    """For each request, or as text the error that it met."""
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level, options.intra_op_num_threads, options.log_severity_level = level, 1, 4
    try:
        session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"], enable_fallback=False)
    except Exception as error:  # noqa: BLE001 - the runtime raises every kind
        return [str(error)[-400:]] * len(requests)
    found: list[Any] = []
    for feeds in requests:
        try:
            found.append(session.run(None, feeds))
        except Exception as error:  # noqa: BLE001
            found.append(str(error)[-400:])
    return found


def _agree(old: Any, new: Any, tolerance: float | None) -> bool:
    """Without a tolerance, only the types must agree."""
    if isinstance(old, list):
        return (
            isinstance(new, list)
            and len(old) == len(new)
            and all(_agree(a, b, tolerance) for a, b in zip(old, new, strict=True))
        )
    if not isinstance(old, np.ndarray):
        return bool(old == new)
    if not isinstance(new, np.ndarray) or (old.shape, old.dtype) != (new.shape, new.dtype):
        return False
    if tolerance is None:
        return True
    if old.dtype.kind != "f":
        return bool(np.array_equal(old, new))
    return bool(np.allclose(old, new, rtol=tolerance, atol=tolerance, equal_nan=True))

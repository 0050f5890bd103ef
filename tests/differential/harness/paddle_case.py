"""Builds a Paddle program, and runs it on the CPU with the static executor."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import paddle as _paddle

from harness.case import Array, Case, Input, Model, Observed, Shape, Step

paddle: Any = _paddle  # for generators too: its annotations leave out the static graph
paddle.enable_static()
paddle.disable_signal_handler()

_PLUMBING = {"col", "name", "op_callstack", "persistable", "place", "stop_gradient", "struct_name"}


def _tensors(returned: object) -> list[Any]:
    if isinstance(returned, list | tuple):
        return [value for item in returned for value in _tensors(item)]
    value: Any = returned
    is_tensor = isinstance(returned, paddle.pir.Value) and value.initialized() and value.is_dense_tensor_type()
    return [value] if is_tensor else []


def _step(op: Any, saved: dict[str, Any]) -> Step:
    """Names the op's values by their ids in the file."""

    def names(key: str) -> list[str]:
        entries = saved.get(key, [])
        return [f"%{entry['%']}" for entry in (entries if isinstance(entries, list) else [entries])]

    attributes = [f"{name}={value}" for name, value in op.attrs().items() if name not in _PLUMBING]
    label = op.attrs()["name"] if op.name() == "pd_op.data" else f"{op.name()}({', '.join(names('I') + attributes)})"
    return Step(op.name(), names("I"), names("O"), label)


def observe(tensor: Any) -> Observed:
    if any(size < 0 for size in tensor.shape()):
        raise ValueError("a size is negative")  # convolutions and pools let one through when they have nothing to write
    dtype = str(tensor._dtype()).rpartition(".")[2].lower()
    return dtype.replace("fp", "float").replace("bf16", "bfloat16"), tuple(tensor.shape())


def _reject_pools_of_nothing(steps: list[Step], shapes: dict[str, Shape]) -> None:
    """The executor makes up NaN or the least float for them, where the predictor dies."""
    for step in steps:
        is_pool = re.search(r"pool\dd", step.op) and "fractional" not in step.op
        if is_pool and 0 in shapes.get(step.operands[0], ()) and 0 not in shapes.get(step.results[0], (0,)):
            raise ValueError("a pool has nothing to read")


class PaddleCase(Case):
    """Values are Paddle's own, so its whole API applies. The tensors that the generator returns are compared."""

    def declare(self, declared: Input) -> Any:
        shape = [dim if isinstance(dim, int) else -1 for dim in declared.dims]
        return paddle.static.data(declared.name, shape, declared.dtype)

    def constant(self, value: Any, dtype: str | None = None) -> Any:
        """Python's integers become int64, and its floats float32."""
        array = np.asarray(value, dtype)
        return paddle.assign(array.astype(np.float32) if dtype is None and array.dtype == np.float64 else array)

    def call(self, op: str, /, *arguments: Any) -> Any:
        """Adds the op itself, with the arguments that ops.yaml lists."""
        return getattr(paddle._C_ops, op)(*arguments)

    def build(self, generate: Callable[[], object], stem: Path) -> Model:
        program = paddle.static.Program()
        with paddle.static.program_guard(program, paddle.static.Program()):
            results = _tensors(generate())
        if not results:
            raise ValueError("the generator returned no tensor")
        path = stem.with_suffix(".json")
        paddle.base.core.serialize_pir_program(program, str(path))

        ops = program.global_block().ops
        saved = json.loads(path.read_text())["program"]["regions"][0]["blocks"][0]["ops"]
        steps = [_step(op, entry) for op, entry in zip(ops, saved, strict=True)]
        step_of = {op.id(): step for op, step in zip(ops, steps, strict=True)}
        names = [step_of[value.get_defining_op().id()].results[value.index()] for value in results]
        executor = paddle.static.Executor(paddle.CPUPlace())
        scopes = [paddle.static.Scope()]

        def run(arrays: dict[str, Array]) -> dict[str, Observed]:
            # A tensor array keeps its items from one run to the next, and the executor knows a scope by its address.
            if any(step.op == "pd_op.create_array" for step in steps):
                scopes.append(paddle.static.Scope())
            tensors = executor.run(program, arrays, results, scope=scopes[-1], return_numpy=False)
            observed = {name: observe(tensor) for name, tensor in zip(names, tensors, strict=True)}
            shapes = {step.results[0]: arrays[step.text].shape for step in steps if step.text in arrays}
            _reject_pools_of_nothing(
                steps, shapes | {name: tuple(tensor.shape()) for name, tensor in zip(names, tensors, strict=True)}
            )
            return observed

        return Model(path, steps, run)

#!/usr/bin/env python3
"""Compares `symshape check` with the real runtime at each height of an image model, and runs each size it suggests.

The model has one float32 input of shape [N, 3, H, W]. Its weights need not be present: zeros stand in for them.
"""

from __future__ import annotations

import argparse
import functools
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

Runner = Callable[[Any], list[list[int]]]


def onnx_runner(path: Path, input_name: str) -> Runner:
    import onnx
    import onnxruntime

    model = onnx.load(path, load_external_data=False)
    held = [attribute.t for node in model.graph.node for attribute in node.attribute]
    for tensor in [*model.graph.initializer, *held]:
        if tensor.data_location == onnx.TensorProto.EXTERNAL:
            zeros = np.zeros(tensor.dims, onnx.helper.tensor_dtype_to_np_dtype(tensor.data_type))
            tensor.CopyFrom(onnx.numpy_helper.from_array(zeros, tensor.name))
    onnxruntime.set_default_logger_severity(4)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])
    return lambda image: [list(output.shape) for output in session.run(None, {input_name: image})]


def paddle_runner(path: Path, input_name: str) -> Runner:
    from harness.paddle_case import paddle

    program = paddle.static.Program()
    paddle.base.core.deserialize_pir_program(str(path), program)
    scope = paddle.static.Scope()
    fetched = []
    for op in program.global_block().ops:
        if op.name() == "builtin.parameter":
            zeros = np.zeros(op.result(0).shape, np.float32)
            scope.var(op.attrs()["parameter_name"]).get_tensor().set(zeros, paddle.CPUPlace())
        elif op.name() == "pd_op.fetch":
            fetched.append(op.operand_source(0))
            program.global_block().remove_op(op)
    executor = paddle.static.Executor(paddle.CPUPlace())
    return lambda image: [list(each.shape) for each in executor.run(program, {input_name: image}, fetched, scope=scope)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the symshape program")
    parser.add_argument("model", type=Path)
    parser.add_argument("--name", default="x", help="of the input")
    parser.add_argument("--width", type=int, default=32)
    parser.add_argument("--heights", type=int, default=200, help="how many, from 1")
    options = parser.parse_args()
    run = (onnx_runner if options.model.suffix == ".onnx" else paddle_runner)(options.model, options.name)

    @functools.cache
    def really(height: int) -> list[list[int]] | None:
        try:
            return run(np.zeros((1, 3, height, options.width), np.float32))
        except Exception:  # noqa: BLE001 - each runtime has classes of its own
            return None

    faults = accepted = 0
    suggested = set()
    for height in range(1, options.heights + 1):
        request = f"--input={options.name}=1,3,{height},{options.width}"
        line = [options.program, "check", options.model, request, "--format=json"]
        answer = json.loads(subprocess.run(line, capture_output=True, check=False).stdout)
        shapes = list(answer["outputs"].values()) if answer["ok"] else None
        nearest = {size for each in answer["violations"] for pair in each["nearest"].values() for size in pair if size}
        accepted += answer["ok"]
        suggested |= nearest
        if shapes != really(height) or bool(nearest) == answer["ok"] or not all(map(really, nearest)):
            faults += 1
            print(f"height {height}: check gives {shapes} and suggests {nearest}; the runtime gives {really(height)}")
    print(f"{options.heights} heights, {accepted} accepted, {len(suggested)} sizes suggested, {faults} disagreements")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())

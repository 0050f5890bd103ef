#!/usr/bin/env python3
"""Times `symshape simplify` beside onnxsim, from file to file, on each ONNX model of some folders.

Both get the same copy of a model, with made-up numbers for any weights that its folder lacks. symshape is timed as a
whole process. onnxsim is timed as one too, and as a call, without Python's start-up or imports. Needs onnx and onnxsim.
"""

import argparse
import importlib
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean

import numpy as np
import onnx

onnxsim = importlib.import_module("onnxsim")  # it has no annotations
PATIENCE_SECONDS = 30


def processor_seconds(work: Callable[[], object]) -> float:
    def so_far() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    start = so_far()
    work()
    return so_far() - start


def command_seconds(*command: str | Path) -> float:
    return processor_seconds(lambda: subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE_SECONDS))


def with_weights(path: Path) -> onnx.ModelProto:
    model = onnx.load(path, load_external_data=False)
    noise = np.random.default_rng(0)
    for weight in model.graph.initializer:
        if weight.data_location == onnx.TensorProto.EXTERNAL:
            numbers = noise.random(tuple(weight.dims), np.float32)
            dtype = onnx.helper.tensor_dtype_to_np_dtype(weight.data_type)
            weight.CopyFrom(onnx.numpy_helper.from_array(numbers.astype(dtype), weight.name))
    return model


def times_faster(program: str, path: Path, folder: Path) -> tuple[float, float] | None:
    """Than onnxsim's command, and than its call. None if onnxsim fails or takes too long."""
    source, result = folder / "source.onnx", folder / "result.onnx"
    onnx.save(with_weights(path), source)
    try:
        their_command = command_seconds(sys.executable, "-m", "onnxsim", source, result)
    except subprocess.SubprocessError:
        return None
    their_call = processor_seconds(lambda: onnx.save(onnxsim.simplify(onnx.load(source))[0], result))
    ours = command_seconds(program, "simplify", source, "-o", result)
    return their_command / ours, their_call / ours


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program")
    parser.add_argument("folders", type=Path, nargs="+")
    options = parser.parse_args()

    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted(path for each in options.folders for path in each.glob("*.onnx")):
            ratio = times_faster(options.program, path, Path(folder))
            print(
                f"{path.stem:32}",
                "onnxsim did not finish" if ratio is None else f"{ratio[0]:7.1f}x{ratio[1]:7.1f}x",
                flush=True,
            )
            ratios += [] if ratio is None else [ratio]
    for rival, each in zip(["command", "call"], zip(*ratios, strict=True), strict=True):
        print(
            f"{geometric_mean(each):.1f}x faster than its {rival} on {len(each)} models, {min(each):.1f}x on the worst"
        )


if __name__ == "__main__":
    main()

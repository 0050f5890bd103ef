#!/usr/bin/env python3
"""Times symshape beside its rivals on a corpus's whole models, and prints how many times faster it is.

Needs paddlepaddle, onnx, onnxruntime, onnx-shape-inference and sympy. docs/speed.md gives the method.
"""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import onnx

RUNS = 3
RIVALS = {
    "paddle": "Paddle's symbolic pass",
    "onnx": "onnx's C++ inference",
    "ort": "ONNX Runtime's script",
    "osi": "onnx-shape-inference",
}
SUITES = {"paddle": ["paddle-models"], "onnx": ["onnx-models", "onnx-wild"]}


@dataclass(frozen=True)
class Seconds:
    load: float
    infer: float


def best(times: list[Seconds]) -> Seconds:
    return Seconds(min(each.load for each in times), min(each.infer for each in times))


def output_of(*command: object) -> str:
    return subprocess.run([str(word) for word in command], check=True, capture_output=True, text=True).stdout


def case_of(model: Path) -> Any:
    return json.loads(model.with_suffix(".runs.json").read_text())


def models_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.endswith(".runs.json"))


def time_ours(programs: Path, model: Path, runs_in_process: int) -> Seconds:
    output = output_of(programs / "model_benchmark", runs_in_process, model, *case_of(model).get("args", []))
    return Seconds(*map(float, output.split()))


def time_rival(peers: Path, rival: str, folder: Path) -> dict[str, Seconds]:
    """By model name, without those on which the rival gave up."""
    with tempfile.TemporaryDirectory() as reports:
        if rival == "paddle":
            output_of(sys.executable, peers / "paddle_pass.py", folder, reports, "--time")
        else:
            output_of(sys.executable, peers / "onnx_peers.py", rival, folder, reports)
        found = {path.name.split(".")[0]: json.loads(path.read_text()) for path in Path(reports).iterdir()}
    return {name: Seconds(**r["seconds"]) for name, r in found.items() if r.get("seconds") and "stopped" not in r}


def compare(options: argparse.Namespace, rival: str, suite: str) -> str:
    folder = options.corpus / suite
    # Paddle's driver repeats inside one process; ONNX's takes a new one for each run. We do as each does.
    processes, runs_in_process = {"paddle": (1, RUNS), "onnx": (RUNS, 1)}.get(rival, (1, 1))
    rounds = [time_rival(options.peers, rival, folder) for _ in range(processes)]
    inference, whole, left_out = [], [], []
    for model in models_in(folder):
        if model.stem not in rounds[0]:
            left_out.append(model.stem)
            continue
        theirs = best([each[model.stem] for each in rounds])
        ours = best([time_ours(options.programs, model, runs_in_process) for _ in range(processes)])
        inference.append(theirs.infer / ours.infer)
        whole.append((theirs.load + theirs.infer) / (ours.load + ours.infer))
        times = "".join(f"{1e3 * t:11.3f}" for t in (ours.load, ours.infer, theirs.load, theirs.infer))
        print(f"{rival:7}{model.stem:32}{times}{inference[-1]:9.1f}x{whole[-1]:9.1f}x", flush=True)
    return (
        f"| {RIVALS[rival]} | {suite} | {len(whole)} | {geometric_mean(inference):.1f}x | {min(inference):.1f}x "
        f"| {geometric_mean(whole):.1f}x | {', '.join(left_out) or 'none'} |"
    )


def onnx_seconds_at(model: Path, shapes: dict[str, list[int]]) -> float:
    graph = onnx.load(model, load_external_data=False)
    del graph.graph.value_info[:]
    for value in graph.graph.input:
        for dim, size in zip(value.type.tensor_type.shape.dim, shapes.get(value.name, []), strict=False):
            dim.dim_value = size
    times = []
    for _ in range(RUNS):
        start = time.perf_counter()
        onnx.shape_inference.infer_shapes(graph)
        times.append(time.perf_counter() - start)
    return min(times)


def compare_plans(options: argparse.Namespace) -> str:
    nanoseconds, ratios = [], []
    for model in models_in(options.corpus / "paddle-models") + models_in(options.corpus / "onnx-models"):
        case = case_of(model)
        shapes = case["runs"][0]["inputs"]
        request = [f"{name}={','.join(map(str, shape))}" for name, shape in shapes.items()]
        nanoseconds.append(
            float(output_of(options.programs / "plan_benchmark", model, *case.get("args", []), *request))
        )
        if model.suffix == ".onnx":
            ratios.append(1e9 * onnx_seconds_at(model, shapes) / nanoseconds[-1])
    return (
        f"A plan checks a request and sizes the outputs in {geometric_mean(nanoseconds):.0f} ns (at most "
        f"{max(nanoseconds):.0f}), {geometric_mean(ratios):,.0f}x faster than onnx's inference with the sizes filled in."
    )


def process_seconds(command: list[str]) -> float:
    silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    start = time.perf_counter()
    if os.waitpid(os.posix_spawn(command[0], command, {}, file_actions=silent), 0)[1] != 0:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - start


def compare_start(options: argparse.Namespace) -> str:
    example = Path(__file__).parents[2] / "host/examples/pyramid.onnx"
    commands = [[str(options.programs / "symshape"), "infer", str(example)], ["/bin/true"]]
    rounds = [[process_seconds(command) for command in commands] for _ in range(501)]
    ours, empty = (sorted(times)[len(times) // 2] for times in zip(*rounds, strict=True))
    return f"The whole process takes {1e3 * ours:.2f} ms on the bundled example, {ours / empty:.1f}x /bin/true."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="has paddle-models, onnx-models and onnx-wild")
    parser.add_argument("peers", type=Path, help="has paddle_pass.py and onnx_peers.py")
    parser.add_argument("--programs", type=Path, default=Path(__file__).parents[2] / "build/bin")
    parser.add_argument("--only", nargs="*", choices=RIVALS, default=list(RIVALS))
    options = parser.parse_args()

    print(f"{'milliseconds':39}{'our load':>11}{'infer':>11}{'their load':>11}{'infer':>11}{'infer':>10}{'both':>10}")
    rows = [compare(options, rival, suite) for rival in options.only for suite in SUITES.get(rival, ["onnx-models"])]
    print(
        "\n| against | on | models | inference | on the worst model | load + inference | left out, as the rival gave up |"
    )
    print("| --- " * 7 + "|", *rows, "", compare_plans(options), compare_start(options), sep="\n")


if __name__ == "__main__":
    main()

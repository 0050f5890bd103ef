#!/usr/bin/env python3
"""Measures arenas on a corpus's whole models at their recorded sizes, beside greedy-by-size planned afresh."""

from __future__ import annotations

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import scaling


class Request(NamedTuple):
    unpadded_live_bytes: float
    live_bytes: float
    arena_bytes: float
    arena_nanoseconds: float
    greedy_bytes: float
    greedy_nanoseconds: float
    is_complete: float


class Model(NamedTuple):
    name: str
    seconds_without_arena: float
    seconds_to_plan: float
    requests: list[Request]


def measure(programs: Path, model: Path) -> Model:
    case = json.loads(model.with_suffix(".runs.json").read_text())
    arguments = [str(model), *case.get("args", [])]
    report = subprocess.run(
        [programs / "symshape", "infer", *arguments, "--format", "json"], capture_output=True, check=True
    )
    names = list(json.loads(report.stdout)["inputs"])
    lines = [
        " ".join(",".join(map(str, run["inputs"][name])) + "," for name in names)
        for run in case["runs"]
        if not run.get("off_label")
    ]
    seconds, *rows = subprocess.check_output(
        [programs / "arena_benchmark", *arguments], input="\n".join(lines), text=True
    ).splitlines()
    without_arena, with_arena = map(float, seconds.split())
    return Model(model.name, without_arena, with_arena, [Request(*map(float, row.split())) for row in rows])


def summary(requests: list[Request]) -> list[str]:
    def cells(ratios: list[float], nanoseconds: list[float]) -> str:
        mean, microseconds = geometric_mean(ratios), geometric_mean(nanoseconds) / 1e3
        return f"{mean:.4f} | {max(ratios):.3f} | {microseconds:.1f} µs | {max(nanoseconds) / 1e3:.0f} µs"

    return [
        cells([each.arena_bytes / each.live_bytes for each in requests], [each.arena_nanoseconds for each in requests]),
        cells(
            [each.greedy_bytes / each.live_bytes for each in requests], [each.greedy_nanoseconds for each in requests]
        ),
    ]


def print_growth(programs: Path, counts: list[int]) -> None:
    """The processor seconds that making a plan takes, without and with an arena."""
    print("| graph | " + " | ".join(f"{count:,} ops" for count in counts) + " |\n" + "| --- " * (len(counts) + 1) + "|")
    makers = (scaling.deep_chain, scaling.wide_fan_in, scaling.thousand_symbols, scaling.sliced_experts)
    for make in (*makers, scaling.ranges_of_caches, scaling.ranges_of_filters):
        cells = []
        for count in counts:
            with tempfile.NamedTemporaryFile(suffix=".onnx") as model:
                body = scaling.field(7, scaling.graph(*make(count), ["out"]))
                Path(model.name).write_bytes(scaling.field(1, 8) + body + scaling.field(8, scaling.field(2, 17)))
                seconds = subprocess.check_output([programs / "arena_benchmark", model.name], input="", text=True)
            cells.append(", ".join(f"{float(each):.2f} s" for each in seconds.split()))
        print(f"| {make.__name__.replace('_', ' ')} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", help="of models, each with NAME.runs.json beside it")
    parser.add_argument("--programs", type=Path, default=Path(__file__).parents[2] / "build/bin")
    parser.add_argument("--each", action="store_true", help="also print a line for each model")
    parser.add_argument("--ops", type=int, nargs="+", help="instead, time making plans for graphs of these sizes")
    options = parser.parse_args()
    if options.ops:
        print_growth(options.programs, options.ops)
        return

    models = []
    for path in sorted(path for folder in options.folders for path in folder.iterdir()):
        if path.with_suffix(".runs.json").exists():
            models.append(model := measure(options.programs, path))
            if options.each:
                print(
                    model.name,
                    f"{1e3 * model.seconds_to_plan:.0f} ms",
                    *summary(model.requests),
                    sep=" || ",
                    flush=True,
                )
    requests = [request for model in models for request in model.requests]
    print("| planner | arena over live bytes | at worst | time a request | at worst |\n" + "| --- " * 5 + "|")
    for name, row in zip(["symshape", "greedy-by-size"], summary(requests), strict=True):
        print(f"| {name} | {row} |")
    incomplete = [model.name for model in models if not all(each.is_complete for each in model.requests)]
    print(f"\nGeometric means of {len(requests)} requests to {len(models)} models.")
    unpadded = [each.arena_bytes / each.unpadded_live_bytes for each in requests]
    print(f"Over live bytes without padding, ours is {geometric_mean(unpadded):.4f}, and {max(unpadded):.3f} at worst.")
    for kind, seconds in (
        ("without", [model.seconds_without_arena for model in models]),
        ("with", [model.seconds_to_plan for model in models]),
    ):
        print(
            f"A plan {kind} an arena takes {1e3 * geometric_mean(seconds):.1f} ms to make, and {max(seconds):.2f} s at worst."
        )
    print(f"{len(incomplete)} leave some value to the runtime: {', '.join(incomplete)}.")


if __name__ == "__main__":
    main()

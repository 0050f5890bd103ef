#!/usr/bin/env python3
"""Compares `check`, plans and `ranges` with a corpus of models and the shapes that real runtimes gave them.

A case is NAME.json or NAME.onnx, with NAME.runs.json beside it. Plans are tried on every case; `check` and `ranges`
on those in folders named *-models. Exits 1 on any disagreement, or if too few rejected sizes are refused.
"""

from __future__ import annotations

import argparse
import itertools
import json
import math
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1] / "differential"))

from harness.library import Library, Plan

Json = Any
Request = dict[str, list[int]]

MOST_POINTS = 3000
LEAST_REFUSED = 0.95


def is_tensor(shape: Json) -> bool:
    return all(isinstance(size, int) for size in shape)


def agrees(given: Json, recorded: Json) -> bool:
    """In what `check` gives, null is a size or a rank that depends on data."""
    if not isinstance(given, list):
        return given in (None, recorded)
    return len(given) == len(recorded) and all(map(agrees, given, recorded))


class Case:
    def __init__(self, model: Path, program: Path, library: Library, counts: Counter[str]) -> None:
        self.model, self.program, self.library, self.counts = model, program, library, counts
        self.record = json.loads(model.with_suffix(".runs.json").read_text())
        self.arguments: list[str] = self.record.get("args", [])
        self.report = self.ask("infer", *self.arguments)
        shapes = self.record["runs"][0]["shapes"]
        self.names = [name for name in shapes if is_tensor(shapes[name]) and name in self.report["values"]]

    def ask(self, command: str, *arguments: str) -> Json:
        line = [str(self.program), command, str(self.model), *arguments, "--format", "json", "--ignore-declared"]
        done = subprocess.run(line, capture_output=True, text=True, timeout=300, check=False)
        if not done.stdout:
            raise RuntimeError(done.stderr.strip())
        return json.loads(done.stdout)

    def tally(self, what: str, holds: bool, detail: object) -> None:
        self.counts[what] += 1
        if not holds:
            self.counts[f"{what} failed"] += 1
            print(f"{self.model.stem}: {what}: {detail}"[:300])

    def in_order(self, request: Request) -> list[list[int]]:
        """A plan ignores what it is given for a list."""
        return [request[name] if is_tensor(request.get(name, [None])) else [] for name in self.report["inputs"]]

    def try_plan(self) -> None:
        plan = Plan(self.library, self.model, self.arguments, self.names)
        for run in self.record["runs"]:
            sized = plan.run(self.in_order(run["inputs"]))
            self.tally("runs that plans accept", sized is not None, run["inputs"])
            for name, value in zip(self.names, sized or [], strict=False):
                if name in run["shapes"]:
                    self.tally("shapes from plans", value.allows(run["shapes"][name]), (name, value, run["inputs"]))

    def check(self, request: Request) -> Json:
        inputs = (f"--input={name}={','.join(map(str, shape))}" for name, shape in request.items())
        return self.ask("check", *self.arguments, *inputs)

    def try_check(self) -> None:
        # A Paddle output has a name of its own, and the record has that of the value behind it.
        recorded_as = {
            name: name if name in self.report["values"] else self.ask("explain", name, *self.arguments)["value"]
            for name in self.report["outputs"]
        }
        for run in self.record["runs"]:
            answer = self.check(run["inputs"])
            self.tally("runs that check accepts", answer["ok"], answer["violations"])
            for name, shape in answer["outputs"].items():
                if (recorded := run["shapes"].get(recorded_as[name])) is not None:
                    self.tally("outputs from check", agrees(shape, recorded), (name, shape, recorded))
        for rejected in self.record.get("rejected", []):
            self.tally("rejected sizes", not self.check(rejected["inputs"])["ok"], rejected)

    def small_ranges(self) -> dict[str, range]:
        """Around the first run's sizes, and widest where they are largest."""
        request = self.record["runs"][0]["inputs"]
        sizes = {
            dim: size
            for name, dims in self.report["inputs"].items()
            for dim, size in zip(dims or [], request[name], strict=False)
            if isinstance(dim, str)
        }
        widths = dict.fromkeys(sizes, 1)
        while sizes and math.prod(widths.values()) <= MOST_POINTS // 2:
            widths[max(sizes, key=lambda name: (sizes[name] + 2) / widths[name])] += 1
        starts = {name: max(min(size, 1), size - widths[name] // 2) for name, size in sizes.items()}
        return {name: range(start, start + widths[name]) for name, start in starts.items()}

    def try_ranges(self) -> None:
        spans = self.small_ranges()
        found = self.ask("ranges", *(f"--dim={name}={span[0]}..{span[-1]}" for name, span in spans.items()))["values"]
        formula = {name: str(self.report["values"][name].get("shape")) for name in self.names}
        distinct = {text: name for name, text in formula.items()}
        plan = Plan(self.library, self.model, self.arguments, list(distinct.values()))
        seen: dict[str, set[tuple[int, ...]]] = {text: set() for text in distinct}
        on_data = set()
        for point in itertools.product(*spans.values()):
            sizes = dict(zip(spans, point, strict=True))
            request = [[sizes.get(dim, dim) for dim in dims or []] for dims in self.report["inputs"].values()]
            for text, value in zip(distinct, plan.run(request) or [], strict=False):
                seen[text].add(tuple(value.shape or ()))
                if not value.exact:
                    on_data.add(text)
        expected = {
            text: [[end(sizes) for sizes in zip(*shapes, strict=True)] for end in (min, max)]
            for text, shapes in seen.items()
        }
        for name, text in formula.items():
            if text not in on_data:
                ends = [found[name]["min"], found[name]["max"]]
                self.tally("ranges", ends == expected[text], (name, ends, expected[text]))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the symshape program, with libsymshape in ../lib")
    parser.add_argument("suites", type=Path, nargs="+", help="folders of cases")
    options = parser.parse_args()
    library = Library(options.program.resolve().parent.parent / "lib" / "libsymshape.so")
    models = []
    for suite in options.suites:
        cases = [path for path in sorted(suite.iterdir()) if path.with_suffix(".runs.json").exists()]
        if not cases:
            parser.error(f"no cases in {suite}")
        models += cases

    counts: Counter[str] = Counter()
    for model in models:
        error = None
        try:
            case = Case(model, options.program, library, counts)
            case.try_plan()
            if model.parent.name.endswith("-models"):
                case.try_check()
                case.try_ranges()
        except RuntimeError as raised:
            error = raised
            print(f"{model.stem}: {error}"[:300])
        counts.update({"cases": 1, "cases failed": error is not None})

    holds = True
    for what in sorted(name for name in counts if not name.endswith(" failed")):
        right = counts[what] - counts[f"{what} failed"]
        print(f"{what}: {right} of {counts[what]}")
        holds &= right >= counts[what] * (LEAST_REFUSED if what == "rejected sizes" else 1)
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())

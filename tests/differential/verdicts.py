#!/usr/bin/env python3
"""Compares the firm verdicts of plans and `check`, under default settings, with ONNX Runtime at very many sizes.

Exits 1 if a size that ran is refused or given other shapes, or one that failed is said to work.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

from harness.case import FIRST_EMPTY_DRAW, Model, Observed, Shape
from harness.library import INVALID, UNDECIDED, VALID, Library, Plan, Sized
from harness.onnx_case import OnnxCase
from harness.registry import Generator, find_generators

BUILD = Path(__file__).resolve().parents[2] / "build"
# In these, a run fails only for its sizes.
FAMILIES = ["onnx_positions", "onnx_size_arithmetic"]


def requests(case: OnnxCase, count: int) -> Iterator[tuple[int, list[Shape]]]:
    """Distinct ones, a tenth of them drawn to have a size of 0."""
    seen = set()
    for number in range(count):
        draw = FIRST_EMPTY_DRAW + number if number % 10 == 9 else -number
        shapes = tuple(each.shape_in(draw) for each in case.inputs)
        if shapes not in seen:
            seen.add(shapes)
            yield abs(draw), list(shapes)


def fault(verdict: int, sized: list[Sized], real: list[Observed] | None) -> str | None:
    if real is None:
        return "it fails, but is said to work" if verdict == VALID else None
    if verdict == INVALID:
        return "it runs, but is refused"
    for given, tensor in zip(sized, real, strict=True):
        if isinstance(tensor, tuple) and not given.allows(list(tensor[1])):
            return f"{given} is really {list(tensor[1])}"
    return None


def plan_for(case: OnnxCase, model: Model, library: Library, names: list[str]) -> Plan:
    """As `check` does, it infers from 0 a model that runs on empty inputs only."""
    try:
        return Plan(library, model.path, case.arguments, names)
    except RuntimeError:
        return Plan(library, model.path, ["--dim", "*=0..", *case.arguments], names)


def sweep(case: OnnxCase, model: Model, library: Library, count: int, totals: Counter[str]) -> str | None:
    """The first fault, if there is one."""
    names = [name for step in model.steps for name in step.results]
    plan = None
    for draw, shapes in requests(case, count):
        arrays = {each.name: each.array(shape, draw) for each, shape in zip(case.inputs, shapes, strict=True)}
        try:
            observed = model.run(arrays)
            real = [observed[name] for name in names]
        except Exception:  # noqa: BLE001 - the runtime raises every kind
            real = None
        if plan is None:
            if real is None:  # symshape may rightly find that no size works
                continue
            plan = plan_for(case, model, library, names)
        verdict, sized = plan.judge(shapes)
        by, problem = "a plan", fault(verdict, sized, real)
        if verdict == UNDECIDED and not problem:
            verdict = plan.check(shapes)
            by, problem = "check", fault(verdict, [], None if real is None else [])
            totals.update(checked=1)
        totals.update(sizes=1, ran=real is not None, undecided=verdict == UNDECIDED)
        if problem:
            return f"by {by} at {shapes}: {problem}"
    return None


def try_model(generator: Generator, number: int, options: argparse.Namespace, totals: Counter[str]) -> None:
    name = f"{generator.family}-{generator.draw.__name__}-{generator.op}-{options.seed}-{number}"
    case = OnnxCase(name)
    with tempfile.TemporaryDirectory() as folder:
        try:
            model = case.build(lambda: generator.draw(case, generator.op), Path(folder, name))
        except Exception:  # noqa: BLE001 - the runtime raises every kind
            return
        try:
            problem = sweep(case, model, options.library, options.sizes, totals)
        except RuntimeError as error:
            problem = f"it runs, but: {error}"
        totals.update(models=1, wrong=problem is not None)
        if problem:
            options.folder.mkdir(parents=True, exist_ok=True)
            kept = options.folder / model.path.name
            kept.write_bytes(model.path.read_bytes())
            print(f"wrong {kept}: {problem}", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=FAMILIES, help="files in generators/, as globs")
    parser.add_argument("--cases", type=int, default=10, help="models for each op (default: %(default)s)")
    parser.add_argument("--sizes", type=int, default=100, help="draws for each model (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--library", type=lambda path: Library(Path(path)), default=str(BUILD / "lib/libsymshape.so"))
    parser.add_argument("--folder", type=Path, default=BUILD / "differential", help="for the models with findings")
    options = parser.parse_args()

    totals: Counter[str] = Counter()
    for generator in find_generators(options.families, ["*"]):
        for number in range(options.cases):
            try_model(generator, number, options, totals)
    print(
        f"{totals['models']} models, {totals['sizes']} sizes ({totals['ran']} ran); plans left {totals['checked']} to "
        f"check, which left {totals['undecided']} undecided; {totals['wrong']} models wrong"
    )
    return int(totals["wrong"] > 0 or totals["sizes"] == 0)


if __name__ == "__main__":
    sys.exit(main())

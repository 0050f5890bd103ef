#!/usr/bin/env python3
"""Compares symshape with real runs of random models. Exits 1 if a case is failed, wrong or refused."""

from __future__ import annotations

import argparse
import itertools
import os
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

from harness.judge import FAULTS, SHORTFALLS
from harness.registry import find_generators
from harness.trial import Job, Outcome, Settings, case_class
from harness.worker import try_jobs

BUILD = Path(__file__).resolve().parents[2] / "build"


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "families", nargs="*", default=["onnx_*", "paddle_*"], help="files in generators/, as globs: 'onnx_*'"
    )
    parser.add_argument("--op", action="append", help="only this op; a glob, and may repeat")
    parser.add_argument("--cases", type=int, default=10, help="models for each op (default: %(default)s)")
    parser.add_argument("--case", type=int, help="only the model with this number")
    parser.add_argument("--runs", type=int, default=8, help="input sizes for each model (default: %(default)s)")
    parser.add_argument(
        "--empty-runs", type=int, default=8, help="more of them with a size of 0 (default: %(default)s)"
    )
    parser.add_argument(
        "--rewrite", choices=["annotate", "simplify"], help="compare each ONNX model with this command's result"
    )
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", nargs="*", default=[*FAULTS, *SHORTFALLS], help="the kinds of finding to print")
    parser.add_argument("--examples", type=int, default=1, help="to print for each op and kind, the shortest first")
    parser.add_argument("--list-checked", action="store_true", help="list the ops that real runs checked, and the rest")
    parser.add_argument("--keep-all", action="store_true", help="keep every model that ran, as seeds for fuzzing")
    parser.add_argument("--engine", type=Path, default=BUILD / "bin" / "symshape")
    parser.add_argument("--folder", type=Path, default=BUILD / "differential", help="for the models with findings")
    options = parser.parse_args()
    if not options.engine.is_file():
        parser.error(f"{options.engine} does not exist; build it, or give --engine")
    return options


def print_op(label: str, outcomes: list[Outcome], options: argparse.Namespace) -> None:
    unrun = [outcome.why_unrun for outcome in outcomes if outcome.why_unrun]
    if 2 * len(unrun) > len(outcomes):
        print(f"unrun {label}: {len(unrun)} of {len(outcomes)} models never ran: {unrun[0]}")
    for kind in options.show:
        found = sorted((outcome.reproductions[kind] for outcome in outcomes if kind in outcome.reproductions), key=len)
        for reproduction in found[: options.examples]:
            print(f"{kind} {label} ({len(found)} of {len(outcomes)} models): {reproduction}", flush=True)


def print_checked(checked: set[str], engine: Path) -> None:
    listing = subprocess.run([engine, "ops"], capture_output=True, text=True, check=True).stdout
    known = set(re.findall(r"\w+(?:\.\w+)+", listing))
    for title, ops in (("checked", known & checked), ("not checked", known - checked)):
        print(f"{title} ({len(ops)}): {' '.join(sorted(ops))}")


def main() -> int:
    options = parse_options()
    generators = find_generators(options.families, options.op or ["*"])
    if options.rewrite:
        generators = [generator for generator in generators if generator.family.startswith("onnx")]
    if not generators:
        print("no generator matches", file=sys.stderr)
        return 2
    for family in {generator.family for generator in generators}:
        case_class(family)
    options.folder.mkdir(parents=True, exist_ok=True)
    numbers = range(options.cases) if options.case is None else [options.case]
    jobs = [Job(generator, number) for generator in generators for number in numbers]

    totals: Counter[str] = Counter()
    checked: set[str] = set()
    settings = Settings(
        options.engine,
        options.folder,
        options.seed,
        options.runs,
        options.empty_runs,
        options.keep_all,
        options.rewrite,
    )
    results = try_jobs(jobs, settings)
    for generator, group in itertools.groupby(results, key=lambda result: result[0].generator):
        outcomes = [outcome for _, outcome in group]
        print_op(f"{generator.family} {generator.op}", outcomes, options)
        for outcome in outcomes:
            totals.update(models=1, unrun=bool(outcome.why_unrun), accepted=outcome.accepted, rejected=outcome.rejected)
            totals.update(outcome.reproductions.keys())
            checked |= outcome.ops

    if options.list_checked:
        print_checked(checked, options.engine)
    print(
        f"{totals['models']} models ({totals['unrun']} never ran); runs: {totals['accepted']} accepted, "
        f"{totals['rejected']} rejected, {sum(len(job.fatal_runs) for job in jobs)} aborted; models: "
        + ", ".join(f"{totals[kind]} {kind}" for kind in FAULTS + SHORTFALLS)
    )
    return int(any(totals[kind] for kind in FAULTS))


if __name__ == "__main__":
    sys.exit(main())

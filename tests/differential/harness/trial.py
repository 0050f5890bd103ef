"""Draws one case, runs it at several sizes, and says what symshape got wrong."""

from __future__ import annotations

import importlib
import json
import math
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from harness.case import FIRST_EMPTY_DRAW, Case, Model, Observed, Shape, Size, Step
from harness.judge import Finding, input_sizes, is_past_a_guard, judge_rejection, judge_run
from harness.registry import Generator


@dataclass
class Settings:
    engine: Path
    folder: Path  # for models; those with a finding are kept
    seed: int
    runs: int
    empty_runs: int
    keep_all: bool
    rewrite: str | None = None  # the command whose result is compared with the model, in place of `infer`


@dataclass
class Job:
    generator: Generator
    number: int
    fatal_runs: set[int] = field(default_factory=set)  # those at which the runtime aborted


@dataclass
class Outcome:
    accepted: int = 0
    rejected: int = 0
    why_unrun: str = ""  # if no run was accepted
    ops: set[str] = field(default_factory=set)
    reproductions: dict[str, str] = field(default_factory=dict)  # by kind of finding


@dataclass
class Run:
    draw: int
    inputs: dict[str, Shape]
    result: dict[str, Observed] | str  # or the runtime's error


def case_class(family: str) -> type[Case]:
    framework = family.partition("_")[0]
    found: type[Case] = getattr(importlib.import_module(f"harness.{framework}_case"), f"{framework.title()}Case")
    return found


def try_case(job: Job, settings: Settings, announce_run: Callable[[int], None]) -> Outcome:
    generator = job.generator
    name = f"{generator.family}-{generator.draw.__name__}-{generator.op.replace('.', '_')}-{settings.seed}-{job.number}"
    case = case_class(generator.family)(name)
    try:
        model = case.build(lambda: generator.draw(case, generator.op), settings.folder / "current")
    except Exception as error:  # noqa: BLE001 - the frameworks raise every kind
        return Outcome(why_unrun=_one_line(error))

    runs = []
    for index, (draw, shapes) in enumerate(_sizes_to_try(case, settings)):
        if index in job.fatal_runs:
            runs.append(Run(draw, shapes, "the runtime aborted"))
        else:
            announce_run(index)
            runs.append(_run(case, model, draw, shapes))
    announce_run(-1)
    accepted = sum(not isinstance(run.result, str) for run in runs)
    if not accepted:  # the cause may have nothing to do with sizes, so there is nothing to compare
        return Outcome(why_unrun=str(runs[0].result))

    outcome = Outcome(accepted, len(runs) - accepted, ops={step.op for step in model.steps})
    kept = settings.folder / (name + model.path.suffix)
    runs.sort(key=lambda run: sum(math.prod(shape) for shape in run.inputs.values()))
    if settings.rewrite:
        findings = _compare_rewritten(case, model, runs, settings.engine, settings.rewrite)
    else:
        findings = _compare(case, model, runs, settings.engine)
    for run, finding in findings:
        if finding.kind not in outcome.reproductions:
            lines = [finding.message, *_describe(case, model, run, finding), f"model: {kept}"]
            lines.append(f"again: {generator.family} --op {generator.op} --seed {settings.seed} --case {job.number}")
            outcome.reproductions[finding.kind] = "\n    ".join(lines)
    if outcome.reproductions or settings.keep_all:
        shutil.copy(model.path, kept)
    return outcome


def _one_line(error: Exception) -> str:
    text = " ".join(str(error).split())
    # The frameworks put a stack first.
    start = max(text.rfind(marker) for marker in ("Error Message Summary", "Status Message", "Error: "))
    return f"{type(error).__name__}: {text[max(start, 0) :][:400]}"


def _sizes_to_try(case: Case, settings: Settings) -> Iterator[tuple[int, dict[str, Shape]]]:
    """Of each kind of run, half are drawn as the generator meant them. In the rest, one axis is changed alone."""
    dynamic = [(each.name, axis) for each in case.inputs for axis, dim in enumerate(each.dims) if isinstance(dim, Size)]
    case.random.shuffle(dynamic)
    seen = []
    for number in range(settings.runs + settings.empty_runs):
        empty = number >= settings.runs
        index, count = (number - settings.runs, settings.empty_runs) if empty else (number, settings.runs)
        alone = 2 * index >= count
        draw = FIRST_EMPTY_DRAW + index if empty and not alone else number
        shapes = {each.name: each.shape_in(draw) for each in case.inputs}
        if dynamic and alone:
            name, axis = dynamic[draw % len(dynamic)]
            size = shapes[name][axis]
            other = 0 if empty else case.choice(*(n for n in (1, size - 1, size + 1, 2 * size) if 0 < n != size))
            shapes[name] = (*shapes[name][:axis], other, *shapes[name][axis + 1 :])
        if shapes not in seen and all(size >= 0 for shape in shapes.values() for size in shape):
            seen.append(shapes)
            yield draw, shapes


def _run(case: Case, model: Model, draw: int, shapes: dict[str, Shape]) -> Run:
    arrays = {each.name: each.array(shapes[each.name], draw) for each in case.inputs}
    try:
        return Run(draw, shapes, model.run(arrays))
    except Exception as error:  # noqa: BLE001 - the frameworks raise every kind
        return Run(draw, shapes, _one_line(error))


def _compare(case: Case, model: Model, runs: list[Run], engine: Path) -> Iterator[tuple[Run, Finding]]:
    command = [str(engine), "infer", str(model.path), "--format", "json", "--ignore-declared", *case.arguments]
    ranges = [
        f"--dim={each.name}[{axis}]=0.."
        for each in case.inputs
        for axis, dim in enumerate(each.dims)
        if isinstance(dim, Size) and any(run.inputs[each.name][axis] == 0 for run in runs)
    ]
    for run, finding in _compare_report(command, ranges, runs):
        is_excused = finding.kind not in ("failed", "inexact") and _has_empty(run) and _cannot_tell(engine, model, run)
        yield run, Finding("inexact", f"in doubt: {finding.message}", finding.value) if is_excused else finding


def _has_empty(run: Run) -> bool:
    results = (
        [] if isinstance(run.result, str) else [each[1] for each in run.result.values() if isinstance(each, tuple)]
    )
    return any(0 in shape for shape in [*run.inputs.values(), *results])


def _cannot_tell(engine: Path, model: Model, run: Run) -> bool:
    """Some kernels abort on an empty tensor or give it any shape, which their rules answer with a doubt."""
    inputs = [f"--input={name}={list(shape)}" for name, shape in run.inputs.items()]
    return (
        subprocess.run([engine, "check", model.path, *inputs], capture_output=True, timeout=20, check=False).returncode
        == 3
    )


def _compare_report(command: list[str], ranges: list[str], runs: list[Run]) -> Iterator[tuple[Run, Finding]]:
    """The formulas need not hold past a guard, so such a run is compared with an inference at its own sizes."""
    good_run = next((run for run in runs if not isinstance(run.result, str)), None)
    try:
        process = subprocess.run(command + ranges, capture_output=True, text=True, timeout=20, check=False)
        if process.returncode != 0:
            kind = "refused" if process.returncode == 1 else "failed"
            if good_run or kind == "failed":
                yield (
                    good_run or runs[0],
                    Finding(kind, f"status {process.returncode}: {process.stderr.strip()[-600:]}"),
                )
            return
        report = json.loads(process.stdout)
        for run in runs:
            sizes = input_sizes(report, run.inputs)
            fixed = [f"--dim={name}={size}" for name, size in sizes.items()]
            if is_past_a_guard(report, sizes):
                yield from _compare_report(command, fixed, [run]) if fixed != ranges else ()
            elif isinstance(run.result, str):
                yield from ((run, finding) for finding in judge_rejection(report, run.inputs, run.result))
            else:
                yield from ((run, finding) for finding in judge_run(report, run.inputs, run.result))
    except (subprocess.TimeoutExpired, SyntaxError, ValueError) as error:
        yield good_run or runs[0], Finding("failed", repr(error))


def _compare_rewritten(
    case: Case, model: Model, runs: list[Run], engine: Path, command: str
) -> Iterator[tuple[Run, Finding]]:
    rewrites = importlib.import_module("harness.rewrites")  # Paddle's cases need no ONNX Runtime
    rewrites.as_exported(case, model.path)
    requests = [{each.name: each.array(run.inputs[each.name], run.draw) for each in case.inputs} for run in runs]
    for index, harm in rewrites.harms(command, engine, model.path, requests):
        yield runs[index], Finding("wrong", harm)


def _describe(case: Case, model: Model, run: Run, finding: Finding) -> Iterator[str]:
    for each in case.inputs:
        dims = [
            f"{size}?" if isinstance(dim, Size) else str(size)
            for dim, size in zip(each.dims, run.inputs[each.name], strict=True)
        ]
        yield f"{each.name}: {each.dtype}[{', '.join(dims)}]"
    for step in _steps_behind(model.steps, finding.value) if finding.value else model.steps:
        yield f"{', '.join(step.results)} = {step.text}"


def _steps_behind(steps: list[Step], value: str) -> list[Step]:
    needed = {value}
    kept = []
    for step in reversed(steps):
        if needed.intersection(step.results):
            needed.update(step.operands)
            kept.append(step)
    return kept[::-1]

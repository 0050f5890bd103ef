#!/usr/bin/env python3
"""Compiles guards as strict C99 with sanitizers, and compares each with the plan at recorded sizes and random ones."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import Case, corpus, fixtures, size_fixtures

ROOT = Path(__file__).resolve().parents[2]
STRICT = ["-pedantic-errors", "-Wall", "-Wextra", "-Wshadow", "-Werror"]
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow,float-divide-by-zero", "-fno-sanitize-recover=all"]
ALONE = (
    '#include "first.h"\nint f(first_result* r, first_arena* a) { return first_check(0, 0, r) + first_place(r, a); }\n'
)


def output_of(*command: str | Path, given: str = "") -> str:
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{Path(command[0]).name}: {done.stdout}{done.stderr}"[:2000])
    return done.stdout


def check_that_it_stands_alone(compiler: str, folder: Path) -> None:
    """As freestanding C it calls nothing, and it is also C++."""
    common = [*STRICT, "-Wconversion", f"-I{folder}", "-"]
    output_of(compiler, "-xc", "-std=c99", "-ffreestanding", "-c", "-o", folder / "alone.o", *common, given=ALONE)
    if needed := output_of("nm", "--undefined-only", folder / "alone.o"):
        raise RuntimeError(f"it needs {needed}")
    output_of(compiler, "-xc++", "-std=c++11", "-fsyntax-only", *common, given=ALONE)


def compare(case: Case, build: Path, compiler: str, folder: Path) -> list[int]:
    """How many requests were malformed, invalid, valid and undecided."""
    program, model = build / "bin/symshape", [str(case.model), *case.arguments]
    output_of(program, "guard", *model, "--arena", "-o", folder / "first.h")
    output_of(program, "guard", *model, *(["--layout"] if case.is_limited else []), "-o", folder / "second.h")
    check_that_it_stands_alone(compiler, folder)
    includes = [f"-I{each}" for each in (folder, ROOT / "host/include", ROOT / "sdk/include")]
    libraries = [f"-L{build / 'lib'}", f"-Wl,-rpath,{build / 'lib'}", "-lsymshape", "-lm"]
    source = ROOT / "tests/arena/compare.c"
    output_of(compiler, "-std=c99", *STRICT, *SANITIZERS, *includes, source, *libraries, "-o", folder / "compare")

    names = json.loads(output_of(program, "infer", *model, "--format", "json"))["inputs"]
    shapes = [request.get(name, []) for request in case.requests + case.rejected for name in names]
    tensors = [shape if all(isinstance(size, int) for size in shape) else [] for shape in shapes]
    requests = " ".join(str(number) for shape in tensors for number in (len(shape), *shape))
    return [int(count) for count in output_of(folder / "compare", *model, given=requests).split()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="*", help="models, or folders of them; the default is our own")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--compiler", default="cc")
    options = parser.parse_args()

    counts, failures = [], 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for case in corpus(options.corpus) if options.corpus else [*fixtures(folder), *size_fixtures(folder)]:
            try:
                counts.append(compare(case, options.build.resolve(), options.compiler, folder))
            except RuntimeError as error:
                failures += 1
                print(f"{case.model.name}: {error}", flush=True)
    malformed, invalid, valid, undecided = (sum(each[i] for each in counts) for i in range(4))
    print(f"{len(counts)} guards agree with their plans, and {failures} do not.")
    print(f"Requests: {valid} valid, {undecided} undecided, {invalid} invalid, {malformed} malformed.")
    return 1 if failures or not counts else 0


if __name__ == "__main__":
    sys.exit(main())

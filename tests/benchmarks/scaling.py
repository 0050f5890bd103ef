#!/usr/bin/env python3
"""Runs `symshape infer --format json` on generated ONNX graphs of growing size, and prints its time and memory."""

from __future__ import annotations

import argparse
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

FLOAT, INT64, BOOL = 1, 7, 9
Graph = tuple[list[bytes], Iterator[bytes]]  # its inputs and its nodes, of which the last makes "out"


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def field(tag: int, content: int | str | bytes) -> bytes:
    if isinstance(content, int):
        return varint(tag << 3) + varint(content)
    data = content.encode() if isinstance(content, str) else content
    return varint(tag << 3 | 2) + varint(len(data)) + data


def tensor(name: str, dims: list[int | str], dtype: int = FLOAT) -> bytes:
    shape = b"".join(field(1, field(1 if isinstance(dim, int) else 2, dim)) for dim in dims)
    return field(1, name) + field(2, field(1, field(1, dtype) + field(2, shape)))


def attribute(name: str, value: int | list[int] | bytes) -> bytes:
    if isinstance(value, list):
        return field(1, name) + b"".join(field(8, each) for each in value) + field(20, 7)
    return field(1, name) + (
        field(3, value) + field(20, 2) if isinstance(value, int) else field(6, value) + field(20, 5)
    )


def node(op: str, inputs: list[str], output: str, **attributes: int | list[int] | bytes) -> bytes:
    parts = [field(1, name) for name in inputs] + [field(2, output), field(4, op)]
    return b"".join(parts + [field(5, attribute(name, value)) for name, value in attributes.items()])


def graph(inputs: list[bytes], nodes: Iterator[bytes], outputs: list[str]) -> bytes:
    parts = [field(1, each) for each in nodes] + [field(11, each) for each in inputs]
    return b"".join(parts + [field(12, field(1, name)) for name in outputs])


def chain(count: int, step: Callable[[int, str, str], bytes]) -> Iterator[bytes]:
    for i in range(count):
        yield step(i, f"v{i - 1}" if i else "x", f"v{i}" if i < count - 1 else "out")


def deep_chain(count: int) -> Graph:
    def step(i: int, before: str, after: str) -> bytes:
        return node("Add", [before, "x"], after) if i % 2 else node("MatMul", [before, "w"], after)

    return [tensor("x", ["batch", "length", 8]), tensor("w", [8, 8])], chain(count, step)


def wide_fan_in(count: int) -> Graph:
    def nodes() -> Iterator[bytes]:
        yield from (node("Relu", ["xy"[i % 2]], f"v{i}") for i in range(count - 1))
        yield node("Concat", [f"v{i}" for i in range(count - 1)], "out", axis=1)

    return [tensor("x", ["batch", "a"]), tensor("y", ["batch", "b"])], nodes()


def thousand_symbols(count: int) -> Graph:
    def step(i: int, before: str, after: str) -> bytes:
        return node("MatMul", [before, f"w{i % 500}"], after)

    weights = [tensor(f"w{i}", [f"rows{i}", f"columns{i}"]) for i in range(500)]
    return [tensor("x", ["batch", "width"]), *weights], chain(count, step)


def stacked_windows(count: int) -> Graph:
    def step(i: int, before: str, after: str) -> bytes:
        stride, pad = [(2, 1), (1, 2), (3, 2), (1, 0), (1, 3)][i % 5]
        return node("Conv", [before, "w"], after, strides=[stride, stride], pads=[pad] * 4)

    return [tensor("x", ["batch", 4, "height", "width"]), tensor("w", [4, 4, 3, 3])], chain(count, step)


def nested_loops(count: int, innermost: str = "Add") -> Graph:
    def loop(before: str, after: str, depth: int) -> bytes:
        carried, grown, go_on = f"{after}c", f"{after}g", f"{after}k"
        axis = {"axis": 0} if innermost == "Concat" else {}
        inner = loop(carried, grown, depth - 1) if depth else node(innermost, [carried, "x"], grown, **axis)
        arguments = [tensor(f"{after}i", [], INT64), tensor(go_on, [], BOOL), field(1, carried)]
        return node("Loop", ["turns", "", before], after, body=graph(arguments, iter([inner]), [go_on, grown]))

    inputs = [tensor("x", ["rows", 4]), tensor("turns", [], INT64)]
    return inputs, chain(count // 4, lambda _, before, after: loop(before, after, 2))


def growing_loops(count: int) -> Graph:
    return nested_loops(count, "Concat")


def constant(name: str, *numbers: int) -> bytes:
    return node("Constant", [], name, value_ints=list(numbers))


def best_of_each_class(count: int) -> Graph:
    """A detector's last step: a long sum of sizes that depend on data, of which a hundred are kept."""
    classes = range(count // 10)

    def nodes() -> Iterator[bytes]:
        for i in classes:
            yield from (node("Relu", [f"score{i}_{j - 1}" if j else "scores"], f"score{i}_{j}") for j in range(8))
            yield node("Cast", [f"score{i}_7"], f"good{i}", to=BOOL)
            yield node("Compress", ["boxes", f"good{i}"], f"kept{i}", axis=0)
        yield node("Concat", [f"kept{i}" for i in classes], "all", axis=0)
        yield from (constant("start", 0), constant("end", 100), node("Slice", ["all", "start", "end"], "out"))

    return [tensor("boxes", ["n", 4]), tensor("scores", ["n"])], nodes()


def sliced_experts(count: int) -> Graph:
    """Two layers whose experts each slice their tokens at prefix sums of counts that depend on data."""
    experts = range(count // 20)

    def nodes() -> Iterator[bytes]:
        for before, after in ("x", "hidden"), ("hidden", "out"):
            yield constant(f"{after}_end0", 0)
            for i in experts:
                start, end = f"{after}_end{i}", f"{after}_end{i + 1}"
                yield node("ReduceSum", ["chosen"], f"{after}_count{i}")
                yield node("Add", [start, f"{after}_count{i}"], end)
                yield node("Slice", [before, start, end], f"{after}{i}_0")
                yield from (node("Relu", [f"{after}{i}_{j}"], f"{after}{i}_{j + 1}") for j in range(7))
            yield node("Concat", [f"{after}{i}_7" for i in experts], f"{after}_all", axis=0)
            yield node("Add", [before, f"{after}_all"], after)

    return [tensor("x", ["tokens", 8]), tensor("chosen", ["tokens"], INT64)], nodes()


def ranges_of_caches(count: int) -> Graph:
    """Each cache has names of its own, and the mask ties them all together."""
    layers = count // 100

    def nodes() -> Iterator[bytes]:
        for i in range(layers):
            yield node("Concat", [f"cache{i}", "x"], f"keys{i}", axis=1)
            yield node("Add", [f"keys{i}", "mask"], f"scores{i}")
        yield from chain(count - 2 * layers, lambda _, before, after: node("Relu", [before], after))

    caches = [tensor(f"cache{i}", [f"batch{i}", f"past{i}"]) for i in range(layers)]
    return [tensor("x", ["batch", "seq"]), tensor("mask", ["batch", "total"]), *caches], nodes()


def ranges_of_filters(count: int) -> Graph:
    """Each size depends on data, and is bounded by the one before."""
    return [tensor("x", ["rows"])], chain(count, lambda _, before, after: node("Unique", [before], after))


def measure(program: Path, model: Path) -> tuple[float, float]:
    """Processor seconds and peak megabytes."""
    with tempfile.NamedTemporaryFile("r") as peak:
        # A child of this process would start with its peak, so `time` stands between them.
        question = ["ranges", "--dim=*=1..64"] if model.stem.startswith("ranges_") else ["infer"]
        command: list[str | Path] = ["time", "-f%M", "-o", peak.name, program, *question, model, "--format", "json"]
        child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(child.pid, 0)
        if status != 0:
            raise RuntimeError(f"{program} failed on {model.stem}")
        return usage.ru_utime + usage.ru_stime, int(peak.read()) / 1024


def main() -> None:
    makers: list[Callable[[int], Graph]] = [deep_chain, wide_fan_in, thousand_symbols, stacked_windows]
    makers += [nested_loops, growing_loops, best_of_each_class, sliced_experts, ranges_of_caches, ranges_of_filters]
    kinds = {kind.__name__: kind for kind in makers}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=Path(__file__).parents[2] / "build/bin/symshape")
    parser.add_argument("--ops", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    parser.add_argument("--only", nargs="+", choices=kinds, default=list(kinds))
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the graphs")
    options = parser.parse_args()

    print("| graph | " + " | ".join(f"{count:,} ops" for count in options.ops) + " |")
    print("| --- " * (len(options.ops) + 1) + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only:
            cells, before = [], None
            for count in options.ops:
                model = (options.keep or Path(folder)) / f"{name}_{count}.onnx"
                body = graph(*kinds[name](count), ["out"])
                model.write_bytes(field(1, 8) + field(7, body) + field(8, field(2, 17)))
                seconds, megabytes = min(measure(options.program, model) for _ in range(3))
                growth = f" ({seconds / before:.1f}x)" if before else ""
                cells.append(f"{seconds:.3f} s{growth}, {megabytes:.0f} MB")
                before = seconds
            print(f"| {name.replace('_', ' ')} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

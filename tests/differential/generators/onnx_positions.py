"""Positions that are computed from sizes, changed in random ways, and then looked up in a table."""

import numpy as np

from harness.onnx_case import OnnxCase, dtype_number
from harness.registry import generator


def first_positions(g: OnnxCase, past: str, length: str) -> str:
    kind = g.choice("range", "range", "sum", "slice")
    if kind == "range":
        ends = [g.node("Squeeze", end) for end in (past, g.node("Add", past, length))]
        step = g.choice(1, 1, 2, -1, -3)
        return g.node("Range", *(ends if step > 0 else ends[::-1]), step)
    if kind == "sum":
        terms = g.node("ConstantOfShape", length, value=np.array([g.choice(1, 1, 2, -1)]))
        return g.node("CumSum", terms, 0, exclusive=g.integer(0, 1), reverse=g.integer(0, 1))
    return g.node("Slice", np.arange(8) * g.choice(1, 2, -1) + g.integer(0, 2), past, length, [0], [g.choice(1, 2, -1)])


def changed(g: OnnxCase, positions: str, size: str) -> str:
    op = g.choice("Add", "Sub", "Mul", "Cast", "Identity", "Tile", "outer")
    if op == "Cast":
        return g.node(op, g.node(op, positions, to=dtype_number("int32")), to=dtype_number("int64"))
    if op == "Identity":
        return g.node(op, positions)
    if op == "Tile":
        return g.node(op, positions, size)
    if op == "outer":
        return g.node("Reshape", g.node("Sub", g.node("Unsqueeze", positions, [1]), positions), [-1])
    operands = [positions, g.choice(size, g.constant(g.integer(-2, 3)))]
    return g.node(op, *(operands if g.flag() else operands[::-1]))


@generator("Gather", "GatherElements", "GatherND", "ReduceMax", "ReduceMin")
def lookup(g: OnnxCase, op: str) -> None:
    sizes = g.node("Shape", g.input([g.size(0, 4), g.size(g.choice(0, 1), 7), g.size(1, 3)]))
    past, length, other = (g.node("Gather", sizes, [axis]) for axis in range(3))
    positions = first_positions(g, past, length)
    for _ in range(g.integer(0, 2)):
        positions = changed(g, positions, other)
    if op.startswith("Reduce"):
        g.node("Range", -200, g.node("Clip", g.node(op, positions, keepdims=0), -200, 200), 1)
    else:
        g.node(op, g.input([g.dim(4, 14)]), g.node("Unsqueeze", positions, [1]) if op == "GatherND" else positions)

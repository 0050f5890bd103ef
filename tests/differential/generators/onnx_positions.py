"""Positions that are computed from sizes, changed in random ways, and then looked up in a table."""

from collections.abc import Callable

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


class Indices:
    """Draws int64 vectors and matrices from the sizes of one input, and now and then from its contents."""

    def __init__(self, g: OnnxCase) -> None:
        self.g = g
        self.input = g.input([g.size(0, 11), g.size(0, 11), g.size(0, 11)], low=-1, high=1)
        self.sizes = g.node("Shape", self.input)

    def size(self) -> str:
        return self.g.node("Gather", self.sizes, [self.g.integer(0, 2)])

    def number(self) -> str:
        """A vector of one element."""
        g = self.g
        return g.one_of(
            lambda: g.constant([g.integer(-3, 6)]), self.size, lambda: g.node("Sub", self.size(), [g.integer(1, 4)])
        )

    def divisor(self) -> str:
        return (
            self.g.node("Add", self.size(), [1]) if self.g.flag(0.3) else self.g.constant([self.g.choice(2, 3, 5, -2)])
        )

    def from_data(self) -> str:
        g = self.g
        line = g.node("ReduceSum", self.input, g.choice([0, 1], [1, 2]), keepdims=0)
        mask = g.node("Greater", line, 0.0)
        return g.one_of(
            lambda: g.node("Reshape", g.node("NonZero", mask), [-1]),
            lambda: g.node("CumSum", g.node("Cast", mask, to=dtype_number("int64")), 0, exclusive=g.integer(0, 1)),
            lambda: g.multi(2, "TopK", line, g.node("Min", g.node("Shape", line), [3]))[1],
        )

    def each(self, x: str) -> str:
        """Keeps the shape."""
        g = self.g

        def through(dtype: str, change: Callable[[str], str]) -> str:
            return g.node("Cast", change(g.node("Cast", x, to=dtype_number(dtype))), to=dtype_number("int64"))

        def choice() -> str:
            test = g.node(g.choice("Less", "Greater", "LessOrEqual", "GreaterOrEqual"), x, self.number())
            sides = [self.each(x), x if g.flag() else self.number()]
            return g.node("Where", test, *(sides if g.flag() else sides[::-1]))

        return g.one_of(
            lambda: g.node(g.choice("Add", "Sub", "Mul", "Min", "Max"), *g.random.sample([x, self.number()], 2)),
            lambda: g.node(
                g.choice("Add", "Sub", "Mul", "Min", "Max"), x, g.node(g.choice("Neg", "Abs", "Identity"), x)
            ),
            lambda: g.node(g.choice("Abs", "Neg"), x),
            lambda: g.node("Div", x, self.divisor()),
            lambda: g.node("Mod", x, self.divisor(), fmod=g.integer(0, 1)),
            lambda: g.node("Clip", x, g.integer(-4, 1), g.integer(2, 9)),
            lambda: through(g.choice("int32", "int8", "uint8"), lambda y: y),
            lambda: through(
                "float32", lambda y: g.node(g.choice("Floor", "Ceil"), g.node("Mul", y, g.choice(0.7, -1.5)))
            ),
            choice,
        )

    def sliced(self, x: str, axis: int) -> str:
        g = self.g
        start, end = g.choice(g.constant([0]), self.number()), g.choice(g.constant([2**62]), self.number())
        step = g.choice(1, 1, 1, 2, -1)
        return g.node("Slice", x, *((start, end) if step > 0 else (self.number(), [-(2**62)])), [axis], [step])

    def vector(self, depth: int) -> str:
        g = self.g
        if depth <= 0:
            return self.from_data() if g.flag(0.12) else first_positions(g, self.number(), self.size())
        return g.one_of(
            lambda: self.each(self.vector(depth - 1)),
            lambda: self.each(self.vector(depth - 1)),
            lambda: self.sliced(self.vector(depth - 1), 0),
            lambda: g.node("Concat", self.vector(depth - 1), g.one_of(self.number, lambda: self.vector(0)), axis=0),
            lambda: g.node("Reshape", self.matrix(depth - 1), [-1]),
            lambda: g.node("Gather", self.matrix(depth - 1), g.choice(0, 1, -1), axis=g.integer(0, 1)),
            lambda: g.node("ReduceSum", self.matrix(depth - 1), [g.integer(0, 1)], keepdims=0),
            lambda: g.node("CumSum", self.vector(depth - 1), 0, reverse=g.integer(0, 1)),
            lambda: g.node("Pad", self.vector(depth - 1), g.integers(2, 0, 2), g.integer(-2, 9)),
            lambda: g.node("Gather", self.vector(depth - 1), self.vector(0)),
        )

    def matrix(self, depth: int) -> str:
        g = self.g
        if depth <= 0 or g.flag(0.3):
            column = g.node("Unsqueeze", self.vector(depth - 1), [1])
            return g.node(g.choice("Add", "Sub", "Mul", "Max"), column, self.vector(depth - 1))
        return g.one_of(
            lambda: self.each(self.matrix(depth - 1)),
            lambda: g.node("Transpose", self.matrix(depth - 1)),
            lambda: self.sliced(self.matrix(depth - 1), g.integer(0, 1)),
            lambda: g.node("Tile", self.matrix(depth - 1), g.node("Concat", [g.integer(1, 2)], self.size(), axis=0)),
        )

    def pairs(self, depth: int) -> str:
        """As exporters write x[rows[:, None], columns]."""
        g = self.g
        rows, columns = g.node("Unsqueeze", self.vector(depth), [1]), self.vector(depth)
        shape = g.node("Shape", g.node("Add", rows, columns))
        return g.node(
            "Concat", *(g.node("Unsqueeze", g.node("Expand", x, shape), [-1]) for x in (rows, columns)), axis=-1
        )

    def table(self, rank: int) -> str:
        g = self.g
        sizes = [g.node("Add", self.size(), [g.integer(0, 6)]) if g.flag() else [g.integer(4, 40)] for _ in range(rank)]
        return g.node("ConstantOfShape", g.node("Concat", *sizes, axis=0))


@generator("Gather", "GatherElements", "GatherND", "ScatterElements")
def computed_indices(g: OnnxCase, op: str) -> None:
    draw, depth = Indices(g), g.integer(1, 3)
    if op == "Gather":
        g.node(op, draw.table(1), draw.matrix(depth) if g.flag() else draw.vector(depth))
    elif op == "GatherND":
        g.node(op, draw.table(2), draw.pairs(depth - 1))
    else:
        indices = draw.vector(depth)
        updates = g.node("Cast", indices, to=dtype_number("float32")) if op == "ScatterElements" else None
        g.node(op, draw.table(1), indices, updates)

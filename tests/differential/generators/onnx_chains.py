"""Random chains of ops, with sizes computed from other sizes. A step that cannot run at the first sizes is dropped."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from harness.case import Shape, example
from harness.onnx_case import OnnxCase, dtype_number
from harness.registry import generator

INT64_MAX = 2**63 - 1


@dataclass
class Link:
    """A float32 tensor of rank 1 or more, with its shape in the first run."""

    name: str
    shape: Shape

    @property
    def rank(self) -> int:
        return len(self.shape)


def size_of(g: OnnxCase, x: Link, axis: int) -> str:
    return g.node("Gather", g.node("Shape", x.name), [axis])


def computed_size(g: OnnxCase, x: Link, depth: int = 2) -> str:
    """An int64[1] that depends on x's shape."""
    if depth == 0 or g.flag(0.2):
        return size_of(g, x, g.axis(x.rank))
    a = computed_size(g, x, depth - 1)
    b = computed_size(g, x, 0) if g.flag(0.3) else g.constant([g.integer(1, 4)])
    match g.choice("Add", "Sub", "Mul", "Div", "Mod", "Min", "Max", "Where", "Ceil", "Floor"):
        case "Where":
            return g.node("Where", g.node(g.choice("Less", "Equal", "GreaterOrEqual"), a, b), b, g.node("Add", a, [1]))
        case "Ceil" | "Floor" as rounding:
            real = g.node("Cast", a, to=dtype_number("float32"))
            scaled = g.node(g.choice("Div", "Mul"), real, [g.choice(2.0, 3.0, 0.7, 1.5)])
            return g.node("Cast", g.node(rounding, scaled), to=dtype_number("int64"))
        case op:
            return g.node(op, a, b)


def window(g: OnnxCase, x: Link, _other: Link) -> str:
    spatial = x.rank - 2
    kernel = g.integers(spatial, 1, 3)
    settings = {"strides": g.integers(spatial, 1, 2), "pads": [g.integer(0, size // 2) for size in kernel * 2]}
    if g.flag():
        return g.node(g.choice("MaxPool", "AveragePool"), x.name, kernel_shape=kernel, ceil_mode=g.flag(), **settings)
    weight = g.node("ConstantOfShape", [x.shape[1], x.shape[1], *kernel])
    return g.node(g.choice("Conv", "ConvTranspose"), x.name, weight, **settings)


def resize(g: OnnxCase, x: Link, other: Link) -> str:
    if g.flag():
        return g.node("Resize", x.name, None, None, g.node("Shape", other.name))
    return g.node("Resize", x.name, None, [1.0] * (x.rank - 1) + [g.choice(2.0, 0.5, 1.5, 0.7)])


def down_up_add(g: OnnxCase, x: Link, _other: Link) -> str:
    stride = g.integer(2, 3)
    small = g.node("Slice", x.name, [0], [INT64_MAX], [-1], [stride])
    return g.node("Add", x.name, g.node("Resize", small, None, [1.0] * (x.rank - 1) + [float(stride)]))


def slice_(g: OnnxCase, x: Link, other: Link) -> str:
    def bound() -> object:
        return computed_size(g, other) if g.flag(0.3) else [g.choice(0, 1, 2, -1, -2, INT64_MAX, -INT64_MAX)]

    return g.node("Slice", x.name, bound(), bound(), [g.axis(x.rank)], [g.choice(1, 1, 2, 3, -1, -2)])


def pad(g: OnnxCase, x: Link, _other: Link) -> str:
    axis, multiple = g.axis(x.rank), [g.integer(2, 4)]
    to_multiple = g.node("Mod", g.node("Neg", size_of(g, x, axis)), multiple)
    pads = g.node("Concat", [g.integer(-1, 2)], g.choice(to_multiple, computed_size(g, x)), axis=0)
    return g.node("Pad", x.name, pads, None, [axis])


def reshape(g: OnnxCase, x: Link, _other: Link) -> str:
    target: list[object] = [size_of(g, x, axis) for axis in g.axes(x.rank, 0)[:2]]
    target += [[-1]] + [[g.integer(1, 3)]] * g.flag() + [computed_size(g, x, 1)] * g.flag(0.2)
    g.random.shuffle(target)
    return g.node("Reshape", x.name, g.node("Concat", *target, axis=0))


def rows_where_large(g: OnnxCase, x: Link, _other: Link) -> str:
    flat = g.node("Reshape", x.name, [-1])
    return g.node("Compress", flat, g.node("Greater", flat, 0.5), axis=0)


STEPS: list[Callable[[OnnxCase, Link, Link], str]] = [
    window,
    window,
    resize,
    down_up_add,
    slice_,
    slice_,
    pad,
    reshape,
    reshape,
    lambda g, x, y: g.node(g.choice("Add", "Mul", "Max"), x.name, y.name),
    lambda g, x, y: g.node("Concat", x.name, y.name, axis=g.axis(x.rank)),
    lambda g, x, y: g.node("MatMul", x.name, y.name),
    lambda g, x, y: g.node("Expand", x.name, g.node("Shape", y.name)),
    lambda g, x, y: g.node("Reshape", x.name, g.node("Shape", y.name)),
    lambda g, x, _: g.node("Transpose", x.name, perm=g.permutation(x.rank)),
    lambda g, x, _: g.node(g.choice("ReduceSum", "ReduceMax"), x.name, [g.axis(x.rank)], keepdims=g.flag()),
    lambda g, x, _: g.node("Flatten", x.name, axis=g.axis(x.rank)),
    lambda g, x, _: g.node(g.choice("Unsqueeze", "Squeeze"), x.name, [g.axis(x.rank)]),
    lambda g, x, _: g.node("Tile", x.name, g.integers(x.rank, 1, 2)),
    lambda g, x, _: g.node("Gather", x.name, g.integer(-2, 2), axis=g.axis(x.rank)),
    lambda g, x, _: g.choice(*g.multi(2, "Split", x.name, axis=g.axis(x.rank), num_outputs=2)),
    lambda g, x, y: g.multi(2, "TopK", x.name, computed_size(g, y), axis=g.axis(x.rank))[0],
    lambda g, x, y: g.node("ConstantOfShape", g.node("Concat", computed_size(g, x), computed_size(g, y, 3), axis=0)),
    lambda g, x, y: g.node(
        "Cast",
        g.node("Range", *(g.node("Squeeze", computed_size(g, z)) for z in (x, y)), g.choice(1, 2, -1)),
        to=dtype_number("float32"),
    ),
]


@generator("chain", "chain_on_data")
def chain(g: OnnxCase, op: str) -> None:
    first = g.dims(g.integer(2, 4), 1, 9)
    shapes = [first, g.broadcasts_to(first) or [1]][: g.integer(1, 2)]
    links = [Link(g.input(shape), tuple(map(example, shape))) for shape in shapes]
    steps = STEPS + [rows_where_large] * (4 if op == "chain_on_data" else 0)
    length = len(links) + g.integer(2, 7)
    for _ in range(40):
        kept = len(g.nodes)
        with suppress(Exception):
            name = g.choice(*steps)(g, g.choice(*links[-2:]), g.choice(*links))
            result = g.run_example()[name]
            if isinstance(result, tuple) and 1 <= len(result[1]) <= 5 and 1 <= math.prod(result[1]) <= 5000:
                links.append(Link(name, result[1]))
                kept = len(g.nodes)
        del g.nodes[kept:]
        if len(links) == length:
            break

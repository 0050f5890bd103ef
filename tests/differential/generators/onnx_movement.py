"""Ops that move data: reshapes, slices, joins, gathers, scatters, pads and selections."""

import numpy as np

from harness.case import Dim, example
from harness.onnx_case import OnnxCase
from harness.registry import generator

EXTREMES = (2**31 - 1, 2**63 - 1, -(2**31), -(2**63))


def sizes(g: OnnxCase, count: int, low: int, high: int) -> str:
    """A vector of integers in [low, high]: constants, or computed from the sizes of a new input."""
    if g.flag() or not count:
        return g.constant(g.integers(count, low, high))
    return g.node("Add", g.node("Shape", g.input(g.dims(count, 1, high - low + 1))), low - 1)


def data(g: OnnxCase, shape: list[Dim]) -> str:
    """Sometimes a slice that may be empty."""
    if not shape or g.flag(0.8):
        return str(g.input(shape))
    return g.node("Slice", g.input([shape[0] + 1, *shape[1:]]), [g.integer(1, 3)], [2**31 - 1])


@generator("Reshape")
def reshape(g: OnnxCase, op: str) -> None:
    x = data(g, g.dims(g.integer(1, 3), 1, 4))
    entries = [
        g.one_of(
            lambda: g.constant([g.choice(0, 0, 1, 2, -1)]),
            lambda: g.node("Gather", g.node("Shape", x), [g.choice(0, -1)]),
            lambda: g.node("ReduceProd", g.node("Shape", x, end=2)),
            lambda: sizes(g, 1, -1, 3),
        )
        for _ in range(g.integer(1, 3))
    ]
    if g.flag(0.6):
        entries.insert(g.integer(0, len(entries)), g.constant([-1]))
    g.node(op, x, g.node("Concat", *entries, axis=0), allowzero=g.flag(0.3))


@generator("Flatten", "Transpose", "Squeeze", "Unsqueeze")
def rearrange(g: OnnxCase, op: str) -> None:
    shape = [1 if g.flag(0.3) else dim for dim in g.dims(g.integer(1, 4), 1, 3)]
    x, rank = g.input(shape), len(shape)
    if op == "Flatten":
        g.node(op, x, axis=g.integer(-rank, rank))
    elif op == "Transpose":
        g.node(op, x, perm=g.maybe(g.permutation(rank)))
    else:
        axes = g.axes(rank)[:2]
        g.opset = g.choice(11, 21)
        g.node(op, x, axes if g.opset >= 13 else None, axes=axes if g.opset < 13 else None)


@generator("Slice")
def slice_(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 2)
    axes = g.axes(len(shape))
    starts, ends = ([g.choice(*EXTREMES) for _ in axes] if g.flag(0.3) else sizes(g, len(axes), -6, 6) for _ in "se")
    g.node(op, data(g, shape), starts, ends, axes, g.maybe([g.choice(1, 2, 3, -1, -2, *EXTREMES[1:]) for _ in axes]))


@generator("Concat")
def concat(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 3)
    g.node(op, *(data(g, shape) for _ in range(g.integer(1, 3))), axis=g.axis(len(shape)))


@generator("Split")
def split(g: OnnxCase, op: str) -> None:
    count, axis = g.integer(1, 4), g.axis(2)
    x = data(g, g.dims(2, 1, 8))
    if g.flag():
        g.multi(count, op, x, sizes(g, count, 0, 3), axis=axis)
    else:
        g.opset = g.choice(13, 18)
        g.multi(count, op, x, axis=axis, num_outputs=count if g.opset == 18 else None)


@generator("Expand", "Tile", "CenterCropPad")
def grow(g: OnnxCase, op: str) -> None:
    shape = g.dims(g.integer(1, 3), 1, 2)
    g.node(op, data(g, shape), sizes(g, g.integer(0, 3) if op == "Expand" else len(shape), 0, 2))


@generator("Pad")
def pad(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 2)
    axes = g.maybe(g.axes(len(shape)))
    pads = sizes(g, 2 * len(axes or shape), -1, 3)
    g.node(op, data(g, shape), pads, None, axes, mode=g.choice("constant", "reflect", "edge", "wrap"))


@generator("Gather")
def gather(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 3)
    indices = g.input(g.shape(0, 2), "int64", high=1) if g.flag() else sizes(g, 2, -3, 3)
    g.node(op, data(g, shape), indices, axis=g.axis(len(shape)))


@generator("GatherElements", "ScatterElements")
def by_elements(g: OnnxCase, op: str) -> None:
    shape = g.dims(g.integer(1, 3), 1, 3)
    updates = g.input(shape) if op == "ScatterElements" else None
    x = g.input([dim + g.integer(0, 2) for dim in shape])
    g.node(op, x, g.input(shape, "int64", high=1), updates, axis=g.axis(len(shape)))


@generator("GatherND", "ScatterND")
def by_tuples(g: OnnxCase, op: str) -> None:
    batch = g.shape(0, 1) if op == "GatherND" else []
    indexed, rest, outer = g.shape(1, 2), g.shape(0, 2), g.shape(0, 2)
    x, indices = (g.input([*batch, *indexed, *rest]), g.input([*batch, *outer, len(indexed)], "int64", high=1))
    g.node(op, x, indices, g.input([*outer, *rest]) if op == "ScatterND" else None, batch_dims=len(batch) or None)


@generator("TensorScatter")
def tensor_scatter(g: OnnxCase, op: str) -> None:
    g.opset = 24
    batch, width = g.dims(2)
    cache, update = (g.input([batch, g.dim(3, 6), width]), g.input([batch, g.dim(1, 4), width]))
    g.node(op, cache, update, g.maybe([g.integer(0, 2)] * example(batch)), mode=g.choice("linear", "circular"))


@generator("ReverseSequence")
def reverse_sequence(g: OnnxCase, op: str) -> None:
    shape, batch = g.shape(2, 3), g.integer(0, 1)
    g.node(op, g.input(shape), g.integers(example(shape[batch]), 0, 3), batch_axis=batch, time_axis=1 - batch)


@generator("OneHot")
def one_hot(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 3)
    depth = sizes(g, 1, 0, 4) if g.flag() else g.choice(3.0, 2.5)
    g.node(op, g.input(shape, "int64"), depth, [0.0, 1.0], axis=g.axis(len(shape) + 1))


@generator("TopK")
def top_k(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 3)
    g.multi(2, op, data(g, shape), sizes(g, 1, 0, 4), axis=g.axis(len(shape)))


@generator("NonZero", "Compress", "Unique")
def select(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 3)
    x, axis = g.input(shape, "int64", high=3), g.maybe(g.axis(len(shape)))
    if op == "NonZero":
        g.node(op, x if g.flag() else np.array(g.integers(6, 0, 1)).reshape(2, 3))
    elif op == "Compress":
        g.node(op, x, g.input([g.dim()], "bool") if g.flag() else [g.flag() for _ in range(3)], axis=axis)
    else:
        g.multi(4, op, x, axis=axis)


@generator("com.microsoft.UnfoldTensor")
def unfold_tensor(g: OnnxCase, op: str) -> None:
    g.node(op, g.input(g.dims(2, 2, 9)), dim=g.axis(2), size=g.integer(1, 3), step=g.integer(1, 3))


@generator("moved_sizes")
def moved_sizes(g: OnnxCase, _: str) -> None:
    """Moves a 2 x 3 table of sizes around, and shows where they end up as the shape of a new tensor."""
    table = g.node("Reshape", g.node("Shape", g.input(g.dims(6, 1, 3))), [2, 3])
    for _step in range(g.integer(1, 3)):
        moved = move_table(g, table)
        table = g.node(
            "Reshape", g.node("Slice", g.node("Tile", g.node("Reshape", moved, [-1]), [6]), [0], [6]), [2, 3]
        )
    g.node("ConstantOfShape", g.node("Reshape", table, [-1]))


def move_table(g: OnnxCase, table: str) -> str:
    axis = g.axis(2)
    picks = np.array(g.integers(4, -2, 1)).reshape(2, 2)
    return g.one_of(
        lambda: g.node("Transpose", table),
        lambda: g.node("Slice", table, [g.choice(-1, 1, -9)], [-9], [axis], [g.choice(-1, -2)]),
        lambda: g.node("Gather", table, picks, axis=axis),
        lambda: g.node("GatherElements", table, picks, axis=axis),
        lambda: g.node("GatherND", table, picks),
        lambda: g.node("ScatterND", table, [[g.integer(-2, 1), g.integer(-3, 2)]], [2]),
        lambda: g.node("ScatterElements", table, [[g.integer(-2, 1)]], [[2]], axis=axis),
        lambda: g.node("Concat", *g.multi(2, "Split", table, axis=axis, num_outputs=2)[::-1], axis=axis),
        lambda: g.node("Expand", g.node("Unsqueeze", table, [axis]), [g.integer(1, 2), 1, 1]),
        lambda: g.node("Pad", table, [*g.integers(2, -1, 1), 0, 1], 2),
        lambda: g.node("Compress", table, [False, True], axis=axis),
    )

"""Ops that move data: reshapes, slices, joins, gathers, scatters, pads and selections."""

from typing import Any

import numpy as np

from harness.case import Dim, example
from harness.paddle_case import PaddleCase, paddle
from harness.registry import generator

EXTREMES = (2**31 - 1, 2**63 - 1, -(2**31))


def size(g: PaddleCase, low: int, high: int) -> Any:
    """An integer in [low, high]: a constant, or computed from the size of a new input."""
    if g.flag(0.6):
        return g.integer(low, high)
    return paddle.shape(g.input([g.size(1, high - low + 1)]))[0] + (low - 1)


def sizes(g: PaddleCase, count: int, low: int, high: int) -> list[Any]:
    return [size(g, low, high) for _ in range(count)]


def data(g: PaddleCase, shape: list[Dim]) -> Any:
    """Sometimes a slice that may be empty. Not for topk, crop or expand_as, which then give a size of -1."""
    if not shape or g.flag(0.8):
        return g.input(shape)
    return g.input([shape[0] + 1, *shape[1:]])[g.integer(1, 3) :]


def zeros(g: PaddleCase, shape: list[Dim], dtype: str = "int64") -> Any:
    return g.input(shape, dtype, high=1)


@generator("reshape")
def reshape(g: PaddleCase, _: str) -> object:
    x = data(g, g.dims(g.integer(1, 3), 1, 4))
    entries = [
        g.one_of(lambda: g.choice(0, 1, 2), lambda: paddle.shape(x)[g.choice(0, -1)], lambda: size(g, -1, 3))
        for _ in range(g.integer(1, 3))
    ]
    if g.flag(0.6):
        entries.insert(g.integer(0, len(entries)), -1)
    return paddle.reshape(x, entries)


@generator("flatten", "squeeze", "unsqueeze", "transpose", "flip", "roll", "argsort")
def rearrange(g: PaddleCase, op: str) -> object:
    shape = [1 if g.flag(0.3) else dim for dim in g.shape(0, 4)]
    rank = len(shape)
    axes = g.axes(rank, 0)
    arguments: dict[str, list[Any]] = {
        "flatten": [g.integer(0, rank // 2), -1],
        "transpose": [g.permutation(rank)],
        "roll": [[1] * max(len(axes), 1), axes],
        "argsort": [g.axis(rank), False, False],
    }
    return g.call(op, g.input(shape), *arguments.get(op, [axes]))


@generator("slice", "strided_slice")
def slice_(g: PaddleCase, op: str) -> object:
    shape = g.shape(1, 2)
    x, axes = data(g, shape), g.permutation(len(shape))
    starts, ends = ([g.choice(*EXTREMES) if g.flag(0.2) else size(g, -6, 6) for _ in axes] for _ in "se")
    if op == "strided_slice":
        return paddle.strided_slice(x, axes, starts, ends, [g.choice(1, 2, 3, -1, -2) for _ in axes])
    return paddle.slice(x, axes, starts, ends) if g.flag() else x[g.integer(-3, 3)]


@generator("set_value")
def set_value(g: PaddleCase, _: str) -> object:
    rows, columns = g.dim(3, 6), g.dim()
    index, shape = g.choice(
        ((slice(1, 3),), [2, columns]), ((1,), [columns]), ((slice(None), None), [rows, 1, columns])
    )
    value = g.input([1] * g.integer(0, 2) + g.broadcasts_to(shape)) if g.flag(0.8) else 1.0
    return paddle.static.setitem(g.input([rows, columns]), index, value)


@generator("split", "unbind", "unstack")
def split(g: PaddleCase, op: str) -> object:
    shape, axis = g.dims(2, 1, 8), g.axis(2)
    if op != "split":
        shape[axis] = example(shape[axis])
        return getattr(paddle, op)(g.input(shape), axis)
    sections = [*sizes(g, g.integer(1, 2), 0, 3), g.choice(-1, 2)]
    return paddle.split(data(g, shape), sections if g.flag() else g.integer(1, 3), axis)


@generator("concat", "stack", "broadcast_tensors", "meshgrid", "multiplex")
def join(g: PaddleCase, op: str) -> object:
    shape, count = g.shape(1, 3), g.integer(2, 3)
    if op == "broadcast_tensors":
        return g.call(op, [g.input(g.broadcasts_to(shape)) for _ in range(count)])
    if op == "meshgrid":
        return g.call(op, [g.input(g.shape(0, 1)) for _ in range(count)])
    if op == "multiplex":
        return g.call(op, [g.input([*shape, 2]) for _ in range(count)], zeros(g, [shape[0], 1], "int32"))
    return g.call(op, [data(g, shape) for _ in range(count)], g.axis(len(shape)))


@generator("expand", "expand_as", "tile")
def grow(g: PaddleCase, op: str) -> object:
    shape = g.dims(g.integer(1, 3), 1, 2)
    if op == "expand_as":
        return paddle.expand_as(g.input(g.broadcasts_to(shape)), g.input(shape))
    entries = sizes(g, g.integer(1, 3), -1 if op == "expand" else 0, 2)
    return getattr(paddle, op)(data(g, shape), entries)


@generator("repeat_interleave")
def repeat_interleave(g: PaddleCase, _: str) -> object:
    shape = g.shape(1, 3)
    axis = g.axis(len(shape))
    repeats = g.one_of(
        lambda: g.integer(1, 3),
        lambda: g.constant(g.integers(example(shape[axis]), 0, 3)),
        lambda: g.input([shape[axis]], "int64", high=3),
    )
    return paddle.repeat_interleave(g.input(shape), repeats, axis)


@generator("pad", "pad3d", "crop")
def border(g: PaddleCase, op: str) -> object:
    if op == "pad":
        return g.call(op, g.input(g.dims(2)), g.integers(4, 0, 3), 0.0)
    if op == "crop":
        return paddle.crop(g.input(g.dims(2)), [g.choice(-1, 1, 3) for _ in "hw"], g.integers(2, 0, 2))
    mode = g.choice("constant", "reflect", "replicate", "circular")
    return g.call(op, data(g, g.dims(5, 1, 4)), g.integers(6, 0, 2), mode, 0.0, g.choice("NCDHW", "NDHWC"))


@generator("gather", "index_select", "take_along_axis", "gather_nd", "index_sample", "embedding", "one_hot")
def read(g: PaddleCase, op: str) -> object:
    rows, columns, axis = g.dim(), g.dim(), g.axis(2)
    x = data(g, [rows, columns])
    index = zeros(g, g.choice([g.dim()], [g.dim(), 1])) if g.flag() else g.constant(g.integers(2, -3, 3))
    if op == "take_along_axis":
        return g.call(op, x, g.constant([[g.integer(-3, 3)]]), axis % 2)  # the kernel misreads a negative axis
    if op == "gather_nd":
        return g.call(op, x, index)
    if op == "index_sample":
        return g.call(op, x, zeros(g, [rows, g.dim()]))
    if op == "embedding":
        return g.call(op, index, x, -1, False)
    if op == "one_hot":
        return g.call(op, index, size(g, 1, 5))
    return g.call(op, x, index, axis)


@generator("scatter", "scatter_nd_add", "index_add", "index_put", "put_along_axis")
def write(g: PaddleCase, op: str) -> object:
    rows, rest, count = g.dim(), g.shape(0, 2), g.dim()
    x, shape = g.input([rows, *rest]), [count, *rest]
    if op == "scatter_nd_add":
        return g.call(op, x, zeros(g, [count, 1]), g.input(shape))
    if op == "index_put":
        return g.call(op, x, [zeros(g, [count])], g.input(g.broadcasts_to(shape)), False)
    if op == "put_along_axis":
        corner = np.full([1] * len(shape), g.integer(-3, 3))
        return g.call(op, x, g.constant(corner), g.constant(corner * 1.0), g.integer(0, len(rest)), "assign", True)
    index = g.constant(g.integers(2, -3, 3))
    return g.call(op, x, index, g.input([2, *rest]), 0 if op == "index_add" else g.flag())


@generator("diag", "diag_embed", "diagonal", "trace", "fill_diagonal_tensor")
def diagonal(g: PaddleCase, op: str) -> object:
    offset = g.integer(-3, 3)
    if op == "diag":
        return g.call(op, g.input(g.shape(0, 2)), offset, 0.0)
    if op == "fill_diagonal_tensor":
        side, batch = g.dim(), g.dim()
        return g.call(
            op, g.input([batch, side + abs(offset), side + abs(offset)]), g.input([batch, side]), offset, 1, 2
        )
    shape = g.shape(2, 4)
    return g.call(op, g.input(shape, g.choice("float32", "int32")), offset, *g.axes(len(shape), 2)[:2])


@generator("topk")
def topk(g: PaddleCase, _: str) -> object:
    shape = g.shape(1, 3)
    return paddle.topk(g.input(shape), size(g, 0, 3), g.axis(len(shape)))


@generator("nonzero", "masked_select", "unique", "unique_consecutive")
def select(g: PaddleCase, op: str) -> object:
    shape = g.shape(1, 3)
    x = g.input(shape, "int64", high=3)
    if op == "nonzero":
        return g.call(op, x)
    if op == "masked_select":
        return g.call(op, x, g.input(g.broadcasts_to(shape), "bool"))
    flags = [g.flag() for _ in range(3 if op == "unique" else 2)]
    return getattr(paddle, op)(x, *flags, g.maybe(g.axis(len(shape))), g.choice("int32", "int64"))


@generator("searchsorted", "bincount", "histogram")
def count(g: PaddleCase, op: str) -> object:
    batch, length = g.shape(0, 2), g.dim()
    if op == "searchsorted":
        return g.call(op, g.input([*batch, length]), g.input([*batch, g.dim()]), g.flag(), False)
    if op == "bincount":
        weights = g.input([length], g.choice("float32", "float64", "int64")) if g.flag() else None
        return g.call(op, g.input([length], "int64", high=9), weights, g.integer(0, 5))
    return g.call(op, g.input(batch), g.input(batch) if g.flag() else None, g.integer(1, 5), 0.0, 1.0, g.flag())


@generator("movement_grad")
def gradients(g: PaddleCase, _: str) -> object:
    x = g.input(g.dims(2, 2, 5))
    x.stop_gradient = False
    index = g.constant([0, 1])
    y = g.one_of(
        lambda: x.reshape([-1]).unsqueeze(0).squeeze(0),
        lambda: x.unsqueeze(0).transpose([1, 2, 0]).flatten(),
        lambda: paddle.stack([x[1:], x[:-1]])[::2],
        lambda: paddle.concat([x, x.tile([2, 1])]).roll(1),
        lambda: paddle.gather(x, index).index_select(index, 1).expand([2, 2, 2]),
        lambda: paddle.nn.functional.embedding(index, x).topk(1)[0],
        lambda: paddle.scatter(x, index, x[:2]).diagonal(),
    )
    return paddle.static.gradients(y, x)


@generator("selection_grad")
def selection_gradients(g: PaddleCase, _: str) -> object:
    x = g.input([2, g.dim(2, 5)])
    x.stop_gradient = False
    column = g.constant([[0], [1]])
    y = g.one_of(
        lambda: paddle.gather_nd(x, column),
        lambda: paddle.scatter_nd_add(x, column, x),
        lambda: paddle.index_add(x, g.constant([0, 1]), 0, x),
        lambda: paddle.index_put(x, [g.constant([0, 1])], x),
        lambda: paddle.index_sample(x, column),
        lambda: paddle.take_along_axis(x, column, 1, broadcast=False),
        lambda: paddle.put_along_axis(x, column, x[:, :1], 1, broadcast=False),
        lambda: paddle.masked_select(x, x > 0),
        lambda: paddle.static.setitem(x, (0,), g.choice(1.0, x[1])),
    )
    return paddle.static.gradients(y, x)


@generator("arranging_grad")
def arranging_gradients(g: PaddleCase, _: str) -> object:
    x = g.input([2, g.dim(2, 5)])
    x.stop_gradient = False
    y = g.one_of(
        lambda: paddle.sort(x),
        lambda: paddle.topk(x, 1)[0],
        lambda: paddle.diag(x),
        lambda: paddle.crop(x, [1, 2], [1, 0]),
        lambda: paddle.repeat_interleave(x, 2, 1),
        lambda: paddle.add_n(paddle.unstack(x)),
        lambda: paddle.nn.functional.embedding(g.constant([0, 1]), x),
        lambda: g.call("pad", x, g.integers(4, 0, 2), 0.0),
        lambda: g.call("pad3d", x.unsqueeze([0, 1, 2]), g.integers(6, 0, 1), "constant", 0.0, "NCDHW"),
    )
    return paddle.static.gradients(y, x)


@generator("index_elementwise_put", "index_elementwise_put_with_tensor")
def assign_by_tensor(g: PaddleCase, op: str) -> object:
    rows, count, width = g.dim(2, 5), g.integer(1, 2), g.integer(1, 4)
    value = g.input([count, width]) if op.endswith("tensor") else 1.0
    index = g.input([count], "int64", high=2)
    return g.call(op, g.input([rows, width]), [index], value, [count, width], [0, 1], [2], [4 * width], 0)


@generator("moved_sizes")
def moved_sizes(g: PaddleCase, _: str) -> object:
    """Moves a 2 x 3 table of sizes around, and shows where they end up as the shape of a new tensor."""
    table = paddle.shape(g.input(g.dims(6, 1, 3))).reshape([2, 3])
    for _step in range(g.integer(1, 3)):
        table = move_table(g, table).flatten().tile([6])[:6].reshape([2, 3])
    return paddle.zeros(table.flatten())


def move_table(g: PaddleCase, table: Any) -> Any:
    axis, picks = g.integer(0, 1), np.array(g.integers(4, 0, 1)).reshape(2, 2)
    return g.one_of(
        lambda: table.transpose([1, 0]),
        lambda: table.flip(axis),
        lambda: table.roll(g.integer(-4, 4), g.maybe(axis)),
        lambda: table[::-1, 1:],
        lambda: table[:, g.integer(-3, 2)],
        lambda: paddle.gather(table, g.constant(picks[0]), axis),
        lambda: paddle.gather_nd(table, g.constant(picks)),
        lambda: g.call("take_along_axis", table, g.constant(picks), axis),
        lambda: paddle.scatter(table, g.constant([1]), table[:1]),
        lambda: paddle.static.setitem(table, (slice(None), slice(1, None)), g.choice(2, table[0, :2])),
        lambda: paddle.stack(paddle.unbind(table, axis)[::-1], g.integer(0, 1)),
        lambda: paddle.concat(paddle.split(table, [1, -1], axis)[::-1], axis),
        lambda: paddle.repeat_interleave(table, 2, axis),
        lambda: paddle.meshgrid(table[0], table[1])[axis],
    )

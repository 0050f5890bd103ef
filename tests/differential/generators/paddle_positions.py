"""Positions that are computed from sizes, and then looked up in a table."""

from harness.paddle_case import PaddleCase, paddle
from harness.registry import generator


@generator("embedding", "gather", "index_select")
def lookup(g: PaddleCase, op: str) -> object:
    tokens = g.input([g.size(0, 4), g.size(g.choice(0, 1), 7)], "int64")
    past, length = paddle.shape(tokens)[0], paddle.shape(tokens)[1]
    if g.flag():
        positions = paddle.arange(past, past + length, g.integer(1, 2), dtype="int64")
    else:
        ones = paddle.ones_like(tokens)
        positions = (paddle.cumsum(ones, g.axis(2)) - ones).reshape([-1])
    if g.flag():
        positions = paddle.scale(positions, g.choice(1, 2, -1), g.integer(0, 3), g.flag())
    if g.flag():
        positions = positions.tile([2]).astype("int32")
    table = g.input([g.dim(4, 12), 2])
    return g.call(op, positions, table, -1, False) if op == "embedding" else g.call(op, table, positions, 0)

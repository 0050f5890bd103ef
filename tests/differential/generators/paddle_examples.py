"""Two short generators to copy from."""

from harness.paddle_case import PaddleCase, paddle
from harness.registry import generator


@generator("bmm")
def bmm(g: PaddleCase, op: str) -> object:
    batch, rows, inner, columns = g.dims(4)
    return g.call(op, g.input([batch, rows, inner]), g.input([batch, inner, columns]))


@generator("topk")
def topk(g: PaddleCase, _op: str) -> object:
    shape = g.shape(1, 3)
    return paddle.topk(g.input(shape, g.choice("float32", "int64")), g.integer(1, 2), g.axis(len(shape)))

"""Two short generators to copy from."""

from harness.onnx_case import OnnxCase
from harness.registry import generator


@generator("Add", "Mul")
def broadcasting(g: OnnxCase, op: str) -> None:
    shape = g.shape(0, 4)
    dtype = g.choice("float32", "int64")
    g.node(op, g.input(shape, dtype), g.input(g.broadcasts_to(shape), dtype))


@generator("Split")
def split(g: OnnxCase, op: str) -> None:
    g.opset = g.choice(13, 18)
    shape, count = g.shape(1, 3), g.integer(1, 3)
    axis = g.axis(len(shape))
    shape[axis] *= count
    g.multi(count, op, g.input(shape), axis=axis, num_outputs=count if g.opset >= 18 else None)

"""Ops that ONNX Runtime had before the standard did, and still runs."""

import numpy as np

from harness.onnx_case import OnnxCase
from harness.registry import generator

MS = "com.microsoft."


@generator("Affine", "ImageScaler", "ParametricSoftplus", "Scale", "ScaledTanh")
def experimental(g: OnnxCase, op: str) -> None:
    g.opset = 9
    shape = [g.dim(), g.size(2, 2), *g.dims(2)] if op == "ImageScaler" else g.shape()
    settings: dict[str, dict[str, object]]
    settings = {"ImageScaler": {"scale": 2.0, "bias": [1.0, 1.0]}, "Scale": {"scale": 2.0}}
    g.node(op, g.input(shape), **settings.get(op, {"alpha": 2.0, "beta": 1.0}))


@generator(MS + "ConvTransposeWithDynamicPads")
def conv_transpose(g: OnnxCase, op: str) -> None:
    kernel, depth, width = g.integers(g.integer(1, 2), 1, 4), g.dim(1, 2), g.dim(1, 2)
    x, w = g.input([g.dim(), depth, *g.dims(len(kernel))]), g.input([depth, width, *kernel])
    steps = {name: g.maybe(g.integers(len(kernel), 1, 3)) for name in ("strides", "dilations")}
    g.node(op, x, w, g.integers(2 * len(kernel), 0, 2), g.input([width]) if g.flag() else None, **steps)


@generator(MS + "QuantizeLinear", MS + "DequantizeLinear")
def linear(g: OnnxCase, op: str) -> None:
    shape, dtype = g.shape(1, 3), g.choice("uint8", "int8", "int16")
    axis = g.maybe(g.axis(len(shape)))
    scales = [] if axis is None else [shape[axis]]
    x = g.input(shape, dtype if "Dequantize" in op else "float32")
    g.node(op, x, g.input(scales), g.input(scales, dtype) if g.flag() else None, axis=axis)


@generator(MS + "ExpandDims")
def expand_dims(g: OnnxCase, op: str) -> None:
    shape = g.shape()
    g.node(op, g.input(shape), g.constant(g.axis(len(shape) + 1), "int32"))


@generator(MS + "GatherND")
def gather(g: OnnxCase, op: str) -> None:
    indexed = g.shape(1, 2)
    indices = g.input([*g.shape(0, 2), len(indexed)], g.choice("int32", "int64"), high=1)
    g.node(op, g.input([*indexed, *g.shape(0, 2)]), indices)


@generator(MS + "GridSample")
def grid_sample(g: OnnxCase, op: str) -> None:
    shape = g.dims(4)
    g.node(op, g.input(shape), g.input([shape[0], *g.dims(2), g.size(2, 2)]))


@generator(MS + "MatMulInteger16")
def matmul(g: OnnxCase, op: str) -> None:
    inner = g.dim()
    g.node(op, g.input([*g.shape(0, 2), inner], "int16"), g.input([inner, *g.shape(0, 1)], "int16"))


@generator(MS + "MaxpoolWithMask")
def pool(g: OnnxCase, op: str) -> None:
    shape, kernel = g.dims(4), g.integers(2, 2, 3)
    settings = {"strides": g.integers(2, 1, 3), "pads": g.maybe(g.integers(4, 0, 1))}
    g.node(op, g.input(shape), g.input(shape, "int32"), kernel_shape=kernel, **settings)


@generator(MS + "Pad")
def pad(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 3)
    pads = g.integers(2 * len(shape), -1, 3)
    g.node(op, g.input(shape), g.choice(pads, [pads]), mode=g.choice("constant", "reflect", "edge"))


@generator(MS + "Range")
def ranges(g: OnnxCase, op: str) -> None:
    limit = g.node("Gather", g.node("Shape", g.input([g.dim()])), 0)
    g.node(op, g.integer(-2, 7), limit, g.choice(None, 2, -1))


@generator(MS + "Trilu")
def trilu(g: OnnxCase, op: str) -> None:
    g.node(op, g.input(g.shape(2, 3)), g.maybe(g.integer(-2, 2)))


@generator(MS + "Unique")
def unique(g: OnnxCase, op: str) -> None:
    g.multi(3, op, g.input([g.dim()]))


@generator("Crop")
def crop(g: OnnxCase, op: str) -> None:
    g.opset = 9
    g.node(op, g.input(g.dims(2) + g.dims(2, 3, 8)), border=g.integers(4, 0, 2), scale=g.maybe(g.integers(2, 1, 3)))


@generator("DynamicSlice")
def dynamic_slice(g: OnnxCase, op: str) -> None:
    g.opset = 9
    shape = g.shape(1, 3)
    axes = g.maybe(g.axes(len(shape)))
    g.node(op, g.input(shape), *(g.integers(len(axes or shape), -5, 5) for _ in range(2)), axes)


@generator(MS + "SampleOp", MS + "MurmurHash3")
def same_shape(g: OnnxCase, op: str) -> None:
    hashes = "Hash" in op
    g.node(
        op, g.input(g.shape(), "int32" if hashes else "float32"), positive=g.maybe(g.integer(0, 1)) if hashes else None
    )


@generator(MS + "Tokenizer")
def tokenizer(g: OnnxCase, op: str) -> None:
    words = g.input(g.shape(1, 2), "str", data=lambda shape: np.full(shape, "a b c"))
    g.node(op, words, mark=g.integer(0, 1), mincharnum=1, pad_value="#", separators=[" "])


@generator(MS + "WordConvEmbedding")
def word_conv_embedding(g: OnnxCase, op: str) -> None:
    filters, width, size = g.dim(), g.dim(1, 3), g.dim()
    words = g.input([g.dim(), g.dim(3, 6)], "int32", low=1)
    g.node(op, words, g.input([filters, g.dim(1, 1), width, size]), g.input([filters]), g.input([g.dim(2, 4), size]))


@generator(MS + "AttnLSTM")
def attention_lstm(g: OnnxCase, op: str) -> None:
    steps, batch, features, memory, depth, inner = g.dims(6)
    count, hidden, layer = g.integer(1, 2), g.integer(1, 3), g.maybe(g.dim())
    directions = g.dim(count, count)
    weights = [g.input([directions, 4 * hidden, width]) for width in (features + (layer or depth), hidden)]
    attention = [g.input([directions, *sizes]) for sizes in ([hidden, inner], [depth, inner], [inner])]
    operands = [g.input([steps, batch, features]), *weights, *[None] * 5, *attention, g.input([batch, memory, depth])]
    operands += [None, g.input([directions, depth + hidden, layer])] if layer else []
    g.multi(3, op, *operands, hidden_size=hidden, direction="forward" if count == 1 else "bidirectional")

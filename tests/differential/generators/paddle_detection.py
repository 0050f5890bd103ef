"""Detection and quantization."""

from harness.paddle_case import PaddleCase, paddle
from harness.registry import generator


@generator("roi_align", "roi_pool", "psroi_pool")
def regions(g: PaddleCase, op: str) -> object:
    height, width = g.integers(2, 1, 3)
    x, boxes = g.input([1, 2 * height * width, *g.dims(2)]), g.input([g.dim(), 4])
    counts = paddle.shape(boxes)[:1].astype("int32")
    rest = {"roi_align": [0.5, -1, True], "roi_pool": [0.5], "psroi_pool": [2, 0.5]}[op]
    return g.call(op, x, boxes, counts, height, width, *rest)


@generator("box_coder")
def box_coder(g: PaddleCase, op: str) -> object:
    count, other, axis, encodes = g.dim(), g.dim(), g.integer(0, 1), g.flag()
    targets = g.input([other, 4] if encodes else [count, other, 4] if axis else [other, count, 4])
    code = "encode_center_size" if encodes else "decode_center_size"
    return g.call(op, g.input([count, 4]), g.input([count, 4]), targets, code, False, axis, [])


@generator("prior_box")
def prior_box(g: PaddleCase, op: str) -> object:
    small = [2.0, 3.0][: g.integer(1, 2)]
    large, ratios = [size + 2 for size in small] * g.flag(), [g.choice(1.0, 2.0, 0.5, 3.0) for _ in range(3)]
    features, picture = g.input(g.dims(4)), g.input(g.dims(4, 6, 12))
    return g.call(op, features, picture, small, large, ratios, [0.1] * 4, g.flag(), False, 0.0, 0.0, 0.5, g.flag())


@generator("yolo_box")
def yolo_box(g: PaddleCase, op: str) -> object:
    batch, anchors, classes, aware = g.dim(), g.integer(1, 3), g.integer(1, 3), g.flag()
    x = g.input([batch, anchors * (classes + 5 + aware), *g.dims(2)])
    return g.call(op, x, g.input([batch, 2], "int32"), [10, 13] * anchors, classes, 0.1, 8, True, 1.0, aware, 0.5)


@generator("multiclass_nms3", "matrix_nms")
def suppression(g: PaddleCase, op: str) -> object:
    batch, count = g.dims(2)
    boxes, scores = g.input([batch, count, 4]), g.input([batch, g.dim(), count])
    limits = g.choice(-1, 1, 3), g.choice(-1, 0, 4)
    if op == "matrix_nms":
        return g.call(op, boxes, scores, 0.2, *limits, 0.1, False, 2.0, -1, False)
    return g.call(op, boxes, scores, None, 0.2, *limits, 0.9, False, 1.0, -1)


@generator("fake_channel_wise_quantize_dequantize_abs_max")
def fake_quantize(g: PaddleCase, op: str) -> object:
    return g.call(op, g.input(g.shape(2, 4)), 8, 1, g.integer(0, 1))


@generator("quantize_linear", "dequantize_linear")
def linear(g: PaddleCase, op: str) -> object:
    shape, axis = g.shape(2, 3), g.integer(-1, 1)
    scales = [1 if axis < 0 else shape[axis]]
    return g.call(
        op,
        g.input(shape),
        g.input(scales),
        g.input(scales),
        g.input([1]),
        g.input([1]),
        axis,
        8,
        -128,
        127,
        0,
        True,
        False,
    )[0]


@generator("weight_quantize")
def weight_quantize(g: PaddleCase, op: str) -> object:
    x = g.input([g.integer(1, 3) * 64, g.integer(1, 2) * 32], "float16")
    return g.call(op, x, g.choice("weight_only_int8", "weight_only_int4"), 80, g.choice(-1, 64))

"""Convolutions, pools, resizing and norms. Images are often shorter than the window."""

import math

from harness.case import Dim
from harness.paddle_case import PaddleCase, paddle
from harness.registry import generator


def image(g: PaddleCase, channels: Dim, axes: int, *, last: bool = False, largest: int = 12) -> list[Dim]:
    batch, spatial = g.dim(1, 2), g.dims(axes, 1, largest)
    return [batch, *spatial, channels] if last else [batch, channels, *spatial]


def layout(axes: int, *, last: bool) -> str:
    return {2: ("NCHW", "NHWC"), 3: ("NCDHW", "NDHWC")}[axes][last]


def padding(g: PaddleCase, axes: int) -> tuple[list[int], str]:
    return g.integers(axes * g.integer(1, 2), 0, 2), g.choice("EXPLICIT", "EXPLICIT", "SAME", "VALID")


@generator("conv2d", "depthwise_conv2d", "conv3d")
def conv(g: PaddleCase, op: str) -> object:
    axes, groups, last = 3 if "3d" in op else 2, g.integer(1, 2), g.flag()
    x = g.input(image(g, 2 * groups, axes, last=last))
    w = g.input([g.integer(1, 2) * groups, 2, *g.integers(axes, 1, 4)])
    dilations = g.integers(axes, 1, 2)
    middle = (dilations, groups) if op == "conv2d" else (groups, dilations)
    return g.call(op, x, w, g.integers(axes, 1, 3), *padding(g, axes), *middle, layout(axes, last=last))


@generator("conv2d_transpose", "depthwise_conv2d_transpose", "conv3d_transpose")
def conv_transpose(g: PaddleCase, op: str) -> object:
    axes, groups, last = 3 if "3d" in op else 2, g.integer(1, 2), g.flag()
    x, w = g.input(image(g, 2 * groups, axes, last=last)), g.input([2 * groups, 1, *g.integers(axes, 1, 4)])
    strides, (pads, algorithm) = g.integers(axes, 1, 3), padding(g, axes)
    extra = [g.integer(0, stride - 1) for stride in strides] * g.flag()
    return g.call(op, x, w, strides, pads, extra, [], algorithm, groups, g.integers(axes, 1, 2), layout(2, last=last))


@generator("deformable_conv")
def deformable_conv(g: PaddleCase, op: str) -> object:
    height, width = g.dims(2)
    kernel, groups = g.integers(2, 1, 3), g.integer(1, 2)
    x = g.input([2, 2, height + (kernel[0] - 1), width + (kernel[1] - 1)])
    offsets, mask = (g.input([2, count * groups * math.prod(kernel), height, width]) for count in (2, 1))
    return g.call(op, x, offsets, g.input([2, 2, *kernel]), mask, [1, 1], [0, 0], [1, 1], groups, 1, 1)


@generator("pool2d", "pool3d", "lp_pool2d")
def pool(g: PaddleCase, op: str) -> object:
    axes, last = 3 if "3d" in op else 2, g.flag()
    x, (pads, algorithm) = g.input(image(g, g.dim(), axes, last=last)), padding(g, axes)
    kind, norm = ("lp", [2.0]) if "lp" in op else (g.choice("max", "avg"), [])
    window = g.integers(axes, 1, 5), g.integers(axes, 1, 3), pads, g.flag(), True
    return g.call(op, x, *window, layout(axes, last=last), kind, g.flag(0.1), g.flag(0.1), algorithm, *norm)


@generator("max_pool2d_with_index", "max_pool3d_with_index")
def pool_with_index(g: PaddleCase, op: str) -> object:
    axes = 3 if "3d" in op else 2
    window = g.integers(axes, 2, 5), g.integers(axes, 1, 3), g.integers(axes, 0, 1)
    return g.call(op, g.input(image(g, g.dim(), axes)), *window, g.flag(0.1), g.flag(0.1), g.flag())


@generator("fractional_max_pool2d", "fractional_max_pool3d")
def fractional_pool(g: PaddleCase, op: str) -> object:
    axes = 3 if "3d" in op else 2
    return g.call(op, g.input(image(g, g.dim(), axes)), g.integers(axes, 2, 3), g.integers(axes, 0, 2), 0.3, True)


@generator("unfold")
def unfold(g: PaddleCase, op: str) -> object:
    window = g.integers(2, 1, 4), g.integers(2, 1, 3), g.integers(4, 0, 1), g.integers(2, 1, 2)
    return g.call(op, g.input(image(g, g.dim(), 2)), *window)


@generator("fold")
def fold(g: PaddleCase, op: str) -> object:
    kernel, counts, strides, pad = g.integers(2, 2, 3), g.integers(2, 2, 3), g.integers(2, 1, 2), g.integer(0, 1)
    sizes = [(n - 1) * stride + size - 2 * pad for n, stride, size in zip(counts, strides, kernel, strict=True)]
    columns = g.input([g.dim(), g.integer(1, 3) * math.prod(kernel), math.prod(counts)])
    return g.call(op, columns, sizes, kernel, strides, [pad] * 4, [1, 1])


@generator("linear_interp", "nearest_interp", "bilinear_interp", "bicubic_interp", "trilinear_interp")
def interpolate(g: PaddleCase, op: str) -> object:
    axes, last = {"linear_interp": 1, "trilinear_interp": 3, "nearest_interp": g.integer(2, 3)}.get(op, 2), g.flag()
    x = g.input(image(g, g.dim(1, 2), axes, last=last, largest=[200, 100, 20][axes - 1]))
    scales = [g.choice(2.0, 0.5, 0.7, 1.1, 2.3, 1 / 3, 0.58) for _ in range(axes)]
    source = g.choice("sizes", "list", "scales", "attribute", "attribute")
    sizes = paddle.shape(g.input(g.dims(axes))).astype("int32") if source in ("sizes", "list") else None
    operands = (
        sizes if source == "sizes" else None,
        [sizes[axis : axis + 1] for axis in range(axes)] if sizes is not None and source == "list" else None,
        g.constant(scales) if source == "scales" else None,
    )
    attribute, method = scales * (source == "attribute"), op.removesuffix("_interp")
    return g.call(op, x, *operands, layout(2, last=last), -1, -1, -1, attribute, method, g.flag(), 1)


@generator("batch_norm", "group_norm", "instance_norm", "affine_channel")
def channel_norm(g: PaddleCase, op: str) -> object:
    channels, last = g.dim(1, 3) * 2, op != "instance_norm" and g.flag()
    x, form = g.input(image(g, channels, g.integer(1, 2), last=last)), layout(2, last=last)
    weights = [g.input([channels]) for _ in range(4 if op == "batch_norm" else 2)]
    if op == "batch_norm":
        return g.call(op, x, *weights, True, 0.9, 1e-5, form, True, False)[0]
    rest: dict[str, list[object]] = {"group_norm": [1e-5, 2, form], "instance_norm": [1e-5], "affine_channel": [form]}
    return g.call(op, x, *weights, *rest[op])


@generator("layer_norm")
def layer_norm(g: PaddleCase, op: str) -> object:
    outer, height, width = g.shape(1, 2), g.dim(), g.dim()
    return g.call(op, g.input([*outer, height, width]), g.input([height * width]), None, 1e-5, len(outer))


@generator("pixel_shuffle", "pixel_unshuffle", "channel_shuffle")
def shuffle(g: PaddleCase, op: str) -> object:
    block = g.integer(1, 3)
    # Paddle cannot build these ops on a dynamic size that they divide.
    channels = [g.dim() if op == "pixel_unshuffle" else g.integer(1, 2) * block * block]
    spatial = [g.integer(1, 2) * block if op == "pixel_unshuffle" else g.dim() for _ in range(2)]
    last = g.flag()
    x = g.input([g.dim(), *(spatial + channels if last else channels + spatial)])
    return g.call(op, x, block, layout(2, last=last))


@generator("grid_sample")
def grid_sample(g: PaddleCase, op: str) -> object:
    axes, batch = g.integer(2, 3), g.dim()
    x, grid = g.input([batch, *g.dims(axes + 1)]), g.input([batch, *g.dims(axes), g.size(axes, axes)])
    return g.call(op, x, grid, "bilinear", "zeros", g.flag())

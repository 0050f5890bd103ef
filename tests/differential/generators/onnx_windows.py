"""Convolutions, pools, resizing, norms and vision. Images are often shorter than the window."""

import math
from typing import Any

import numpy as np

from harness.case import Dim
from harness.onnx_case import OnnxCase
from harness.registry import generator

MS = "com.microsoft."


def window(g: OnnxCase, kernel: list[int], *, automatic: bool = True, dilated: bool = True) -> dict[str, Any]:
    axes = len(kernel)
    mode = g.choice(None, None, None, "VALID", "SAME_UPPER", "SAME_LOWER") if automatic else None
    return {
        "strides": g.maybe(g.integers(axes, 1, 3)),
        "dilations": g.maybe(g.integers(axes, 1, 2)) if dilated else None,
        "pads": None if mode else g.maybe([g.integer(0, size - 1) for size in kernel * 2]),
        "auto_pad": mode,
    }


def image(g: OnnxCase, channels: Dim, axes: int, *, last: bool = False) -> list[Dim]:
    batch, spatial = g.dim(1, 2), g.dims(axes, 1, 12)
    return [batch, *spatial, channels] if last else [batch, channels, *spatial]


@generator("Conv", "ConvInteger", "QLinearConv", MS + "QLinearConv", MS + "FusedConv")
def conv(g: OnnxCase, op: str) -> None:
    kernel, groups, depth, width = g.integers(g.integer(1, 3), 1, 4), g.integer(1, 2), g.dim(1, 3), g.dim(1, 3)
    settings = window(g, kernel) | {"group": groups, "kernel_shape": g.maybe(kernel)}
    if "SAME" in str(settings["auto_pad"]):
        settings["dilations"] = None
    last, filters = op == MS + "QLinearConv" and g.flag(), width * groups
    dtype = "float32" if op in ("Conv", MS + "FusedConv") else "uint8"
    x, w = g.input(image(g, depth * groups, len(kernel), last=last), dtype), g.input([filters, depth, *kernel], dtype)
    if dtype == "float32":
        g.node(op, x, w, g.input([filters]) if g.flag() else None, **settings)
    elif op == "ConvInteger":
        g.node(op, x, w, **settings)
    else:
        zero, bias = np.uint8(0), g.input([filters], "int32") if g.flag() else None
        g.node(op, x, 1.0, zero, w, g.input([filters]), zero, 1.0, zero, bias, channels_last=last or None, **settings)


@generator("ConvTranspose")
def conv_transpose(g: OnnxCase, op: str) -> None:
    kernel, groups, depth, width = g.integers(g.integer(1, 3), 1, 4), g.integer(1, 2), g.dim(1, 2), g.dim(1, 2)
    settings = window(g, kernel)
    if settings["strides"] and g.flag():
        settings["output_padding"] = [g.integer(0, stride - 1) for stride in settings["strides"]]
    if g.flag(0.25):
        settings["output_shape"] = g.integers(len(kernel), 3, 9)
    x, w = g.input(image(g, depth * groups, len(kernel))), g.input([depth * groups, width, *kernel])
    g.node(op, x, w, g.input([width * groups]) if g.flag() else None, group=groups, **settings)


@generator("DeformConv")
def deform_conv(g: OnnxCase, op: str) -> None:
    batch, height, width, filters = g.dims(4)
    kernel, groups, stride = g.integers(2, 1, 3), g.integer(1, 2), g.integer(1, 2)
    x = g.input([batch, 2, (height - 1) * stride + kernel[0], width + (kernel[1] - 1)])
    positions = groups * math.prod(kernel)
    w, offsets = g.input([filters, 2, *kernel]), g.input([batch, 2 * positions, height, width])
    mask = g.input([batch, positions, height, width]) if g.flag() else None
    g.node(op, x, w, offsets, g.input([filters]), mask, offset_group=groups, strides=[stride, 1])


@generator(MS + "CausalConvWithState")
def causal_conv(g: OnnxCase, op: str) -> None:
    batch, channels, length, reach = g.dims(4)
    dilation, last = g.integer(1, 2), g.flag()
    x = g.input([batch, length, channels] if last else [batch, channels, length])
    state = [batch, reach * dilation, channels] if last else [batch, channels, reach * dilation]
    operands = x, g.input([channels, 1, reach + 1]), g.input([channels]), g.input(state) if g.flag() else None
    g.multi(2, op, *operands, dilation=dilation, channels_last=last)


@generator("MaxPool", "AveragePool", "LpPool", MS + "NhwcMaxPool", MS + "QLinearAveragePool")
def pool(g: OnnxCase, op: str) -> None:
    g.opset = 22
    kernel = g.integers(g.integer(1, 3), 1, 5)
    averages_bytes = op == MS + "QLinearAveragePool"
    settings = window(g, kernel, dilated=not averages_bytes) | {"kernel_shape": kernel, "ceil_mode": g.flag()}
    x = g.input(image(g, g.dim(), len(kernel), last="Nhwc" in op), "uint8" if op.startswith(MS) else "float32")
    quantizers = [1.0, np.uint8(0)] * 2 if averages_bytes else []
    g.multi(2 if op == "MaxPool" else 1, op, x, *quantizers, **settings)


@generator("GlobalAveragePool", "GlobalMaxPool", "GlobalLpPool", "LpNormalization", "MeanVarianceNormalization")
def whole_image(g: OnnxCase, op: str) -> None:
    g.node(op, g.input(g.shape(4, 5)))


@generator("MaxUnpool")
def max_unpool(g: OnnxCase, op: str) -> None:
    kernel = g.integers(g.integer(1, 3), 1, 3)
    shape = image(g, g.dim(), len(kernel))
    target = g.node("Shape", g.input([*shape[:2], *(size * 3 for size in shape[2:])])) if g.flag() else None
    settings = window(g, kernel, automatic=False, dilated=False)
    g.node(op, g.input(shape), g.input(shape, "int64", high=1), target, kernel_shape=kernel, **settings)


@generator("Col2Im")
def col2im(g: OnnxCase, op: str) -> None:
    axes = g.integer(1, 3)
    kernel, counts, strides, pad = (
        g.integers(axes, 2, 3),
        g.integers(axes, 2, 3),
        g.integers(axes, 1, 2),
        g.integer(0, 1),
    )
    sizes = [(n - 1) * stride + size - pad for n, stride, size in zip(counts, strides, kernel, strict=True)]
    columns = g.input([g.dim(), g.dim() * math.prod(kernel), g.size(1, 1) * math.prod(counts)])
    g.node(op, columns, sizes, kernel, strides=strides, pads=[pad] * axes + [0] * axes)


@generator("Resize", "Upsample")
def resize(g: OnnxCase, op: str) -> None:
    g.opset = 9 if op == "Upsample" else g.choice(10, 13, 19, 19, 19)
    x, mode = g.input([*g.dims(2, 1, 2), *g.dims(2, 1, 60)]), g.choice("nearest", "linear")
    scales = [g.choice(1.0, 2.0, 1.1, 2.3, *([] if op == "Upsample" else [0.5, 0.7, 1 / 3])) for _ in range(2)]
    if g.opset < 11:
        g.node(op, x, [1.0, 1.0, *scales], mode=mode)
    elif g.opset < 18:
        g.node(op, x, None, None, g.node("Shape", g.input(g.dims(4, 1, 2))), mode=mode)
    elif g.flag():
        g.node(op, x, None, scales, axes=[-1, 2], mode=mode)
    else:
        policy = g.choice("stretch", "not_larger", "not_smaller")
        g.node(op, x, None, None, g.integers(2, 1, 15), axes=[2, 3], keep_aspect_ratio_policy=policy, mode=mode)


@generator("BatchNormalization", "InstanceNormalization", "GroupNormalization")
def channel_norm(g: OnnxCase, op: str) -> None:
    channels = g.dim(1, 3) * 2
    x = g.input(image(g, channels, g.integer(1, 2)))
    weights = [g.input([channels]) for _ in range(4 if op == "BatchNormalization" else 2)]
    if op == "BatchNormalization" and g.flag():
        g.multi(3, op, x, *weights, training_mode=1)
    else:
        g.node(op, x, *weights, num_groups=2 if op == "GroupNormalization" else None)


@generator("LayerNormalization", "RMSNormalization", "SimplifiedLayerNormalization")
def layer_norm(g: OnnxCase, op: str) -> None:
    g.opset, shape = 23, g.shape(1, 4)
    count = {"LayerNormalization": 3, "RMSNormalization": 1}.get(op, 2)
    dtype = g.choice("float32", "float16")
    g.multi(count, op, g.input(shape, dtype), g.input(g.broadcasts_to(shape), dtype), axis=g.axis(len(shape)))


@generator(MS + "SkipLayerNormalization", MS + "SkipSimplifiedLayerNormalization")
def skip_norm(g: OnnxCase, op: str) -> None:
    shape = g.shape(2, 3)
    g.multi(4, op, g.input(shape), g.input(g.choice(shape, shape[-2:])), g.input(shape[-1:]), g.input(shape[-1:]))


@generator("DepthToSpace", "SpaceToDepth", "LRN")
def blocks(g: OnnxCase, op: str) -> None:
    block = g.integer(1, 3)
    x = g.input([g.dim(), g.dim() * (block * block), g.dim() * block, g.dim() * block])
    g.node(op, x, **({"size": 3} if op == "LRN" else {"blocksize": block}))


@generator("AffineGrid", "GridSample")
def grid(g: OnnxCase, op: str) -> None:
    axes = g.integer(2, 3)
    shape = g.dims(axes + 2)
    if op == "GridSample":
        g.node(op, g.input(shape), g.input([shape[0], *g.dims(axes), g.size(axes, axes)]))
    else:
        g.node(op, g.input([shape[0], g.size(axes, axes), axes + 1]), g.node("Shape", g.input(shape)))


@generator("RoiAlign", "MaxRoiPool", MS + "CropAndResize")
def regions(g: OnnxCase, op: str) -> None:
    x, count, (height, width) = g.input(g.dims(4)), g.dim(), g.integers(2, 1, 3)
    if op == "MaxRoiPool":
        g.node(op, x, g.input([count, g.size(5, 5)]), pooled_shape=[height, width])
        return
    boxes, batches = g.input([count, g.size(4, 4)]), g.input([count], "int64" if op == "RoiAlign" else "int32", high=1)
    if op == "RoiAlign":
        g.node(op, x, boxes, batches, output_height=height, output_width=width)
    else:
        g.node(op, x, boxes, batches, g.constant([height, width], "int32"))


@generator("NonMaxSuppression")
def non_max_suppression(g: OnnxCase, op: str) -> None:
    batch, count = g.dims(2)
    g.node(op, g.input([batch, count, 4]), g.input([batch, g.dim(), count]), g.maybe([g.integer(-1, 4)]))

"""The ops that ONNX Runtime's optimiser writes for channels in blocks. These channels suit blocks of 8 and of 16."""

import numpy as np

from harness.onnx_case import OnnxCase
from harness.registry import generator

NCHWC = "com.microsoft.nchwc."


@generator(NCHWC + "Conv", NCHWC + "ReorderInput", NCHWC + "ReorderOutput")
def conv(g: OnnxCase, op: str) -> None:
    channels, spatial, kernel, last = g.choice(12, 16, 28), g.dims(2, 3, 9), g.integers(2, 1, 3), g.flag()
    x = g.input([g.dim(), *spatial, channels] if last else [g.dim(), channels, *spatial])
    blocked = g.node(NCHWC + "ReorderInput", x, channels_last=last)
    weight = np.ones([16, -(-channels // 16) * 16, *kernel], "float32")
    y = g.node(NCHWC + "Conv", blocked, weight, strides=g.integers(2, 1, 2), pads=g.integers(4, 0, 1))
    g.node(NCHWC + "ReorderOutput", y, channels=g.integer(9, 16), channels_last=g.flag())


@generator(*(NCHWC + op for op in ("MaxPool", "AveragePool", "GlobalMaxPool", "GlobalAveragePool", "Upsample")))
def pool(g: OnnxCase, op: str) -> None:
    x = g.input([g.dim(), 16, *g.dims(2, 2, 9)])
    if "Upsample" in op:
        g.node(op, x, scales=[1, 1, *g.integers(2, 1, 3)])
    elif "Global" in op:
        g.node(op, x)
    else:
        window = {"kernel_shape": g.integers(2, 2, 3), "strides": g.integers(2, 1, 3), "pads": g.integers(4, 0, 1)}
        g.node(op, x, ceil_mode=g.flag(), **window)

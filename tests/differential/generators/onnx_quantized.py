"""What ONNX Runtime's quantizers emit, other than convolutions and pools."""

import numpy as np

from harness.case import Dim
from harness.onnx_case import OnnxCase
from harness.registry import generator

MS = "com.microsoft."
UNIT = 1.0, np.uint8(0)  # a scale and a zero point


@generator("QuantizeLinear", "DequantizeLinear")
def linear(g: OnnxCase, op: str) -> None:
    shape, dtype, block = g.shape(1, 3), g.choice("uint8", "int8"), g.choice(0, 0, 2, 3)
    axis = g.axis(len(shape))
    scales: list[Dim] = g.choice([], [1], [shape[axis]])
    if block:
        shape[axis] += block
        scales = list(shape)
        scales[axis] = (shape[axis] + (block - 1)) // block
    x = g.input(shape, "float32" if op == "QuantizeLinear" else dtype)
    g.node(op, x, g.input(scales), g.input(scales, dtype) if g.flag() else None, axis=axis, block_size=block)


@generator("DynamicQuantizeLinear")
def dynamic(g: OnnxCase, op: str) -> None:
    g.multi(3, op, g.input(g.shape()))


@generator("MatMulInteger", "QLinearMatMul", MS + "MatMulIntegerToFloat", MS + "DynamicQuantizeMatMul")
def matmul(g: OnnxCase, op: str) -> None:
    inner, columns = g.dims(2)
    a = g.input([*g.shape(0, 3), inner], "float32" if "Dynamic" in op else "uint8")
    b = g.input([inner, columns], "uint8")
    each: list[Dim] = g.choice([], [columns])
    if op == "MatMulInteger":
        g.node(op, a, b, None, g.input(each, "uint8"))
    elif op == "QLinearMatMul":
        g.node(op, a, *UNIT, b, g.input(each), g.input(each, "uint8"), *UNIT)
    elif "Dynamic" in op:
        g.node(op, a, b, g.input(each), g.input(each, "uint8"), g.input([columns]))
    else:
        g.node(op, a, b, 1.0, g.input(each), None, g.input(each, "uint8"), g.input([columns]))


@generator(MS + "MatMulNBits", MS + "MatMulBnb4")
def packed_matmul(g: OnnxCase, op: str) -> None:
    blocks, columns = g.integer(1, 3), g.integer(1, 5)
    weight = np.zeros((columns, blocks, 8) if "NBits" in op else columns * blocks * 8, np.uint8)
    a = g.input([*g.shape(0, 2), g.size(blocks, blocks) * 16])
    extra = {"bits": 4} if "NBits" in op else {"quant_type": 1}
    g.node(op, a, weight, np.ones(columns * blocks, np.float32), K=16 * blocks, N=columns, block_size=16, **extra)


@generator(MS + "GatherBlockQuantized")
def gather(g: OnnxCase, op: str) -> None:
    bits = g.choice(4, 8)
    data, scales = np.zeros((3, 4 * bits), np.uint8), np.ones((3, 2), np.float32)
    g.node(op, data, g.input(g.shape(0, 2), "int64"), scales, bits=bits, block_size=16)


@generator(MS + "QGemm")
def qgemm(g: OnnxCase, op: str) -> None:
    rows, inner, columns = g.dims(3)
    flip_a, flip_b = g.flag(), g.flag()
    a = g.input([inner, rows] if flip_a else [rows, inner], "uint8")
    b = g.input([columns, inner] if flip_b else [inner, columns], "uint8")
    c = g.input(g.broadcasts_to([rows, columns]), "int32")
    g.node(op, a, *UNIT, b, *UNIT, c, *(UNIT if g.flag() else ()), transA=flip_a, transB=flip_b)


@generator(MS + "QLinearAdd", MS + "QLinearMul", MS + "QLinearWhere")
def broadcasting(g: OnnxCase, op: str) -> None:
    shape = g.shape()
    condition = [g.input(g.broadcasts_to(shape), "bool")] if "Where" in op else []
    a, b = (g.input(g.broadcasts_to(shape), "uint8") for _ in range(2))
    g.node(op, *condition, a, *UNIT, b, *UNIT, *UNIT)


@generator(MS + "QLinearSigmoid", MS + "QLinearLeakyRelu", MS + "QLinearSoftmax", MS + "QLinearGlobalAveragePool")
def unary(g: OnnxCase, op: str) -> None:
    last = g.flag() if "Pool" in op else None
    g.node(op, g.input(g.shape(3, 4), "uint8"), *UNIT, *UNIT, opset=13 if "Softmax" in op else None, channels_last=last)


@generator(MS + "QLinearConcat")
def concat(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 3)
    axis = g.axis(len(shape))
    operands: list[object] = []
    for _ in range(g.integer(1, 3)):
        shape[axis] = g.dim()
        operands += [g.input(shape, "uint8"), *UNIT]
    g.node(op, *UNIT, *operands, axis=axis)

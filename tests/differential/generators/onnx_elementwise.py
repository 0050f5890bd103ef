"""Element-by-element ops, reductions and creation."""

import numpy as np

from harness.onnx_case import OnnxCase, dtype_number
from harness.registry import generator

ACTIVATIONS = """Abs Acos Acosh Asin Asinh Atan Atanh Bernoulli Ceil Celu Cos Cosh Elu Erf Exp Floor Gelu HardSigmoid
HardSwish Identity IsInf IsNaN LeakyRelu Log Mish Neg RandomNormalLike RandomUniformLike Reciprocal Relu Round Selu
Shrink Sigmoid Sign Sin Sinh Size Softplus Softsign Sqrt Tan Tanh ThresholdedRelu com.microsoft.Gelu
com.microsoft.QuickGelu com.microsoft.ScaledSiLU"""
OPERANDS = {
    "float32": "Add Sub Mul Div Pow PRelu Min Max Sum Mean Equal Less LessOrEqual Greater GreaterOrEqual",
    "bool": "And Or Xor",
    "uint32": "BitwiseAnd BitwiseOr BitwiseXor Mod BitShift",
}
DTYPE_OF = {op: dtype for dtype, ops in OPERANDS.items() for op in ops.split()}
REDUCTIONS = ["Sum", "Prod", "Min", "Max", "Mean", "L1", "L2", "LogSum", "LogSumExp", "SumSquare"]


@generator(*ACTIVATIONS.split())
def activation(g: OnnxCase, op: str) -> None:
    g.node(op, g.input(g.dims(g.integer(0, 3), 0, 4)))


@generator(*DTYPE_OF)
def binary(g: OnnxCase, op: str) -> None:
    shape = g.dims(g.integer(0, 3), 0, 4)
    count = g.integer(1, 3) if op in ("Min", "Max", "Sum", "Mean") else 2
    operands = [g.input(g.broadcasts_to(shape), DTYPE_OF[op], low=1, high=2) for _ in range(count)]
    g.node(op, *operands, direction="LEFT" if op == "BitShift" else None)


@generator("Where")
def where(g: OnnxCase, op: str) -> None:
    shape = g.shape(0, 3)
    g.node(op, *(g.input(g.broadcasts_to(shape), dtype) for dtype in ("bool", "float32", "float32")))


@generator("Cast", "CastLike", "BitCast")
def cast(g: OnnxCase, op: str) -> None:
    g.opset = 26 if op == "BitCast" else 21
    x, dtype = g.input(g.shape(0, 2)), g.choice("int32", "uint32", "float32")
    if op == "CastLike":
        g.node(op, x, g.input(g.shape(0, 2), dtype))
    else:
        g.node(op, x, to=dtype_number(dtype))


@generator("Softmax", "LogSoftmax", "Hardmax")
def softmax(g: OnnxCase, op: str) -> None:
    g.opset = g.choice(9, 11, 13)
    shape = g.shape(2, 4)
    g.node(op, g.input(shape), axis=g.maybe(g.axis(len(shape))))


@generator("Dropout")
def dropout(g: OnnxCase, op: str) -> None:
    g.opset = g.choice(7, 10, 13)
    g.multi(g.integer(1, 2), op, g.input(g.shape(0, 3)), g.maybe(0.5) if g.opset >= 12 else None)


@generator("Trilu", "EyeLike", "Multinomial")
def matrix(g: OnnxCase, op: str) -> None:
    g.node(op, g.input(g.dims(2, 0, 4)))


@generator("com.microsoft.BiasGelu", "com.microsoft.FastGelu")
def bias_gelu(g: OnnxCase, op: str) -> None:
    shape = g.shape(1, 3)
    g.node(op, g.input(shape), g.input(shape[-1:]))


@generator("com.microsoft.GatedAdd")
def gated_add(g: OnnxCase, op: str) -> None:
    shape, width = g.shape(1, 3), g.maybe(g.dim())
    gate = g.input([*shape[:-1], width or 1])
    g.node(op, g.input(shape), g.input(shape), gate, g.input([width, 1]) if width else None)


@generator(*(f"Reduce{kind}" for kind in REDUCTIONS))
def reduce(g: OnnxCase, op: str) -> None:
    g.opset = g.choice(11, 13, 18)
    shape = g.dims(g.integer(0, 4), 0, 4)
    axes = g.maybe(g.axes(len(shape), 0))
    if g.opset >= (13 if op == "ReduceSum" else 18):
        g.node(op, g.input(shape), axes, keepdims=g.choice(None, 0, 1), noop_with_empty_axes=g.choice(None, 0, 1))
    else:
        g.node(op, g.input(shape), axes=axes or None, keepdims=g.choice(None, 0, 1))


@generator("ArgMax", "ArgMin")
def arg_extreme(g: OnnxCase, op: str) -> None:
    shape = g.dims(g.integer(1, 3), 0, 4)
    g.node(op, g.input(shape), axis=g.maybe(g.axis(len(shape))), keepdims=g.choice(None, 0, 1))


@generator("CumSum", "CumProd")
def running_total(g: OnnxCase, op: str) -> None:
    g.opset = 26
    sizes = g.node("Shape", g.input(g.shape(1, 3)))
    g.node("ConstantOfShape", g.node(op, sizes, g.axis(1), exclusive=g.maybe(1), reverse=g.maybe(1)))


@generator("Shape", "ConstantOfShape")
def fill(g: OnnxCase, _op: str) -> None:
    sizes = g.node("Shape", g.input(g.shape(0, 4)), start=g.maybe(g.integer(-5, 5)), end=g.maybe(g.integer(-5, 5)))
    g.node("ConstantOfShape", sizes, value=g.maybe(np.ones(1, g.choice("int64", "bool", "float16"))))


@generator("HannWindow", "HammingWindow", "BlackmanWindow")
def window(g: OnnxCase, op: str) -> None:
    g.node(op, g.node("Size", g.input(g.shape(1, 2))), output_datatype=g.maybe(dtype_number("float64")))


@generator("RandomNormal", "RandomUniform")
def random(g: OnnxCase, op: str) -> None:
    g.node(op, shape=g.integers(g.integer(1, 3), 1, 4), dtype=g.maybe(dtype_number("float64")))

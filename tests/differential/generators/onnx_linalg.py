"""Products, recurrent layers, losses and Fourier transforms."""

import numpy as np

from harness.case import Dim
from harness.onnx_case import OnnxCase
from harness.registry import generator


def matrix(rows: Dim, columns: Dim, transposed: bool) -> list[Dim]:
    return [columns, rows] if transposed else [rows, columns]


@generator("MatMul")
def matmul(g: OnnxCase, op: str) -> None:
    batch, inner = g.shape(0, 2), g.dim(0, 4)
    a = [*g.broadcasts_to(batch), g.dim(), inner] if g.flag(0.8) else [inner]
    b = [*g.broadcasts_to(batch), inner, g.dim()] if g.flag(0.8) else [inner]
    g.node(op, g.input(a), g.input(b))


@generator("Gemm", "com.microsoft.FusedGemm")
def gemm(g: OnnxCase, op: str) -> None:
    rows, inner, columns = g.dims(3)
    trans_a, trans_b = g.flag(), g.flag()
    a, b = g.input(matrix(rows, inner, trans_a)), g.input(matrix(inner, columns, trans_b))
    c = g.input(g.broadcasts_to([rows, columns])) if g.flag() else None
    g.node(op, a, b, c, transA=trans_a, transB=trans_b, activation=None if op == "Gemm" else "Relu")


@generator("com.microsoft.FusedMatMul", "com.microsoft.TransposeMatMul")
def fused_matmul(g: OnnxCase, op: str) -> None:
    batch, (rows, inner, columns) = g.shape(1, 2), g.dims(3)
    operands = []
    attributes: dict[str, bool | None] = {}
    for side, sizes in (("A", (rows, inner)), ("B", (inner, columns))):
        transposed, batch_inside = g.flag(), op.endswith("FusedMatMul") and g.flag()
        first, last = matrix(*sizes, transposed)
        operands.append(g.input([first, *batch, last] if batch_inside else [*batch, first, last]))
        attributes |= {f"trans{side}": transposed, f"transBatch{side}": batch_inside or None}
    g.node(op, *operands, **attributes)


@generator("Einsum")
def einsum(g: OnnxCase, op: str) -> None:
    batch = g.shape(0, 2)
    sizes = {label: [g.dim()] for label in "abcd"} | {"...": batch}
    terms = [g.random.choices("abcd", k=g.integer(1, 3)) for _ in range(g.integer(1, 3))]
    result = [label for label in "dbca" if any(label in term for term in terms) and g.flag()]
    for term in [*terms, result] if batch else []:
        term.insert(g.integer(0, len(term)), "...")
    equation = ",".join("".join(term) for term in terms) + g.choice("", "->" + "".join(result))
    g.node(op, *(g.input([dim for label in term for dim in sizes[label]]) for term in terms), equation=equation)


@generator("Det", "com.microsoft.Inverse")
def square(g: OnnxCase, op: str) -> None:
    side = g.dim()
    g.node(op, g.input([*g.shape(0, 2), side, side]))


@generator("com.microsoft.CDist")
def cdist(g: OnnxCase, op: str) -> None:
    features = g.dim()
    g.node(op, g.input([g.dim(), features]), g.input([g.dim(), features]), metric="euclidean")


@generator("RNN", "GRU", "LSTM", "com.microsoft.DynamicQuantizeLSTM")
def recurrent(g: OnnxCase, op: str) -> None:
    gates, quantized = {"RNN": 1, "GRU": 3}.get(op, 4), "Quantize" in op
    steps, batch, features = g.dims(3)
    direction, size = g.choice("forward", "reverse", "bidirectional"), g.integer(1, 3)
    count = 2 if direction == "bidirectional" else 1
    directions, hidden = g.dim(count, count), g.dim(size, size)
    state = [directions, batch, hidden]
    weights = [[directions, *matrix(gates * hidden, width, quantized)] for width in (features, hidden)]
    operands = [
        g.input([steps, batch, features]),
        *(g.input(shape, "uint8" if quantized else "float32") for shape in weights),
        g.input([directions, 2 * gates * hidden]) if g.flag() else None,
        g.input([batch], "int32", low=1, high=2) if g.flag() else None,
        g.input(state) if g.flag() else None,
    ]
    if gates == 4:
        operands += [g.input(shape) if g.flag() else None for shape in (state, [directions, 3 * hidden])]
    scales = [np.ones(count, "float32"), np.zeros(count, "uint8")] * 2 if quantized else []
    g.multi(3 if gates == 4 else 2, op, *operands, *scales, direction=direction, hidden_size=size)


@generator("NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss")
def loss(g: OnnxCase, op: str) -> None:
    batch, classes, *rest = g.shape(2, 4)
    scores, target = g.input([batch, classes, *rest]), g.input([batch, *rest], "int64", high=1)
    weight = g.input([classes]) if g.flag() else None
    count = g.integer(1, 2) if op == "SoftmaxCrossEntropyLoss" else 1
    g.multi(count, op, scores, target, weight, reduction=g.choice("none", "sum", "mean"), ignore_index=g.maybe(1))


@generator("DFT")
def dft(g: OnnxCase, op: str) -> None:
    g.opset = g.choice(17, 20)
    signal = g.shape(2, 3)
    x, length = g.input([*signal, g.dim(1, 2)]), g.maybe(g.integer(1, 9))
    axis = g.choice(None, 0, 1, -2)
    given, stated = (axis, None) if g.opset >= 20 else (None, axis)
    g.node(op, x, length, given, axis=stated, onesided=g.flag(), inverse=g.flag())


@generator("STFT")
def stft(g: OnnxCase, op: str) -> None:
    length = g.integer(1, 8)
    signal = g.input([g.dim(), g.dim(6, 20), *g.dims(g.integer(0, 1), 1, 2)])
    window = g.input([g.dim(length, length)]) if g.flag() else None
    g.node(op, signal, g.integer(1, 3), window, g.maybe(length) if window else length, onesided=g.maybe(g.flag()))


@generator("MelWeightMatrix")
def mel_weight_matrix(g: OnnxCase, op: str) -> None:
    g.node(op, g.integer(1, 8), g.integer(8, 33), 8000, 0.0, 3000.0, output_datatype=g.choice(None, 1, 11))

"""Recurrent layers and losses. Sizes are fixed where Paddle cannot build an op with a dynamic one."""

from typing import Any

from harness.case import Dim
from harness.paddle_case import PaddleCase
from harness.registry import generator


def ones(g: PaddleCase, shape: list[Dim], dtype: str) -> Any:
    return g.input(shape, dtype, low=1, high=2)


@generator("rnn")
def rnn(g: PaddleCase, op: str) -> object:
    mode, gates = g.choice(("LSTM", 4), ("GRU", 3), ("RNN_TANH", 1))
    layers, directions = g.integers(2, 1, 2)
    features, hidden = g.integers(2, 1, 4)
    steps, batch = g.dims(2)
    x = g.input([steps, batch, g.dim(features, features)])
    state = [g.dim(layers * directions, layers * directions), batch, g.dim(hidden, hidden)]
    states = [g.input(state) for _ in range(2 if mode == "LSTM" else 1)]
    widths = [features if cell < directions else directions * hidden for cell in range(layers * directions)]
    weights = [g.input([gates * hidden, size]) for width in widths for size in (width, hidden)]
    biases = [g.input([gates * hidden]) for _ in weights]
    lengths = ones(g, [batch], "int32") if g.flag() else None
    settings = (0.0, directions == 2, features, hidden, layers, mode, 0, True)
    result, _, final_states = g.call(op, x, states, weights + biases, lengths, g.input([1], "uint8"), *settings)[:3]
    return result, final_states


@generator("gru_unit")
def gru_unit(g: PaddleCase, op: str) -> object:
    batch, frame = g.dim(), g.integer(1, 4)
    bias = g.input([1, 3 * frame]) if g.flag() else None
    return g.call(
        op, g.input([batch, 3 * frame]), g.input([batch, frame]), g.input([frame, 3 * frame]), bias, 2, 1, False
    )


@generator("bce_loss", "huber_loss", "kldiv_loss", "hinge_loss", "log_loss", "sigmoid_cross_entropy_with_logits")
def pointwise(g: PaddleCase, op: str) -> object:
    shape = [g.dim(), 1] if op in ("hinge_loss", "log_loss") else g.shape(0, 3)
    x, label = g.input(shape), g.input(shape)
    if op == "sigmoid_cross_entropy_with_logits":
        return g.call(op, x, label, g.input(shape) if g.flag() else None, False, -100)
    attributes: dict[str, list[object]] = {
        "huber_loss": [1.0],
        "log_loss": [0.1],
        "kldiv_loss": [g.choice("none", "mean", "batchmean", "sum"), False],
    }
    return g.call(op, x, label, *attributes.get(op, []))


@generator("identity_loss")
def identity_loss(g: PaddleCase, op: str) -> object:
    return g.call(op, g.input(g.shape()), g.integer(0, 2))


@generator("nll_loss")
def nll_loss(g: PaddleCase, op: str) -> object:
    batch, classes, *image = g.dims(g.choice(2, 4))
    x, label = g.input([batch, classes, *image]), g.input([batch, *image], "int64", high=1)
    return g.call(op, x, label, g.input([classes]) if g.flag() else None, -100, g.choice("none", "mean", "sum"))


@generator("cross_entropy_with_softmax")
def cross_entropy(g: PaddleCase, op: str) -> object:
    shape, soft = g.shape(1, 4), g.flag()
    axis = g.axis(len(shape))
    hard = shape.copy()
    hard[axis] = g.dim(1, 1)
    label = g.input(shape) if soft else g.input(hard, "int64", high=1)
    return g.call(op, g.input(shape), label, soft, g.flag(), True, -100, axis)


@generator("hsigmoid_loss")
def hsigmoid_loss(g: PaddleCase, op: str) -> object:
    batch, features, classes = g.dim(), g.integer(1, 4), g.integer(2, 17)
    x, label, weight = g.input([batch, features]), g.input([batch, 1], "int64"), g.input([classes - 1, features])
    return g.call(op, x, label, weight, None, None, None, classes, False)[:2]


@generator("warpctc")
def warpctc(g: PaddleCase, op: str) -> object:
    batch = g.integer(1, 3)
    logits, label = g.input([g.dim(), batch, g.integer(3, 6)]), ones(g, [batch, g.dim()], "int32")
    return g.call(op, logits, label, ones(g, [batch], "int64"), ones(g, [batch], "int64"), g.choice(0, 2), False)


@generator("warprnnt")
def warprnnt(g: PaddleCase, op: str) -> object:
    batch = g.integer(1, 3)
    logits = g.input([batch, g.dim(), 2, g.integer(3, 6)], g.choice("float32", "float64"))
    label, lengths = ones(g, [batch, 1], "int32"), ones(g, [batch], "int32")
    return g.call(op, logits, label, lengths, lengths, g.choice(0, 2), 0.0)


@generator("yolo_loss")
def yolo_loss(g: PaddleCase, op: str) -> object:
    batch, side, boxes = g.integer(1, 2), g.dim(), g.dim()
    mask, classes = g.choice([0], [0, 1]), g.integer(1, 3)
    channels = len(mask) * (5 + classes)
    x, box = g.input([batch, channels, side, side]), g.input([batch, boxes, 4])
    label, score = g.input([batch, boxes], "int32", high=1), g.input([batch, boxes]) if g.flag() else None
    return g.call(op, x, box, label, score, [10, 13, 16, 30], mask, classes, 0.7, 8, True, 1.0)

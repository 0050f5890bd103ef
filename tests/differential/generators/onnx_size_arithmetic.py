"""Random arithmetic on sizes. Each result becomes the size of an empty tensor, so that it is compared at no cost."""

import numpy as np

from harness.onnx_case import OnnxCase, dtype_number
from harness.registry import generator

DTYPES = ["int64", "int64", "int32", "float32", "float32", "float32", "float64", "float16"]
WHOLE = [-7, -2, -1, 1, 2, 2, 3, 4, 7, 8, 32]
FRACTIONS = [0.5, 0.25, 1.5, -0.5, 0.75, 0.7, 0.1, 1 / 3, 2.5]
OFFSET = 1 << 40  # lets a negative result be a size


class Arithmetic:
    """Draws vectors of one element from the sizes of an empty input."""

    def __init__(self, g: OnnxCase, *, large: bool = False) -> None:
        self.g = g
        first = g.large_size() if large else g.size(1, g.choice(9, 60, 3000))
        self.input = g.input([0, first, g.size(1, g.choice(12, 2000) if large else 12)], "uint8")
        self.sizes = g.node("Shape", self.input)

    def cast(self, value: str, dtype: str) -> str:
        return self.g.node("Cast", value, to=dtype_number(dtype))

    def observe(self, value: str) -> None:
        size = self.g.node("Add", self.cast(value, "int64"), [OFFSET])
        self.g.node("ConstantOfShape", self.g.node("Concat", [0], size, axis=0))

    def constant(self, dtype: str) -> str:
        return self.g.constant([self.g.choice(*WHOLE, *(FRACTIONS if "float" in dtype else []))], dtype)

    def operand(self, dtype: str, depth: int) -> str:
        return self.constant(dtype) if self.g.flag(0.6) else self.number(dtype, depth)

    def condition(self, depth: int) -> str:
        g, dtype = self.g, self.g.choice("int64", "float32")
        if depth > 1 and g.flag(0.3):
            return g.node(g.choice("And", "Or", "Xor"), self.condition(depth - 1), g.node("Not", self.condition(1)))
        if g.flag(0.15):
            return self.cast(self.number(dtype, depth), "bool")
        op = g.choice("Equal", "Less", "LessOrEqual", "Greater", "GreaterOrEqual")
        return g.node(op, self.number(dtype, depth), self.operand(dtype, depth))

    def number(self, dtype: str, depth: int) -> str:
        g = self.g
        if depth <= 0:
            return self.cast(g.node("Gather", self.sizes, [g.integer(1, 2)]), dtype)
        kind = g.choice("binary", "binary", "binary", "binary", "unary", "unary", "cast", "where", "clip", "reduce")
        x = self.number(g.choice(*DTYPES) if kind == "cast" else dtype, depth - 1)
        if kind == "cast":
            if g.flag(0.2):
                x = self.cast(self.cast(x, "int64"), g.choice("int8", "uint8", "int16", "bool"))
            return self.cast(x, dtype)
        if kind == "unary":
            rounding = ["Floor", "Ceil", "Round"] * 2 if "float" in dtype else []
            op = g.choice("Neg", "Abs", "Sign", *rounding, *(["Sqrt", "Reciprocal", "Pow"] if rounding else []))
            exponent = g.constant([g.choice(0.5, 0.5, 2, -1)], dtype) if op == "Pow" else None
            return g.node(op, x, exponent)
        if kind == "where":
            return g.node("Where", self.condition(depth - 1), x, self.operand(dtype, depth - 1))
        if kind == "clip":
            return g.node("Clip", x, *(g.maybe(np.array(bound, dtype)) for bound in (g.integer(-3, 3), 8)))
        if kind == "reduce":
            pair = g.node("Concat", x, self.operand(dtype, depth - 1), axis=0)
            return g.node("Reduce" + g.choice("Sum", "Min", "Max", "Mean"), pair)
        op = g.choice("Add", "Sub", "Mul", "Mul", "Div", "Div", "Div", "Mod", "Min", "Max")
        other = self.constant(dtype) if op in ("Div", "Mod") and g.flag(0.7) else self.operand(dtype, depth - 1)
        return g.node(op, x, other, fmod=int("float" in dtype or g.flag()) if op == "Mod" else None)


@generator("sizes", "large_sizes")
def sizes(g: OnnxCase, op: str) -> None:
    arithmetic = Arithmetic(g, large=op == "large_sizes")
    for _ in range(4):
        arithmetic.observe(arithmetic.number(g.choice(*DTYPES), g.integer(1, 4)))


@generator("Floor", "Ceil", "Round")
def rounding(g: OnnxCase, op: str) -> None:
    """Products and quotients often land on, or one rounding away from, a whole number or a half."""
    arithmetic = Arithmetic(g)
    for _ in range(8):
        x = g.node("Sub", arithmetic.number("float32", 0), [g.choice(0.0, 0.0, 5.0, 0.5)])
        divisor = g.choice(3.0, 6.0, 7.0, 10.0, 14.0)
        x = g.node("Div", x, [divisor]) if g.flag(0.3) else g.node("Mul", x, [g.choice(1, 1, 3, 7) / divisor])
        arithmetic.observe(g.node(op, g.node("Mul", x, [g.choice(1.0, 1.0, -1.0, 0.5, 2.0)])))


@generator("large_floats")
def large_floats(g: OnnxCase, _op: str) -> None:
    """The chains that exporters write for lengths and grids, which are plain integers just as far as their guards."""
    arithmetic = Arithmetic(g, large=True)
    dtype = g.choice("float32", "float32", "float32", "float64")
    size = g.node("Mul", arithmetic.number("int64", 0), [g.choice(1, 1, 1, 3, 160)])
    x = arithmetic.cast(size, dtype)
    for _ in range(g.integer(1, 4)):
        op = g.choice("Add", "Sub", "Mul", "Div", "Div", "Max", "Sqrt", "Floor")
        number = g.constant([g.choice(0.5, 1, 1, 2, 3, 5, 7, 14, 441, 0.7, 27.5625)], dtype)
        other = arithmetic.number(dtype, 0) if g.flag(0.15) else number
        x = g.node(op, x, None if op in ("Sqrt", "Floor") else other)
    arithmetic.observe(g.node(g.choice("Floor", "Ceil", "Round", "Identity"), x))


@generator("Resize")
def large_resize(g: OnnxCase, op: str) -> None:
    arithmetic = Arithmetic(g, large=True)
    if g.flag(0.25):
        target = g.node("Concat", [0], arithmetic.number("int64", 0), [g.integer(1, 900)], axis=0)
        g.node(op, arithmetic.input, None, None, target, keep_aspect_ratio_policy=g.choice("not_larger", "not_smaller"))
        return
    ratio = g.node("Div", arithmetic.operand("float32", 0), arithmetic.number("float32", 0))
    scales = [ratio if g.flag(0.3) else [g.choice(1.0, 2.0, 3.0, 441.0, *FRACTIONS)] for _ in range(2)]
    g.node(op, arithmetic.input, None, g.node("Concat", [1.0], *scales, axis=0))


@generator("MaxPool", "AveragePool")
def large_pool(g: OnnxCase, op: str) -> None:
    window = g.integer(1, 4)
    auto_pad = g.choice("SAME_UPPER", "SAME_LOWER", None, None)
    g.node(
        op,
        g.input([0, 1, g.large_size()]),
        kernel_shape=[window],
        strides=[g.integer(1, window)],
        ceil_mode=int(g.flag(0.8)),
        auto_pad=auto_pad,
        pads=None if auto_pad else g.integers(2, 0, window - 1),
    )


@generator("Range")
def ranges(g: OnnxCase, op: str) -> None:
    arithmetic, dtype = Arithmetic(g), g.choice("int64", "int32", "float32", "float64")
    bounds = [arithmetic.operand(dtype, 0), arithmetic.operand(dtype, g.integer(0, 1)), arithmetic.operand(dtype, 0)]
    g.node(op, *(g.node("Squeeze", bound) for bound in bounds))

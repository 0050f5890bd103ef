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

    def __init__(self, g: OnnxCase) -> None:
        self.g = g
        self.sizes = g.node("Shape", g.input([0, g.size(1, g.choice(9, 60, 3000)), g.size(1, 12)]))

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
            return g.node(g.choice("Neg", "Abs", "Sign", *rounding), x)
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


@generator("sizes")
def sizes(g: OnnxCase, _op: str) -> None:
    arithmetic = Arithmetic(g)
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


@generator("Range")
def ranges(g: OnnxCase, op: str) -> None:
    arithmetic, dtype = Arithmetic(g), g.choice("int64", "int32", "float32", "float64")
    bounds = [arithmetic.operand(dtype, 0), arithmetic.operand(dtype, g.integer(0, 1)), arithmetic.operand(dtype, 0)]
    g.node(op, *(g.node("Squeeze", bound) for bound in bounds))

"""Element-by-element ops, reductions, creation, and arithmetic on sizes."""

from typing import Any

from harness.case import Dim
from harness.paddle_case import PaddleCase, paddle
from harness.registry import generator

UNARY = """abs acos acosh angle asin asinh assign atan atanh bernoulli ceil conj cos cosh digamma erf erfinv exp expm1
floor gammaln hardswish i0 i0e i1 i1e is_empty isfinite isinf isnan l1_norm lgamma log log10 log1p log2 logical_not
logsigmoid mean_all numel poisson reciprocal relu relu6 rint rsqrt shape shape64 sigmoid sign silu sin sinh softsign
sqrt square squared_l2_norm standard_gamma swish tan tanh tanh_shrink trunc"""
FLOAT_BINARY = """add subtract multiply divide elementwise_pow minimum maximum fmin fmax copysign heaviside nextafter
complex gammaincc equal not_equal less_than less_equal greater_than greater_equal logical_and logical_or logical_xor"""
INTEGER_BINARY = "floor_divide trunc_divide remainder bitwise_and bitwise_or bitwise_xor"
# What follows x and the axes, with None for keepdim.
REDUCTIONS: dict[str, list[Any]] = {
    **{op: [None] for op in ("max", "min", "amax", "amin", "mean", "all", "any", "variance")},
    **{op: [None, False] for op in ("prod", "logsumexp", "frobenius_norm")},
    **{op: [None, True, 1.0] for op in ("std", "var")},
    **{op: [paddle.base.core.DataType.UNDEFINED, None] for op in ("sum", "nansum")},
}


def maybe_empty(g: PaddleCase, lowest_rank: int = 0) -> list[Dim]:
    return g.dims(g.integer(lowest_rank, 3), 0, 4)


def some_size(g: PaddleCase) -> Any:
    return paddle.shape(g.input([0, g.size(1, 40)]))[1]


@generator(*UNARY.split())
def unary(g: PaddleCase, op: str) -> object:
    return g.call(op, g.input(maybe_empty(g), g.choice("float32", "float64")))


@generator(*FLOAT_BINARY.split(), *INTEGER_BINARY.split())
def binary(g: PaddleCase, op: str) -> object:
    shape, dtype = maybe_empty(g), "int64" if op in INTEGER_BINARY.split() else "float32"
    return g.call(op, *(g.input(g.broadcasts_to(shape), dtype, low=1, high=3) for _ in range(2)))


@generator("isclose", "allclose", "equal_all", "binomial", "swiglu", "dist", "reduce_as")
def pairwise(g: PaddleCase, op: str) -> object:
    shape = g.shape(1, 3)
    other = g.broadcasts_to(shape) if op in ("dist", "reduce_as") else shape
    rest = {"isclose": [1e-5, 1e-8, False], "allclose": [1e-5, 1e-8, False], "dist": [2.0]}.get(op, [])
    return g.call(op, g.input(shape), g.input(other), *rest)


@generator("where", "lerp", "masked_fill", "add_n")
def ternary(g: PaddleCase, op: str) -> object:
    shape = g.shape(0, 3)
    dtypes = {"where": ["bool", "float32"], "masked_fill": ["float32", "bool"]}.get(op, ["float32"] * 2)
    operands = [g.input(shape if op in ("where", "add_n") else g.broadcasts_to(shape), dtype) for dtype in dtypes]
    operands.append(g.input([] if op == "masked_fill" else shape))
    return g.call(op, operands) if op == "add_n" else g.call(op, *operands)


@generator("prelu")
def prelu(g: PaddleCase, op: str) -> object:
    shape, mode, layout = g.shape(2, 4), g.choice("all", "channel", "element"), g.choice("NCHW", "NHWC")
    alphas: dict[str, list[Dim]] = {"all": [1], "channel": [shape[1 if layout == "NCHW" else -1]]}
    return g.call(op, g.input(shape), g.input(alphas.get(mode, [1, *shape[1:]])), layout, mode)


@generator(*REDUCTIONS)
def reduce(g: PaddleCase, op: str) -> object:
    shape = maybe_empty(g)
    dtype = g.choice("float32", "int32", "bool") if op in ("sum", "all", "any") else "float32"
    rest = [g.flag() if argument is None else argument for argument in REDUCTIONS[op]]
    return g.call(op, g.input(shape, dtype), g.axes(len(shape), 0), *rest)


@generator("argmax", "argmin", "mode", "kthvalue", "p_norm", "median", "nanmedian")
def along_axis(g: PaddleCase, op: str) -> object:
    shape, keep = g.shape(0, 3), g.flag()
    x, axis = g.input(shape), g.axis(len(shape))
    if op in ("argmax", "argmin"):
        return getattr(paddle, op)(x, g.maybe(axis), keep, g.choice("int32", "int64"))
    if op in ("median", "nanmedian"):
        return g.call(op, x, g.axes(len(shape), 0), keep, g.choice("avg", "min"))
    arguments = {"mode": [axis, keep], "kthvalue": [g.integer(1, 2), axis, keep]}
    return g.call(op, x, *arguments.get(op, [2.0, axis, 1e-9, keep, g.flag()]))


@generator("cumsum", "logcumsumexp", "cumprod", "cummax", "cummin", "softmax", "log_softmax")
def keeps_shape(g: PaddleCase, op: str) -> object:
    shape = maybe_empty(g)
    axis = g.axis(len(shape))
    if "softmax" in op:
        return g.call(op, g.input(shape), axis)
    return getattr(paddle, op)(g.input(shape), g.maybe(axis))


@generator("arange")
def arange(g: PaddleCase, _op: str) -> object:
    dtype = g.choice("int64", "int32", "float32", "float64")
    start, end = (some_size(g) if g.flag() else g.integer(-5, 20) for _ in range(2))
    return paddle.arange(start, end, g.choice(1, 2, -1, -3, *([0.5, 1.5] if "float" in dtype else [])), dtype)


@generator("linspace", "logspace", "eye", "multinomial", "full", "empty", "uniform", "randn")
def sized(g: PaddleCase, op: str) -> object:
    size = some_size(g) - g.integer(0, 3)
    if "space" in op:
        return getattr(paddle, op)(0.0, 1.0, size.astype("int32"))
    if op == "eye":
        return paddle.eye(size, g.maybe(3))
    if op == "multinomial":
        return paddle.multinomial(g.input(g.dims(g.integer(1, 2), 20, 40)), size, g.flag())
    return paddle.full([size, 2], 1.5) if op == "full" else getattr(paddle, op)([2, size])


@generator("tril_indices", "triu_indices")
def triangle_indices(g: PaddleCase, op: str) -> object:
    return getattr(paddle, op)(g.integer(0, 5), g.integer(0, 5), g.integer(-6, 6))


@generator("sizes", "large_sizes")
def size_arithmetic(g: PaddleCase, op: str) -> object:
    """Each result becomes the size of an empty tensor, offset so that it may be negative."""
    x, results = some_size(g), []
    if op == "large_sizes":
        x = paddle.shape(g.input([0, g.large_size()]))[1].astype(g.choice("int64", "int32", "float32", "float32"))
    for _ in range(5):
        is_float = x.dtype != paddle.int64 and x.dtype != paddle.int32
        number = g.choice(-3, 2, 3, 4, 7, *([0.5, 0.7, 1.5] if is_float else []))
        other = some_size(g).astype(x.dtype) if g.flag(0.3) else paddle.full([], number, x.dtype)
        kind = g.choice("binary", "binary", "scale", "unary", "cast", "where", "clip")
        if kind == "binary":
            x = g.call(
                g.choice("add", "subtract", "multiply", "divide", "floor_divide", "remainder", "maximum"), x, other
            )
        elif kind == "scale":
            x = paddle.scale(x, g.choice(1.0, 0.5, 2.5, -1.0), g.choice(0.0, 1.0, -1.5), g.flag())
        elif kind == "unary" and is_float and g.flag():
            x = paddle.sqrt(abs(x)) if g.flag() else paddle.pow(abs(x), g.choice(0.5, 2.0))
        elif kind == "unary":
            x = getattr(paddle, g.choice("floor", "ceil", "round", "trunc", "abs", "square"))(x)
        elif kind == "cast":
            x = x.astype(g.choice("int64", "int32", "float32", "float64"))
        else:
            x = paddle.where(x > other, x, -other) if kind == "where" else paddle.clip(x, g.maybe(2), g.maybe(9))
        results.append(paddle.empty([0, x.astype("int64") + (1 << 24)]))
    return results


@generator("increment")
def increment(g: PaddleCase, op: str) -> object:
    return g.call(op, g.input(g.dims(g.integer(0, 2), 1, 2), g.choice("float32", "int64")), 1.0)

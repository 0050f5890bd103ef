"""Products, decompositions, solvers and Fourier transforms."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from harness.case import Array, Dim, Shape
from harness.paddle_case import PaddleCase
from harness.registry import generator


def well_conditioned(shape: Shape) -> Array:
    """Of full rank, and positive definite if square."""
    return np.broadcast_to(np.eye(shape[-2], shape[-1]) + 0.01, shape)


def matrices(g: PaddleCase, shape: Sequence[Dim], dtype: str = "float32") -> Any:
    return g.input(shape, dtype, data=well_conditioned)


@generator("matmul")
def matmul(g: PaddleCase, op: str) -> object:
    least = g.choice(0, 1)
    batch, inner, transposes = g.dims(g.integer(0, 2), least), g.dim(least), [g.flag(), g.flag()]
    x = [*g.broadcasts_to(batch), *[g.dim(least), inner][:: -1 if transposes[0] else 1]] if g.flag(0.8) else [inner]
    y = [*g.broadcasts_to(batch), *[inner, g.dim(least)][:: -1 if transposes[1] else 1]] if g.flag(0.8) else [inner]
    return g.call(op, g.input(x), g.input(y), *transposes)


@generator("addmm", "baddbmm")
def add_product(g: PaddleCase, op: str) -> object:
    batch = g.dims(1 if op == "baddbmm" else 0)
    rows, inner, columns = g.dims(3)
    addend = [1 if g.flag(0.25) else dim for dim in [*batch, *([rows] if g.flag() else []), columns]]
    return g.call(op, g.input(addend), g.input([*batch, rows, inner]), g.input([*batch, inner, columns]), 1.0, 1.0)


@generator("linear_v2")
def linear(g: PaddleCase, op: str) -> object:
    inner, features = g.dims(2)
    transposed = g.flag()
    weight = [features, inner] if transposed else [inner, features]
    return g.call(
        op, g.input([*g.shape(0, 2), inner]), g.input(weight), g.input(g.broadcasts_to([features])), transposed
    )


@generator("matmul_with_flatten")
def flattened_product(g: PaddleCase, op: str) -> object:
    rows, (height, width) = g.shape(1, 2), g.integers(2, 1, 4)
    return g.call(op, g.input([*rows, height, width]), g.input([height * width, *g.shape(1, 2)]), len(rows), 1)


@generator("bilinear")
def bilinear(g: PaddleCase, op: str) -> object:
    batch, m, n, features = g.dims(4)
    bias = g.input([1, features]) if g.flag() else None
    return g.call(op, g.input([batch, m]), g.input([batch, n]), g.input([features, m, n]), bias)


@generator("dot", "mv", "kron")
def vector_product(g: PaddleCase, op: str) -> object:
    x = g.dims(2) if op == "mv" else g.shape(1, 2)
    return g.call(op, g.input(x), g.input({"dot": x, "mv": x[1:], "kron": g.shape(0, 3)}[op]))


@generator("cross")
def cross(g: PaddleCase, op: str) -> object:
    shape = g.shape(1, 3)
    axis = g.axis(len(shape))
    shape[axis] = 3
    return g.call(op, g.input(shape), g.input(shape), g.choice(axis, 9))


@generator("multi_dot")
def multi_dot(g: PaddleCase, op: str) -> object:
    sizes = g.shape(3, 5)
    shapes = [sizes[index : index + 2] for index in range(len(sizes) - 1)]
    shapes[0], shapes[-1] = shapes[0][g.integer(0, 1) :], shapes[-1][: g.integer(1, 2)]
    return g.call(op, [g.input(shape) for shape in shapes])


@generator("einsum")
def einsum(g: PaddleCase, op: str) -> object:
    sizes = {label: g.dim() for label in "abcd"}
    terms = ["".join(g.random.choices("abcd", k=g.integer(1, 3))) for _ in range(g.integer(1, 2))]
    result = "".join(label for label in "dbca" if label in "".join(terms) and g.flag())
    return g.call(op, [g.input([sizes[label] for label in term]) for term in terms], f"{','.join(terms)}->{result}")[0]


SQUARE_OPS: dict[str, tuple[object, ...]] = {
    "cholesky": (False,),
    "det": (),
    "eig": (),
    "eigh": ("L",),
    "eigvals": (),
    "eigvalsh": ("U", False),
    "inverse": (),
    "slogdet": (),
    "slogdet_v2": (),
}


@generator(*SQUARE_OPS)
def square(g: PaddleCase, op: str) -> object:
    side = g.dim()
    dtype = g.choice("float32", "float64", "float32" if op == "cholesky" else "complex64")
    return g.call(op, matrices(g, [*g.shape(0, 2), side, side], dtype), *SQUARE_OPS[op])


@generator("matrix_power")
def matrix_power(g: PaddleCase, op: str) -> object:
    """Paddle builds this op for fixed sizes only."""
    return g.call(op, matrices(g, g.integers(g.integer(0, 2), 1, 3) + [g.integer(1, 4)] * 2), g.integer(-2, 2))


@generator("svd", "svdvals", "qr", "lu", "matrix_rank")
def decomposition(g: PaddleCase, op: str) -> object:
    attributes: dict[str, list[object]] = {
        "svd": [g.flag()],
        "qr": [g.choice("reduced", "complete")],
        "lu": [True],
        "matrix_rank": [0.0, True, False],
    }
    return g.call(op, matrices(g, g.shape(2, 4), g.choice("float32", "float64")), *attributes.get(op, []))


@generator("matrix_rank_tol", "matrix_rank_atol_rtol")
def rank_with_tolerance(g: PaddleCase, op: str) -> object:
    shape = g.shape(2, 4)
    tolerance = g.input(g.broadcasts_to(shape[:-2]))
    return g.call(op, matrices(g, shape), tolerance, False if op == "matrix_rank_tol" else g.maybe(tolerance), False)


@generator("lu_unpack")
def lu_unpack(g: PaddleCase, op: str) -> object:
    factors, pivots, _ = g.call("lu", matrices(g, g.shape(2, 3)), True)
    return g.call(op, factors, pivots, True, True)


@generator("solve", "triangular_solve", "cholesky_solve")
def solve(g: PaddleCase, op: str) -> object:
    batch, side = g.shape(0, 2), g.dim()
    system = matrices(g, [*g.broadcasts_to(batch), side, side])
    right_side = g.input([*g.broadcasts_to(batch), side, *g.shape(0 if op == "solve" else 1, 1)])
    if op == "cholesky_solve":
        return g.call(op, right_side, system, False)
    return g.call(op, system, right_side, *([] if op == "solve" else [True, False, False]))


@generator("lstsq")
def lstsq(g: PaddleCase, op: str) -> object:
    shape = g.shape(2, 3)
    return g.call(op, matrices(g, shape), g.input([*shape[:-1], g.dim()]), 1e-9, g.choice("gelsy", "gelsd", "gelss"))


@generator("fft_c2c", "fft_r2c", "fft_c2r")
def fft(g: PaddleCase, op: str) -> object:
    shape = g.shape(1, 3)
    axes = [axis % len(shape) for axis in g.axes(len(shape))]
    dtype = g.choice("float32", "float64") if op == "fft_r2c" else g.choice("complex64", "complex128")
    last: dict[str, list[object]] = {"fft_r2c": [g.flag()], "fft_c2r": [g.choice(0, 1, 2)]}
    return g.call(op, g.input(shape, dtype), axes, "backward", True, *last.get(op, []))


@generator("frame")
def frame(g: PaddleCase, op: str) -> object:
    return g.call(op, g.input(g.dims(g.integer(1, 3), 3, 9)), g.integer(1, 4), g.integer(1, 3), g.choice(0, -1))


@generator("overlap_add")
def overlap_add(g: PaddleCase, op: str) -> object:
    return g.call(op, g.input(g.dims(g.integer(2, 4), 2, 6)), g.integer(1, 3), g.choice(0, -1))


@generator("stft")
def stft(g: PaddleCase, op: str) -> object:
    length = g.integer(2, 7)
    return g.call(op, g.input([g.dim(), g.integer(7, 20)]), g.input([length]), length, g.integer(1, 3), False, True)


@generator("fc")
def fully_connected(g: PaddleCase, op: str) -> object:
    rows, inner, columns = g.shape(1, 2), g.integers(2, 1, 3), g.integer(1, 4)
    operands = (
        g.input([*rows, *inner]),
        g.input([inner[0] * inner[1], columns]),
        g.input([columns]) if g.flag() else None,
    )
    return g.call(op, *operands, len(rows), "", False)

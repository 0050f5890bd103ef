"""Random chains of ops, with sizes computed from other sizes. A step that cannot run at the first sizes is dropped."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from harness.case import example
from harness.paddle_case import PaddleCase, paddle
from harness.registry import generator

Tensor = Any  # float32, of rank 1 or more
F = paddle.nn.functional


def size_of(x: Tensor, axis: int) -> Tensor:
    return paddle.shape(x)[axis]


def computed_size(g: PaddleCase, x: Tensor, depth: int = 2) -> Tensor:
    """An integer scalar that depends on x's shape."""
    if depth == 0 or g.flag(0.2):
        return size_of(x, g.axis(x.ndim))
    a = computed_size(g, x, depth - 1)
    small = paddle.full([], g.integer(1, 4), a.dtype)
    b = computed_size(g, x, 0) if g.flag(0.3) else small
    match g.choice("add", "subtract", "multiply", "floor_divide", "remainder", "minimum", "maximum", "where", "ceil"):
        case "where":
            return paddle.where(g.choice(paddle.less_than, paddle.equal)(a, b), b, a + 1)
        case "ceil":
            scaled = g.choice(paddle.divide, paddle.multiply)(a.astype("float32"), paddle.full([], g.choice(2, 3, 0.7)))
            return g.choice(paddle.ceil, paddle.floor)(scaled).astype(a.dtype)
        case "floor_divide" | "remainder" as op:
            return getattr(paddle, op)(a, small)
        case op:
            return getattr(paddle, op)(a, b)


def window(g: PaddleCase, x: Tensor, _other: Tensor) -> Tensor:
    kernel = g.integers(2, 1, 3)
    stride, padding = g.integers(2, 1, 2), [g.integer(0, size // 2) for size in kernel]
    if x.ndim != 4:
        return x.unsqueeze(0)
    if g.flag():
        return g.choice(F.max_pool2d, F.avg_pool2d)(x, kernel, stride, padding, ceil_mode=g.flag())
    channels = paddle.tile(x.sum(1, keepdim=True), [1, 2, 1, 1])
    return g.choice(F.conv2d, F.conv2d_transpose)(channels, paddle.ones([2, 2, *kernel]), None, stride, padding)


def resize(g: PaddleCase, x: Tensor, other: Tensor) -> Tensor:
    if x.ndim != 4:
        return x.unsqueeze(0)
    if g.flag():
        return F.interpolate(x, [size_of(other, 0), size_of(other, -1)])
    return F.interpolate(x, scale_factor=g.choice(2.0, 0.5, 1.5, 0.7))


def down_up_add(g: PaddleCase, x: Tensor, _other: Tensor) -> Tensor:
    stride = g.integer(2, 3)
    return x + paddle.repeat_interleave(x[..., ::stride], stride, -1)


def slice_(g: PaddleCase, x: Tensor, other: Tensor) -> Tensor:
    def bound() -> object:
        return computed_size(g, other) if g.flag(0.3) else g.choice(0, 1, 2, -1, -2, 2**31 - 1)

    arguments = x, [g.integer(0, x.ndim - 1)], [bound()], [bound()]
    return paddle.slice(*arguments) if g.flag() else paddle.strided_slice(*arguments, [g.choice(1, 2, 3)])


def reshape(g: PaddleCase, x: Tensor, _other: Tensor) -> Tensor:
    target = [size_of(x, axis) for axis in g.axes(x.ndim, 0)[:2]]
    target += [-1] + [g.integer(1, 3)] * g.flag() + [computed_size(g, x, 1)] * g.flag(0.2)
    g.random.shuffle(target)
    return x.reshape(target)


STEPS: list[Callable[[PaddleCase, Tensor, Tensor], Tensor]] = [
    window,
    window,
    resize,
    down_up_add,
    slice_,
    slice_,
    reshape,
    reshape,
    lambda g, x, y: g.choice(paddle.add, paddle.multiply, paddle.maximum)(x, y),
    lambda g, x, y: paddle.concat([x, y], g.axis(x.ndim)),
    lambda g, x, y: paddle.stack([x, y], g.axis(x.ndim)),
    lambda g, x, y: paddle.matmul(x, y, g.flag(), g.flag()),
    lambda _, x, y: paddle.expand(x, paddle.shape(y)),
    lambda _, x, y: x.reshape(paddle.shape(y)),
    lambda g, x, _: x.transpose(g.permutation(x.ndim)),
    lambda g, x, _: g.choice(paddle.sum, paddle.max)(x, g.axis(x.ndim), keepdim=g.flag()),
    lambda g, x, _: x.flatten(g.axis(x.ndim)),
    lambda g, x, _: x.unsqueeze(g.axis(x.ndim)),
    lambda g, x, _: x.tile(g.integers(x.ndim, 1, 2)),
    lambda g, x, _: F.pad(x, g.integers(2 * x.ndim, 0, 2)),
    lambda g, x, _: g.choice(*x.split(g.choice(2, [1, -1]), g.axis(x.ndim))),
    lambda g, x, y: paddle.ones([computed_size(g, x), computed_size(g, y, 3)]),
    lambda g, x, y: paddle.arange(computed_size(g, x), computed_size(g, y), g.choice(1, 2, -1)).astype("float32"),
]


@generator("chain", "chain_on_data")
def chain(g: PaddleCase, op: str) -> object:
    first = g.dims(g.integer(2, 4), 1, 9)
    shapes = [first, g.broadcasts_to(first) or [1]][: g.integer(1, 2)]
    links = [g.input(shape) for shape in shapes]
    steps = STEPS + [lambda _, x, _y: paddle.masked_select(x, x > 0.5)] * (4 if op == "chain_on_data" else 0)

    def take_step(tensors: list[Tensor]) -> Tensor:
        return g.choice(*steps)(g, g.choice(*tensors[-2:]), g.choice(*tensors))

    # Steps are tried eagerly; those that work are then drawn again, from the same random state, into the program.
    states = []
    length = g.integer(2, 7)
    with paddle.base.dygraph.guard(paddle.CPUPlace()):
        tensors = [paddle.to_tensor(each.array(tuple(map(example, each.dims)))) for each in g.inputs]
        for _ in range(40):
            state = g.random.getstate()
            with suppress(Exception):
                result = take_step(tensors)
                if 1 <= result.ndim <= 5 and 1 <= math.prod(result.shape) <= 5000:
                    tensors.append(result.contiguous())
                    states.append(state)
            if len(states) == length:
                break
    for state in states:
        g.random.setstate(state)
        links.append(take_step(links))
    return links[len(shapes) :]

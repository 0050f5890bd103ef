"""Branches, loops and tensor arrays. Bodies are drawn from a few ops that keep, grow, shrink or turn a matrix."""

from collections.abc import Callable
from typing import Any

from harness.paddle_case import PaddleCase, paddle
from harness.registry import generator


def size_of(g: PaddleCase, x: Any) -> Any:
    return paddle.shape(x)[g.integer(0, 1)]


def changed(g: PaddleCase, x: Any, other: Any, depth: int) -> Any:
    axis = g.integer(0, 1)
    steps: list[Callable[[], Any]] = [
        lambda: x + other,
        lambda: paddle.concat([x, other], axis),
        lambda: paddle.concat([x, other], axis),
        lambda: paddle.strided_slice(x, [axis], [0], [99], [2]),
        lambda: paddle.transpose(x, [1, 0]),
        lambda: paddle.matmul(x, other),
    ]
    if depth < 2:
        steps += [lambda: branch(g, x, other, depth + 1), lambda: loop(g, x, other, depth + 1)]
    return g.choice(*steps)()


def branch(g: PaddleCase, x: Any, other: Any, depth: int) -> Any:
    condition = size_of(g, x) > g.integer(1, 5)
    return paddle.static.nn.cond(condition, lambda: changed(g, x, other, depth), lambda: changed(g, x, other, depth))


def repeat(g: PaddleCase, limit: Any, body: Callable[[Any, Any], Any], x: Any) -> tuple[Any, Any]:
    """Gives the last x, and the counter's initial tensor, which the loop may have overwritten."""
    step, in_place = g.integer(1, 2), g.flag()
    start = paddle.full([], g.integer(0, 2), limit.dtype)

    def turn(counter: Any, carried: Any) -> list[Any]:
        result = body(counter, carried)
        return [paddle.increment(counter, step) if in_place else counter + step, result]

    return paddle.static.nn.while_loop(lambda counter, _: counter < limit, turn, [start, x])[1], start


def loop(g: PaddleCase, x: Any, other: Any, depth: int) -> Any:
    return repeat(g, size_of(g, other), lambda _, carried: changed(g, carried, other, depth), x)[0]


def matrices(g: PaddleCase) -> list[Any]:
    side = g.size()
    return [g.input([g.choice(side, side, g.size()) for _ in range(2)]) for _ in range(2)]


@generator("if", "while")
def nested(g: PaddleCase, op: str) -> object:
    x, other = matrices(g)
    return (branch if op == "if" else loop)(g, x, other, 0)


@generator("array_write_")
def arrays(g: PaddleCase, _op: str) -> object:
    shape = [g.size(), g.size()]
    x, other = g.input(shape), g.input(shape)
    array = paddle.tensor.create_array("float32", [x])

    def append(_counter: Any, carried: Any) -> Any:
        paddle.tensor.array_write(g.choice(carried, other), paddle.tensor.array_length(array), array)
        return paddle.concat([carried, other]) if g.flag(0.3) else carried

    last, start = repeat(g, size_of(g, other), append, x)
    popped = g.call("array_pop", array, -1) if g.flag(0.3) else None
    joined = g.call("array_to_tensor", array, g.integer(0, 1), g.flag())
    return last, popped, joined, paddle.zeros([start + 1]), paddle.zeros(paddle.tensor.array_length(array))

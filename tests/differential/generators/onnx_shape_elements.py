"""Ops that are seldom applied to a shape. Their elements become the sizes of a tensor, and so are compared."""

from collections.abc import Callable

from harness.onnx_case import OnnxCase
from harness.registry import generator


@generator("OneHot", "TopK", "ArgMax", "ArgMin", "MatMul", "Trilu", "Pad", "ConcatFromSequence", "Range")
def on_a_shape(g: OnnxCase, op: str) -> None:
    rank = g.integer(2, 3)
    sizes = g.node("Shape", g.input([g.size(1, 3) for _ in range(rank)]))
    rows = g.node("Expand", sizes, [2, rank])

    def rejoined() -> str:
        keeps = g.flag()
        items = g.node("SplitToSequence", rows, axis=g.axis(2), keepdims=keeps)
        return g.node(op, items, axis=g.axis(2), new_axis=not keeps)

    def from_a_range() -> str:
        numbers = g.node(op, g.node("Gather", sizes, 0), g.node("ReduceSum", sizes, keepdims=0), g.integer(1, 2))
        numbers = g.one_of(lambda: numbers, lambda: g.node("CumSum", numbers, 0), lambda: g.node("Mod", numbers, 3))
        return g.node("Gather", numbers, g.integer(-2, 1))

    results: dict[str, Callable[[], str]] = {
        "OneHot": lambda: g.node(op, g.node("Sub", sizes, 3), 2, g.node("Slice", sizes, [0], [2]), axis=g.axis(2)),
        "TopK": lambda: g.choice(*g.multi(2, op, sizes, [g.integer(1, rank)], largest=g.flag())),
        "MatMul": lambda: g.node(op, rows, g.one_of(lambda: g.integers(rank, 0, 2), lambda: g.node("Transpose", rows))),
        "Trilu": lambda: g.node(op, rows, g.maybe(g.integer(-1, 1)), upper=g.flag()),
        "Pad": lambda: g.node(op, sizes, g.integers(2, -1, 2), mode=g.choice("edge", "reflect", "wrap")),
        "ConcatFromSequence": rejoined,
        "Range": from_a_range,
    }
    result = results.get(op, lambda: g.node(op, rows, axis=g.axis(2), select_last_index=g.flag()))()
    g.node("ConstantOfShape", g.node("Concat", [0], g.node("Reshape", result, [-1]), axis=0))

"""Chains of the idioms in which exporters write size arithmetic, at old and new opsets. Most steps change nothing."""

from collections.abc import Callable
from contextlib import suppress

import numpy as np
from onnx import helper

from harness.case import Dim
from harness.onnx_case import OnnxCase, dtype_number
from harness.registry import generator


class Export:
    """Each step takes and gives a float32 tensor of rank 3."""

    def __init__(self, g: OnnxCase) -> None:
        self.g = g
        g.opset = g.choice(11, 13, 14, 17)
        widths: list[Dim] = [4, 4, g.size(1, 4)]
        first = [*g.dims(2, 1, 5), g.choice(*widths)]
        self.tensors = [g.input(first), g.input(first)]

    def with_axes(self, op: str, x: str, axes: list[int]) -> str:
        return self.g.node(op, x, axes=axes) if self.g.opset < 13 else self.g.node(op, x, axes)

    def size(self, x: str, axis: int) -> str:
        """Mostly of x, and otherwise of a tensor that may have the same size."""
        return self.g.node(
            "Gather", self.g.node("Shape", x if self.g.flag(0.7) else self.g.choice(*self.tensors)), axis
        )

    def vector(self, *entries: object) -> str:
        parts = [self.with_axes("Unsqueeze", entry, [0]) if isinstance(entry, str) else [entry] for entry in entries]
        return self.g.node("Concat", *parts, axis=0)

    def view(self, x: str, *entries: object) -> str:
        allowzero = self.g.flag() if self.g.opset >= 14 else None
        return self.g.node("Reshape", x, self.vector(*entries), allowzero=allowzero)

    def split_heads(self, x: str) -> str:
        g = self.g
        heads = self.view(x, self.size(x, 0), g.choice(self.size(x, 1), -1), 2, g.choice(2, -1))
        return self.view(g.node("Transpose", heads, perm=[0, 1, 3, 2]), *(self.size(x, axis) for axis in range(3)))

    def merge_rows(self, x: str) -> str:
        g = self.g
        rows = g.choice(g.node("Mul", self.size(x, 0), self.size(x, 1)), -1)
        flat = g.node("Neg", self.view(x, rows, self.size(x, 2)))
        return self.view(flat, self.size(x, 0), g.choice(self.size(x, 1), -1), self.size(x, 2))

    def expand(self, x: str) -> str:
        g = self.g
        target = self.vector(*(g.choice(self.size(x, axis), -1) for axis in range(3)))
        ones = g.node("ConstantOfShape", g.node("Shape", target), value=np.ones(1, np.int64))
        return g.node("Expand", x, g.node("Where", g.node("Equal", target, g.node("Mul", ones, -1)), ones, target))

    def crop(self, x: str) -> str:
        g, axis = self.g, self.g.integer(0, 2)
        start, end = (g.node("Sub", self.size(x, axis), g.integer(-1, 2)) for _ in range(2))
        return g.node("Slice", x, self.vector(g.choice(0, start)), self.vector(end), [axis], [g.choice(1, 1, 2, -1)])

    def pad_and_crop(self, x: str) -> str:
        g, length = self.g, self.size(x, 1)
        extra = g.choice(g.node("Sub", length, self.size(x, 1)), g.node("Div", g.node("Sub", 4, length), 2))
        padded = g.node("Pad", x, self.vector(0, 0, 0, 0, extra, 0))
        return g.node("Slice", padded, [0], self.vector(length), [1])

    def positions(self, x: str) -> str:
        g = self.g
        count = g.node("Cast", self.size(x, 1), to=dtype_number(g.choice("int64", "int32", "float32")))
        steps = g.node("Range", 0, g.node("Cast", count, to=dtype_number("int64")), 1)
        return g.node("Add", x, self.with_axes("Unsqueeze", g.node("Cast", steps, to=dtype_number("float32")), [1]))

    def branch(self, x: str) -> str:
        g = self.g
        name = f"branch{len(g.nodes)}"
        condition = g.node("Equal", self.size(x, g.integer(0, 2)), g.choice(1, 4, self.size(x, 1)))
        branches = {
            f"{side}_branch": helper.make_graph(
                [helper.make_node(op, [x], [name + side])], side, [], [helper.make_empty_tensor_value_info(name + side)]
            )
            for side, op in (("then", "Neg"), ("else", "Identity"))
        }
        return g.node("If", condition, **branches)

    def like_a_sum(self, x: str) -> str:
        """Only the shape of the sum is used."""
        g = self.g
        return g.node("Expand", x, g.node("Shape", g.node("Add", x, g.choice(*self.tensors))))

    def steps(self) -> list[Callable[[str], str]]:
        g = self.g
        return [
            *(self.split_heads, self.merge_rows, self.expand, self.crop, self.pad_and_crop),
            *(self.positions, self.branch, self.like_a_sum),
            lambda x: g.node("Add", x, g.choice(*self.tensors)),
            lambda x: g.node("Concat", x, g.choice(*self.tensors), axis=1),
            lambda x: g.node("Tile", x, [1, g.integer(1, 2), 1]),
            lambda x: g.node("Transpose", x, perm=[1, 0, 2]),
        ]


@generator("export")
def export(g: OnnxCase, _op: str) -> None:
    model = Export(g)
    for _ in range(g.integer(2, 6)):
        kept = len(g.nodes)
        with suppress(Exception):
            result = g.choice(*model.steps())(model.tensors[-1])
            g.run_example()
            model.tensors.append(result)
            kept = len(g.nodes)
        del g.nodes[kept:]
    g.node("Neg", model.tensors[-1])

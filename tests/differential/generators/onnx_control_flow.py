"""Branches, loops and sequences. Bodies are drawn from a few ops that keep, grow, shrink or turn a matrix."""

from collections.abc import Callable

from onnx import GraphProto, NodeProto, TensorProto, helper

from harness.onnx_case import OnnxCase
from harness.registry import generator

FLOAT, INT64, BOOL = TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL


def subgraph(g: OnnxCase, inputs: list[int | None], body: Callable[..., list[str]]) -> GraphProto:
    """Takes the nodes that `body` adds. An input is a scalar of a dtype, or anything if that is None."""
    tag = f"g{g.integer(0, 10**9)}"
    names = [f"{tag}_in{index}" for index in range(len(inputs))]
    first = len(g.nodes)
    outputs = [g.node("Identity", value) for value in body(*names)]
    nodes = g.nodes[first:]
    del g.nodes[first:]
    # The case numbers its values by position, so later nodes would take these names again.
    fresh = {name: f"{tag}_{name}" for node in nodes for name in node.output}

    def rename(renamed: list[NodeProto]) -> None:
        for node in renamed:
            node.input[:] = [fresh.get(name, name) for name in node.input]
            node.output[:] = [fresh.get(name, name) for name in node.output]
            for attribute in node.attribute:
                rename(list(attribute.g.node))

    rename(nodes)
    declared = [
        helper.make_empty_tensor_value_info(name) if dtype is None else helper.make_tensor_value_info(name, dtype, [])
        for name, dtype in zip(names, inputs, strict=True)
    ]
    return helper.make_graph(
        nodes, tag, declared, [helper.make_empty_tensor_value_info(fresh[name]) for name in outputs]
    )


def size_of(g: OnnxCase, x: str) -> str:
    return g.node("Gather", g.node("Shape", x), g.integer(0, 1))


def condition_on(g: OnnxCase, x: str) -> str:
    if g.flag(0.2):
        return g.node("Greater", g.node("ReduceSum", x, keepdims=0), 3.0)
    return g.node(g.choice("Greater", "Less", "Equal"), size_of(g, x), g.integer(1, 8))


def changed(g: OnnxCase, x: str, other: str, depth: int) -> str:
    axis = g.integer(0, 1)
    steps: list[Callable[[], str]] = [
        lambda: g.node("Relu", x),
        lambda: g.node("Add", x, other),
        lambda: g.node("Concat", x, other, axis=axis),
        lambda: g.node("Concat", x, other, axis=axis),
        lambda: g.node("Pad", x, [0, 0, axis, 1]),
        lambda: g.node("Slice", x, [1], [99], [axis]),
        lambda: g.node("Slice", x, [0], [99], [axis], [2]),
        lambda: g.node("Transpose", x),
        lambda: g.node("MatMul", x, other),
    ]
    if depth < 2:
        steps += [lambda: branch(g, x, other, depth + 1), lambda: loop(g, x, other, depth + 1)] * 2
    return g.choice(*steps)()


def branch(g: OnnxCase, x: str, other: str, depth: int) -> str:
    condition = condition_on(g, g.choice(x, other))
    then_branch, else_branch = (subgraph(g, [], lambda: [changed(g, x, other, depth)]) for _ in range(2))
    return g.node("If", condition, then_branch=then_branch, else_branch=else_branch)


def loop(g: OnnxCase, x: str, other: str, depth: int) -> str:
    count = g.node("Sub", size_of(g, other), g.integer(0, 2)) if g.flag(0.7) else g.constant(g.integer(1, 3))
    starts = condition_on(g, x) if g.flag(0.3) else g.constant(True)

    def body(turn: str, going: str, carried: str) -> list[str]:
        result = changed(g, carried, other, depth)
        ending = g.integer(0, 4)
        if ending == 0:
            going = g.node("Less", g.node("Mul", turn, g.integer(1, 2)), size_of(g, x))
        elif ending == 1:
            going = condition_on(g, result)
        return [going, result, turn]

    return g.multi(2, "Loop", count, starts, x, body=subgraph(g, [INT64, BOOL, None], body))[0]


@generator("If", "Loop")
def nested(g: OnnxCase, op: str) -> None:
    side = g.dim()
    x, other = (g.input([g.choice(side, side, g.dim()) for _ in range(2)]) for _ in range(2))
    (branch if op == "If" else loop)(g, x, other, 0)


@generator("Loop")
def chunked(g: OnnxCase, op: str) -> None:
    """Each turn takes rows by its number, or the last turn's rows, and adds them to a tensor or a sequence."""
    width, step = g.dim(), g.integer(1, 4)
    x, table = g.input([g.size(1, 13), width]), g.input([g.size(4, 15), width])
    rows = g.node("Gather", g.node("Shape", x), 0)
    count = g.node("Div", g.node("Add", rows, g.integer(0, step)), step) if g.flag(0.8) else g.constant(g.choice(3, 70))
    listed = g.flag()

    def body(turn: str, going: str, done: str, previous: str) -> list[str]:
        start = g.node("Mul", turn, [step])
        chunk = g.one_of(
            lambda: g.node("Slice", g.choice(x, table), start, g.node("Add", start, [step + g.integer(0, 1)])),
            lambda: g.node("Slice", x, start, g.node("Add", start, [step])),
            lambda: g.node("Gather", table, g.node(g.choice("Add", "Sub"), start, [g.integer(0, 2)])),
            lambda: g.node("Slice", x, [0], start),
        )
        if g.flag(0.2):
            chunk = g.node("Add", chunk, g.constant([[1.0]] * step))
        added = g.choice(chunk, chunk, previous)
        more = g.node("SequenceInsert", done, added) if listed else g.node("Concat", done, added, axis=0)
        return [going, more, chunk, *([chunk] if stacks else [])]

    stacks, initial = g.flag(0.2), g.node("SequenceEmpty") if listed else table
    results = g.multi(2 + stacks, op, count, None, initial, x, body=subgraph(g, [INT64, BOOL, None, None], body))
    if listed:
        g.node("ConcatFromSequence", results[0], axis=g.choice(0, 0, 1), new_axis=g.flag(0.2))


@generator("Scan")
def scan(g: OnnxCase, op: str) -> None:
    state, length, axis = g.shape(0, 2), g.dim(), g.integer(0, 2)
    axis = min(axis, len(state))
    body = subgraph(g, [None, None], lambda total, row: [g.node("Add", total, row), row])
    operands = g.input(state), g.input([*state[:axis], length, *state[axis:]])
    g.multi(
        2,
        op,
        *operands,
        body=body,
        num_scan_inputs=1,
        scan_input_axes=[axis],
        scan_output_axes=[g.axis(len(state) + 1)],
    )


@generator("SplitToSequence", "SequenceMap")
def sequences(g: OnnxCase, op: str) -> None:
    x = g.input(g.dims(2))
    split = g.choice(None, g.integer(1, 3), g.integers(2, 1, 3))
    items = g.node("SplitToSequence", x, split, axis=g.axis(2), keepdims=g.integer(0, 1))
    if op == "SequenceMap":
        item = helper.make_tensor_value_info("item", FLOAT, None)
        doubled = helper.make_tensor_value_info("doubled", FLOAT, None)
        body = helper.make_graph(
            [helper.make_node("Concat", ["item", "item"], ["doubled"], axis=0)], "body", [item], [doubled]
        )
        items = g.node(op, items, body=body)
    elif g.flag():
        items = g.node(
            "SequenceInsert", items, g.node("SequenceAt", items, g.integer(-3, 2)), g.maybe(g.integer(-3, 3))
        )
    elif g.flag():
        items = g.node("SequenceErase", items, g.maybe(g.integer(-3, 2)))
    g.node("SequenceLength", items)
    g.node("ConcatFromSequence", items, axis=g.axis(2), new_axis=g.integer(0, 1))

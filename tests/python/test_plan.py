"""What a runtime takes from Python: plans, arenas, the graph, costs and guards."""

import gc
import itertools
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.parser
import pytest

import symshape
from symshape import Buffer, Op, Plan, Tensor

PYRAMID = Path(__file__).parents[2] / "host/examples/pyramid.onnx"


def model_of(graph: str) -> onnx.ModelProto:
    return onnx.parser.parse_model('<ir_version: 8, opset_import: ["" : 17, "my" : 1]> g ' + graph)


CHAIN = model_of("""(float[n, 4] x) => (float[?] y) <int64[1] all = {-1}> {
    a = Relu (x)  flat = Reshape (a, all)  unused = Neg (x)  b = Exp (flat)  y = Add (flat, b) }""")


def test_a_plan_gives_the_verdicts_and_shapes_that_check_does() -> None:
    analysis = symshape.infer(PYRAMID)
    plan, verdicts = Plan(analysis), set()
    for batch, height in itertools.product((0, 2), range(1, 12)):
        request = {"image": (batch, 3, height, 8)}
        result, report = plan.run(request), analysis.check(request)
        verdicts.add(result.verdict)
        assert bool(result) == bool(report) and result.arena is None
        if result:
            shape = tuple(report["outputs"]["merged"])
            assert result.buffers == {"merged": Buffer("float32", shape, 4 * int(np.prod(shape)), exact=True)}
    assert verdicts == {"valid", "invalid"}
    assert plan.run({"image": (1, 3)}) == symshape.PlanResult("invalid", {}, None)


def test_a_plan_reads_contents_and_bounds_what_data_decides() -> None:
    graph = "(float[n, 6] x, int64[2] s) => (float[?, ?] y) { y = ConstantOfShape (s)  at = NonZero (x) }"
    plan, x = Plan(symshape.infer(model_of(graph)), ["y", "at"]), np.zeros((2, 6), np.float32)
    assert plan.reads_elements == {"s"}
    assert plan.run({"s": np.array([3, 4]), "x": x}).buffers == {
        "y": Buffer("float32", (3, 4), 48, exact=True),
        "at": Buffer("int64", (2, 12), 192, exact=False),
    }
    assert plan.run({"x": x, "s": np.array([5, -1])}).verdict == "invalid"
    undecided = plan.run({"x": np.array([2, 6]), "s": [2]})
    assert undecided.verdict == "undecided" and not undecided


def test_bad_arguments_are_named() -> None:
    analysis = symshape.infer(CHAIN)
    mistakes: list[tuple[Any, str]] = [
        (lambda: Plan(analysis, "falt"), "'falt'"),
        (lambda: Plan(analysis, arena=True, alignment=48), "power of two"),
        (lambda: Plan(analysis, arena=True, alignment=-1), "power of two"),
        (lambda: Plan(analysis).run({"z": (1, 4)}), r"inputs \['x'\]"),
        (lambda: Plan(analysis).run({"x": (2**64, 4)}), "64 bits"),
        (analysis.layout, "limit"),
    ]
    for mistake, said in mistakes:
        with pytest.raises(symshape.ArgumentError, match=said):
            mistake()


def test_the_graph_gives_each_values_role_and_life() -> None:
    graph = symshape.infer(CHAIN).graph
    assert graph.ops[1] == symshape.GraphOp("ai.onnx.Reshape", "Reshape #1", ("a", "all"), ("flat",), (), None)
    roles = {name: value.role for name, value in graph.values.items()}
    assert [roles[name] for name in ("all", "x", "a", "flat")] == ["weight", "input", "computed", "view"]
    assert (graph.values["flat"].view_of, graph.values["a"].producer, graph.values["a"].dies) == ("a", 0, 4)
    assert [name for name, value in graph.values.items() if value.is_unused] == ["unused"]
    assert [(name, value.dies) for name, value in graph.values.items() if value.is_output] == [("y", 5)]


def test_values_that_share_a_name_are_told_apart() -> None:
    graph = symshape.infer(
        model_of("""(bool c, float[n] x) => (float[?] y) { y = If (c) <
        then_branch = a () => (float[?] t) { t = Relu (x) }, else_branch = b () => (float[?] t) { t = Neg (x) }> }""")
    ).graph
    first, second = graph.ops[2].regions
    assert first.yields != second.yields
    for region in first, second:
        [inner] = (graph.ops[position] for position in region.ops)
        assert (inner.results, inner.parent) == (region.yields, 2) and region.yields[0] in graph.values


def assert_no_overlap(analysis: symshape.Analysis, arena: symshape.Arena, request: dict[str, Any]) -> None:
    values = {name: value for name, value in analysis.graph.values.items() if value.role in ("input", "computed")}
    buffers = Plan(analysis, values).run(request).buffers
    for position in range(len(analysis.graph.ops)):
        live = [name for name, value in values.items() if (value.producer or 0) <= position <= (value.dies or 0)]
        end = 0
        for offset, size in sorted((arena.offsets[name], buffers[name].bytes) for name in live):
            assert offset is not None and size is not None and offset >= end
            end = offset + size
        assert end <= arena.bytes


def test_an_arena_and_a_layout_keep_live_values_apart() -> None:
    analysis = symshape.infer(CHAIN, dims={"n": (1, 99)})
    plan, layout = Plan(analysis, arena=True, alignment=128), analysis.layout(alignment=128)
    with ThreadPoolExecutor(4) as pool:
        arenas = list(pool.map(lambda n: plan.run({"x": (n, 4)}).arena, range(1, 100)))
    for n, arena in enumerate(arenas, 1):
        for each in arena, layout:
            assert each is not None and each.is_complete and each.live_bytes <= each.bytes
            assert each.offsets["flat"] == each.offsets["a"] and "all" not in each.offsets
            assert all(offset is not None and offset % 128 == 0 for offset in each.offsets.values())
            assert_no_overlap(analysis, each, {"x": (n, 4)})


def test_cost_and_the_arena_are_those_of_the_command() -> None:
    analysis, request = symshape.infer(PYRAMID), {"image": (2, 3, 64, 32)}
    command = ["symshape", "cost", str(PYRAMID), "--format", "json"]
    formulas, numbers = analysis.cost(), analysis.cost(request)
    assert formulas == json.loads(subprocess.check_output(command))
    assert numbers == json.loads(subprocess.check_output([*command, "--input", "image=2x3x64x32"]))
    assert symshape.evaluate(formulas["macs"], {"batch": 2, "height": 64, "width": 32}) == numbers["macs"]

    arena = Plan(analysis, arena=True).run(request).arena
    assert arena is not None
    assert {key: getattr(arena, key) for key in ("bytes", "live_bytes", "offsets")} == numbers["arena"]
    with pytest.raises(symshape.CannotRunError, match="50"):
        analysis.cost({"image": (1, 3, 50, 64)})


def test_a_python_rule_states_its_view_its_cost_and_what_has_no_bound() -> None:
    @symshape.rule("my.Op")
    def rule(op: Op, x: Tensor) -> tuple[Tensor, Tensor]:
        rows, width = x.with_rank(2)
        op.set_cost(rows * width * 5)
        return x.view([rows * width]), op.tensor([op.unknown_size()], "int8")

    analysis = symshape.infer(model_of("(float[n, 4] x) => (float[?] y, int8[?] z) { y, z = my.Op (x) }"), packs=rule)
    del rule
    gc.collect()
    assert (analysis.cost()["macs"], analysis.graph.values["y"].view_of) == ("20*n", "x")
    result = Plan(analysis, arena=True).run({"x": (3, 4)})
    assert result.buffers["z"] == Buffer("int8", (None,), None, exact=False)
    assert result.arena is not None and not result.arena.is_complete
    assert result.arena.offsets == {"x": 0, "y": 0, "z": None}


def test_a_guard_is_the_commands(tmp_path: Path) -> None:
    analysis, path = symshape.infer(PYRAMID), tmp_path / "pyramid.h"
    subprocess.check_call(["symshape", "guard", PYRAMID, "-o", path, "--arena", "--alignment", "16"])
    header = path.read_text()
    assert analysis.guard(prefix="pyramid", arena=True, alignment=16) == header != analysis.guard(prefix="pyramid")
    path.unlink()
    analysis.guard(path, arena=True, alignment=16)
    assert path.read_text() == header

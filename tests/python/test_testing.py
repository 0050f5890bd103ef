"""symshape.testing: each expectation passes for a right rule, and fails for a wrong one."""

import math
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import pytest

import symshape
from symshape import Op, Tensor
from symshape.testing import OpCase


@symshape.rule("my.Keep")
def keep(op: Op, x: Tensor, *, most: int) -> tuple[Tensor, Tensor]:
    rows, width = x.with_rank(2)
    op.require(most >= 0, "most must not be negative")
    op.require(width % 2 == 0, "the width must be even")
    kept = op.unknown_size(0, op.min(rows, most))
    return op.tensor([kept, width // 2], x.dtype), op.tensor([kept], "int64")


def keep_case() -> OpCase:
    return OpCase(keep, ["float32[N, W]"]).attr("most", 9)


def test_a_right_rule_passes() -> None:
    case = keep_case().gives("float32[K, W - W // 2]", "int64[K]").bounds("K", 0, "min(N, 9)")
    case.in_doubt(False).needs("W != 3").needs_only("W % 2 == 0").cross_check()
    case.attr("most", np.int64(-1)).fails("must not be negative")
    keep_case().dim("N=0..4").assume("W == 2*N").needs_nothing()
    OpCase("my.Keep", "float32[N]", packs=keep).attr("most", 1).outputs(2).fails("must have rank 2")


@pytest.mark.parametrize(
    "expect",
    [
        lambda case: case.gives("float32[K, W]"),
        lambda case: case.gives("float32[K, W // 2]", "int32[K]"),
        lambda case: case.gives("float32[K, W // 2]").bounds("K", 0, None),
        lambda case: case.needs("W % 4 == 0"),
        lambda case: case.needs_only("W != 3"),
        lambda case: case.needs_nothing(),
        lambda case: case.in_doubt(True),
        lambda case: case.fails("must be even"),
    ],
)
def test_a_wrong_expectation_fails(expect: Callable[[OpCase], object]) -> None:
    with pytest.raises(AssertionError, match="my.Keep"):
        expect(keep_case())


def test_the_cross_check_finds_a_rule_that_treats_constants_differently() -> None:
    two_faced = symshape.rule("my.Op")(lambda op, x: op.tensor([x.with_rank(1)[0].constant or 1], x.dtype))
    case = OpCase(two_faced, "float32[N]").gives("float32[1]")
    with pytest.raises(AssertionError, match="the symbolic answer is"):
        case.cross_check()


def test_an_exception_fails_a_test_and_is_its_cause() -> None:
    careless = symshape.rule("my.Op")(lambda op, x: op.tensor([x.shape[1]], x.dtype))
    for expect, text in (OpCase.gives, "float32[N]"), (OpCase.fails, "out of range"):
        with pytest.raises(AssertionError, match="IndexError") as caught:
            expect(OpCase(careless, "float32[N]"), text)
        assert isinstance(caught.value.__cause__, IndexError)


def test_attributes_arrive_as_they_were_set() -> None:
    seen = []

    @symshape.rule("my.Op")
    def reader(op: Op, x: Tensor, *, value: Any) -> Tensor:
        seen.append((value, op.version))
        return x

    for value in (3, -2.0, 1e-5, 1e30, -math.inf, "a b, [c]=é", "", [], [1, -2], [0.5, 2.0], ["a", "b"]):
        OpCase(reader, "int8[N]").attr("value", value).version(5).needs_nothing()
        assert repr(seen[-1]) == repr((value, 5))

    sized = symshape.rule("my.Op")(lambda op, *, sizes: op.tensor(sizes.integers(), "int8"))
    OpCase(sized, []).value_attr("sizes", "int64[2] = {4, 5}").gives("int8[4, 5]")


def test_it_takes_rule_files_and_built_in_rules(tmp_path: Path) -> None:
    path = tmp_path / "my.rules"
    path.write_text("my.Pairs(x[N]) -> [N // 2, 2] if N % 2 == 0\n")
    OpCase("my.Pairs", "int8[M]", packs=path).gives("int8[M // 2, 2]").needs_only("M % 2 == 0").cross_check()
    OpCase("ai.onnx.Transpose", "int8[A, B]").attr("perm", (1, 0)).gives("int8[B, A]")
    with pytest.raises(AssertionError, match="no pack has a rule"):
        OpCase("my.Pairs", "int8[M]").needs_nothing()


def test_a_new_pack_passes_its_own_tests_and_refuses_nothing(tmp_path: Path) -> None:
    model = Path(symshape.__file__).parent / "share/symshape/examples/models/speech.onnx"
    subprocess.check_call(["symshape", "new-pack", "my_rules.py", "--for", model], cwd=tmp_path)
    printed = subprocess.check_output([sys.executable, "-m", "pytest"], cwd=tmp_path, text=True)
    assert "1 passed, 1 skipped" in printed
    assert not symshape.infer(model, packs=tmp_path / "my_rules.py").missing_rules


def test_a_new_pack_spells_any_op_name_as_the_model_does(tmp_path: Path) -> None:
    names = ["caf\xe9", "\xe9\u202e", 'a"\nb\\', "\xe9\\"]
    nodes = [onnx.helper.make_node(name, ["x"], [f"y{i}"], domain="my") for i, name in enumerate(names)]
    x, y = (onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, [1]) for name in ("x", "y0"))
    graph, model = onnx.helper.make_graph(nodes, "g", [x], [y]), tmp_path / "m.onnx"
    onnx.save(onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("my", 1)]), model)
    subprocess.check_call(["symshape", "new-pack", "my_rules.py", "--for", model], cwd=tmp_path)
    assert not symshape.infer(model, packs=tmp_path / "my_rules.py").missing_rules

"""Rules written in Python: what they can say, their mistakes, and their lifetimes."""

import contextlib
import gc
import math
import subprocess
import sys
import threading
import traceback
import weakref
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.parser
import pytest

import symshape
from symshape import DType, Op, Tensor, Window

SPEECH = Path(symshape.__file__).parent / "share/symshape/examples/models/speech.onnx"

FOLD_SOURCE = """import symshape

@symshape.rule("com.example.Fold")
def _(op, x, *, factor):
    batch, frames, width = x.with_rank(3)
    print("folding")
    op.require(frames % factor == 0, "the frames must be a multiple of factor")
    return op.tensor([batch, frames // factor, width * factor], x.dtype)

@symshape.rule("com.example.Other")
def _(op, x):
    return x
"""


def model_of(graph: str) -> onnx.ModelProto:
    return onnx.parser.parse_model('<ir_version: 8, opset_import: ["" : 17, "my" : 3]> g ' + graph)


ONE_OP = model_of("(float[n, m] x) => (float[?, ?] y) { y = my.Op (x) }")


def infer_with(function: Callable[..., Any], model: onnx.ModelProto = ONE_OP, **settings: Any) -> symshape.Analysis:
    return symshape.infer(model, packs=symshape.rule("my.Op")(function), **settings)


def run_command(*arguments: object, cwd: Path) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, "-m", "symshape", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, check=False, capture_output=True, text=True)


@symshape.rule("com.example.Fold", "custom_op.fold")
def fold(op: Op, x: Tensor, *, factor: int) -> Tensor:
    batch, frames, width = x.with_rank(3)
    op.require(factor > 0, "factor must be positive")
    op.require(frames % factor == 0, "the frames must be a multiple of factor")
    return op.tensor([batch, frames // factor, width * factor], x.dtype)


def test_a_function_a_module_or_a_file_is_a_pack(tmp_path: Path) -> None:
    path = tmp_path / "my_rules.py"
    path.write_bytes(b"\xef\xbb\xbf" + FOLD_SOURCE.replace("\n", "\r\n").encode())
    packs: list[Any] = [fold, [fold, fold], sys.modules[__name__], path, [str(path), path]]
    for pack in packs:
        analysis = symshape.infer(SPEECH, packs=pack)
        assert analysis.outputs["features"].shape == ("batch", "frames // 4", 320)
        assert [condition.holds for condition in analysis.contract] == ["frames % 4 == 0"]
    assert symshape.infer(SPEECH.with_suffix(".json"), packs=fold).contract


def test_a_rule_that_is_not_passed_is_pointed_out() -> None:
    with pytest.warns(symshape.ModelWarning) as caught:
        assert symshape.infer(SPEECH).missing_rules == ("com.example.Fold",)
    assert "only if packs= names it" in str(caught[-1].message)


def test_rewriting_uses_the_rules(tmp_path: Path) -> None:
    rewrites: list[Any] = [symshape.annotate, symshape.simplify]
    for rewrite in rewrites:
        [output] = rewrite(onnx.load(SPEECH), packs=fold).graph.output
        assert output.type.tensor_type.shape.dim[2].dim_value == 320


def test_two_claims_on_an_op_need_a_replacement() -> None:
    first, second = (symshape.rule("my.Op")(lambda op, x: x) for _ in range(2))
    with pytest.raises(symshape.PackError, match="already has a rule"):
        symshape.infer(ONE_OP, packs=[first, second])
    chosen = symshape.rule("my.Op", replace=True)(lambda op, x: x.like("int8"))
    assert symshape.infer(ONE_OP, packs=[chosen, first]).outputs["y"].dtype == "int8"


@pytest.mark.parametrize(
    "formula",
    [
        lambda n, m: 2 * n + m * 3 + 1,
        lambda n, m: 100 - n + -m,
        lambda n, m: (n - 7) // 3 + 9,
        lambda n, m: (n - 7) % 3 + 50 // m + 50 % m,
        lambda n, m: n % -4 + 4 + n // m,
        lambda n, m: np.int64(2) * n + math.prod([n, m]) + sum([n, m]) + np.prod([n, m]),
    ],
)
def test_arithmetic_means_what_it_does_on_ints(formula: Callable[[Any, Any], Any]) -> None:
    analysis = infer_with(lambda op, x: op.tensor([formula(*x.shape), 1], x.dtype))
    for n, m in [(1, 1), (5, 2), (7, 9), (12, 5)]:
        assert analysis.check({"x": (n, m)})["outputs"]["y"] == [formula(n, m), 1]


@pytest.mark.parametrize(
    "condition",
    [
        lambda n, m: (n < m) | (n == 3),
        lambda n, m: (n >= 2) & (m != n) & True,
        lambda n, m: False | (2 > n) | (m <= 2) & (n > m),
    ],
)
def test_conditions_mean_what_they_do_on_ints(condition: Callable[[Any, Any], Any]) -> None:
    def rule(op: Op, x: Tensor) -> Tensor:
        op.require(~condition(*x.shape), "it must not hold")
        return x

    analysis = infer_with(rule)
    for n, m in np.ndindex(4, 4):
        assert bool(analysis.check({"x": (n + 1, m + 1)})) != condition(n + 1, m + 1)


@pytest.mark.parametrize(
    ("shape", "at_10_by_4"),
    [
        (lambda op, n, m: [op.min(n, m, 7), op.max(n, m)], [4, 10]),
        (lambda op, n, m: [op.ceil_div(n, m), op.trunc_div(m - n, 4) + 9], [3, 8]),
        (lambda op, n, m: [op.select(n > m, 1, 2), op.scale32(n, 0.7), op.scale64(n, 0.35)], [1, 7, 3]),
        (lambda op, n, m: [int(op.proved(n + m > m - 1)), int(op.proved(n > m)), op.axis(-1, 3)], [1, 0, 2]),
        (lambda op, n, m: op.broadcast([n, 1], [m], [2, 1, 1]), [2, 10, 4]),
        (lambda op, n, m: op.concat([[n, m], [3, m]], -2), [13, 4]),
        (lambda op, n, m: op.matmul([2, n, m], [4, 5]), [2, 10, 5]),
        (lambda op, n, m: op.reduce([n, m, 3], [1], keep=True), [10, 1, 3]),
        (lambda op, n, m: op.reshape([n, m], [0, 2, -1], zero_copies=True), [10, 2, 2]),
        (lambda op, n, m: [op.slice_size(n, 1, -2, 2), op.slice_size(n, m, 99)], [4, 6]),
        (lambda op, n, m: [op.count_windows(n, Window(3, stride=2), end) for end in ("drop", "keep")], [4, 5]),
        (lambda op, n, m: [op.count_windows(n, Window(3, dilation=2, pad_before=1))], [7]),
        (lambda op, n, m: [op.cover_windows(m, Window(3, 2, pad_after=1)), op.same_padding(n, Window(5, 2))], [8, 3]),
    ],
)
def test_the_sdks_helpers(shape: Callable[..., Any], at_10_by_4: list[int]) -> None:
    analysis = infer_with(lambda op, x: op.tensor(shape(op, *x.shape), x.dtype))
    assert analysis.check({"x": (10, 4)})["outputs"]["y"] == at_10_by_4


def test_attributes_follow_the_signature() -> None:
    seen = []

    def rule(
        op: Op,
        x: Tensor,
        *,
        count: "int",
        scale: float,
        flag: bool,
        mode: str,
        pads: list[int],
        ratios: list[float],
        names: list[str] | None,
        to: DType,
        table: Tensor,
        untyped: Any,
        absent: int = 7,
    ) -> Tensor:
        read = count, scale, flag, mode, pads, ratios, names, to, table.constants(), untyped, absent
        seen.append((*read, op.attribute("lambda", float), op.attribute("nothing", int), op.name, op.version))
        return x

    attributes = """count = 2, scale = 3, flag = 1, mode = "avg", pads = [1, 2], ratios = [0.5], names = ["a"], to = 7,
        table = int64[2] {4, 5}, untyped = [0.25], lambda = 1.5"""
    infer_with(rule, model_of(f"(float[n] x) => (float[?] y) {{ y = my.Op <{attributes}> (x) }}"))
    expected = (2, 3.0, True, "avg", [1, 2], [0.5], ["a"], "int64", [4, 5], [0.25], 7, 1.5, None, "my.Op", 3)
    assert repr(seen[0]) == repr(expected)


def test_operands_may_be_optional_many_or_lists() -> None:
    def rule(op: Op, x: Tensor, bias: Tensor | None = None, *lists: Tensor) -> list[Tensor]:
        items = [item for each in lists for item in each.items()]
        return [op.tensor([bias is None, len(items)], x.dtype), op.tensor_list(items), x]

    graph = "(float[n] x) => (float[?, ?] y) { s = SequenceConstruct (x, x)  y, t = my.Op (x, , s, s) }"
    values = infer_with(rule, model_of(graph)).values
    assert (values["y"].shape, values["t"].items) == ((1, 4), (values["x"],) * 4)


def test_a_signature_that_does_not_fit_the_op_is_the_rules_fault() -> None:
    def wrong_type(op: Op, x: Tensor, *, scale: int) -> Tensor:
        return x

    model = model_of("(float[n] x) => (float[?] y) { y = my.Op <scale = 0.5> (x) }")
    with pytest.raises(symshape.PackError, match=r"`scale`, which the op lacks.*after a `\*`"):
        infer_with(lambda op, x, scale: x, model)
    with pytest.raises(symshape.PackError, match=r"reads 'scale'.*annotate it as float"):
        infer_with(wrong_type, model)


@pytest.mark.parametrize(
    "compare", [lambda x: x.shape[0] == x, lambda x: x != x.shape[0], lambda x: x.shape[0] == x.shape]
)
def test_a_size_is_not_silently_unequal_to_a_tensor_or_a_shape(compare: Callable[[Tensor], Any]) -> None:
    with pytest.raises(symshape.PackError, match="take one size"):
        infer_with(lambda op, x: op.require(compare(x), "it must match") or x)


@pytest.mark.parametrize("divide", [lambda op, a, b: a // b, lambda op, a, b: a % b, Op.ceil_div, Op.trunc_div])
def test_a_division_needs_its_divisor_not_to_be_zero(divide: Callable[..., Any]) -> None:
    analysis = infer_with(lambda op, x: op.tensor([divide(op, x.shape[0], x.shape[1] - 1), 1], x.dtype))
    plan = symshape.Plan(analysis)
    assert [plan.run({"x": (4, m)}).verdict for m in (1, 2)] == ["invalid", "valid"]


def test_a_view_that_outgrows_its_operand_is_in_doubt() -> None:
    plan = symshape.Plan(infer_with(lambda op, x: x.view([x.shape[0], 3])), arena=True)
    assert [plan.run({"x": (4, m)}).verdict for m in (2, 3)] == ["undecided", "valid"]


def test_an_annotation_with_none_makes_a_parameter_optional() -> None:
    def rule(op: Op, *operands: "Tensor | None", axis: int | None) -> Tensor:
        return op.tensor([len(operands), operands.count(None), axis is None], "int8")

    model = model_of("(float[n] x) => (int8[?, ?, ?] y) { y = my.Op (x, , x) }")
    assert infer_with(rule, model).outputs["y"].shape == (3, 1, 1)


def test_elements_pass_on_only_where_the_rule_states_them() -> None:
    model = model_of("(float[n, m] x) => (float[?, ?] y) { s = Shape (x)  t = my.Op (s)  y = ConstantOfShape (t) }")
    stated = infer_with(lambda op, s: op.tensor([2], "int64", s.integers()[::-1]), model)
    assert stated.outputs["y"].shape == ("m", "n")
    for unstated in (lambda op, s: s, lambda op, s: s.view()):
        analysis = infer_with(unstated, model)
        assert {analysis.symbols[str(size)].kind for size in analysis.outputs["y"].shape or ()} == {"open"}


def test_unknowns_indices_and_doubts() -> None:
    kept = infer_with(lambda op, x: op.tensor([op.unknown_size(1, x.shape[0]), 4], "int64"))
    assert kept.symbols[str((kept.outputs["y"].shape or ())[0])] == symshape.Symbol("open", 1, "n", "Op #0")

    def look_up(op: Op, indices: Tensor) -> Tensor:
        op.require_indices(indices, 0, 9)
        op.doubt_unless(indices.shape[0] != 3, "may give anything")
        return indices

    graph = """(float[n] x) => (int64[?] y) <int64 zero = {0}, int64 one = {1}> {
        count = Size (x)  steps = Range (zero, count, one)  y = my.Op (steps) }"""
    analysis = infer_with(look_up, model_of(graph))
    reports = [analysis.check({"x": [n]}) for n in (10, 11, 3)]
    assert [(bool(each), each["decided"]) for each in reports] == [(True, True), (False, True), (False, False)]


def test_a_rule_that_is_stopped_cannot_go_on_to_guess() -> None:
    def stubborn(op: Op, x: Tensor) -> Tensor:
        with contextlib.suppress(BaseException):
            op.leave_open()
        return op.tensor([1, 1], "float32")

    assert infer_with(stubborn, ignore_declared=True).outputs["y"].shape is None


@pytest.mark.parametrize(
    ("function", "cause", "advice"),
    [
        (lambda op, x: x if x.shape[0] == 1 else None, TypeError, r"op\.select"),
        (lambda op, x: x if x.shape[0] > 0 else None, TypeError, r"op\.proved"),
        (lambda op, x: 1 < x.shape[0] < 9, TypeError, r"&, \| and ~"),
        (lambda op, x: max(x.shape), TypeError, r"op\.max"),
        (lambda op, x: x.shape == (2, 3), TypeError, "require_same_shape"),
        (lambda op, x: x.shape[0] or 1, TypeError, "neither true nor false"),
        (lambda op, x: x.shape[0] in {1, 2}, TypeError, "unhashable"),
        (lambda op, x: x.shape[0] == 1 & x.shape[1] == 1, TypeError, r"write \(a == b\)"),
        (lambda op, x: x.shape[0] / 2, TypeError, "a // b"),
        (lambda op, x: 1.5 * x.shape[0], TypeError, "scale32"),
        (lambda op, x: x.shape[0] == 2.0, TypeError, "2.0 is not a size"),
        (lambda op, x: range(x.shape[0]), TypeError, "not an int"),
        (lambda op, x: x.shape[0] + 2**63, OverflowError, "64 bits"),
        (lambda op, x: op.require(x.shape[0], "?"), TypeError, "a comparison or a bool"),
        (lambda op, x: x.shape[2], IndexError, "out of range"),
        (lambda op, x: x.like("float"), ValueError, "'float' is not a dtype"),
        (lambda op, x: x.like().view(), ValueError, "only an operand"),
        (lambda op, x: x.shape, TypeError, "returns a Tensor for each result"),
        (lambda op, x: None, TypeError, "not NoneType"),
        (lambda op, x: sys.exit(1), SystemExit, "SystemExit"),
    ],
)
def test_a_mistake_is_the_packs_and_says_what_to_write(function: Any, cause: type[BaseException], advice: str) -> None:
    with pytest.raises(symshape.PackError, match=advice) as caught:
        infer_with(function)
    assert isinstance(caught.value.__cause__, cause) and "Op #0" in str(caught.value)


def test_constants_compare_as_ints_do() -> None:
    def rule(op: Op, x: Tensor) -> Tensor:
        return op.tensor([1] * x.shape[1] if x.shape[1] == 3 and x.shape[0].constant is None else [], x.dtype)

    assert infer_with(rule, dims={"m": 3}).outputs["y"].shape == (1, 1, 1)


def test_a_misspelt_attribute_is_the_packs_mistake() -> None:
    misspelt = symshape.rule("com.example.Fold")(lambda op, x, *, factr: x)
    with pytest.raises(symshape.PackError, match="'factor'"):
        symshape.infer(SPEECH, packs=misspelt)


def test_an_exception_keeps_its_traceback_even_from_a_branch() -> None:
    def broken(op: Op, x: Tensor) -> Tensor:
        raise KeyError("lost")

    graph = """(bool c, float[n] x) => (float[?] y) { y = If (c) <
        then_branch = a () => (float[?] t) { t = my.Op (x) }, else_branch = b () => (float[?] e) { e = Neg (x) }> }"""
    with pytest.raises(symshape.PackError, match=r"Op #\d.*KeyError: 'lost' \(at .*test_rules.py:\d+\)") as caught:
        infer_with(broken, model_of(graph))
    assert 'raise KeyError("lost")' in "".join(traceback.format_exception(caught.value))


def test_ctrl_c_in_a_rule_stays_what_it_is() -> None:
    def interrupted(op: Op, x: Tensor) -> Tensor:
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        infer_with(interrupted)


@pytest.mark.parametrize(
    ("decorate", "advice"),
    [
        (lambda: symshape.rule(lambda op, x: x), "needs the name of its op"),  # type: ignore[arg-type]
        (lambda: symshape.rule("my.Op")(fold), "one decorator"),
        (lambda: infer_with(lambda: None), "first parameter is the op"),
        (lambda: infer_with(lambda op, x, axis=0: x), r"put attributes after a `\*`"),
        (lambda: infer_with(lambda op, x, **attributes: x), "names each attribute"),
        (lambda: symshape.infer(ONE_OP, packs=[len]), "under @symshape.rule"),  # type: ignore[list-item]
    ],
)
def test_a_bad_definition_is_refused_at_once(decorate: Callable[[], object], advice: str) -> None:
    with pytest.raises(TypeError, match=advice):
        decorate()


@pytest.mark.parametrize(
    "use",
    [
        lambda op, x, n, c: op.name,
        lambda op, x, n, c: op.tensor([1], "int8"),
        lambda op, x, n, c: op.min(1, 2),
        lambda op, x, n, c: x.shape,
        lambda op, x, n, c: n + 1,
        lambda op, x, n, c: ~c,
    ],
)
def test_a_handle_lasts_for_its_call_on_its_thread(use: Callable[..., Any]) -> None:
    kept: list[Any] = []

    def keeper(op: Op, x: Tensor) -> Tensor:
        kept[:] = op, x, x.shape[0], x.shape[0] > 2
        use(*kept)
        with ThreadPoolExecutor(1) as pool:
            assert isinstance(pool.submit(use, *kept).exception(), RuntimeError)
        with pytest.raises(symshape.PackError, match="must keep nothing"):
            infer_with(lambda op, x: use(*kept))
        return x

    assert infer_with(keeper).outputs["y"].shape == ("n", "m")
    with pytest.raises(RuntimeError, match="must keep nothing"):
        use(*kept)
    with pytest.raises(symshape.PackError, match="must keep nothing"):
        infer_with(lambda op, x: use(*kept))


def test_an_analysis_keeps_its_rules_and_no_longer() -> None:
    def make() -> tuple[symshape.Analysis, weakref.ref[Any]]:
        def rule(op: Op, x: Tensor) -> Tensor:
            return op.tensor([2 * x.shape[0], len(cycle)], x.dtype)

        cycle: list[symshape.Analysis | None] = [None]
        cycle[0] = analysis = infer_with(rule)
        return analysis, weakref.ref(rule)

    analysis, rule = make()
    gc.collect()
    assert analysis.check({"x": (0, 1)})["outputs"]["y"] == [0, 1]  # sizes of 0 are inferred anew
    assert analysis.explain("y")["dims"][0]["size"] == "2*n"
    del analysis
    gc.collect()
    assert rule() is None


def test_a_fault_in_a_later_inference_reaches_that_caller() -> None:
    answers = [1]
    analysis = infer_with(lambda op, x: op.tensor([answers[0], 1], x.dtype))
    answers.clear()
    with pytest.raises(symshape.PackError) as caught:
        analysis.check({"x": (0, 1)})
    assert isinstance(caught.value.__cause__, IndexError)


def test_rules_run_on_many_threads_at_once() -> None:
    all_inside = threading.Barrier(4, timeout=30)

    def outcome(number: int) -> object:
        def rule(op: Op, x: Tensor) -> Tensor:
            n = x.shape[0]
            all_inside.wait()
            if number % 2:
                raise ValueError(number)
            return op.tensor([n + number, 1], x.dtype)

        try:
            return infer_with(rule).outputs["y"].shape
        except symshape.PackError as error:
            return repr(error.__cause__)

    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(outcome, range(1, 5)))
    assert outcomes == ["ValueError(1)", ("n + 2", 1), "ValueError(3)", ("n + 4", 1)]


def test_a_program_exits_cleanly_while_a_daemon_thread_infers() -> None:
    script = f"""if True:
        import threading, symshape
        started = threading.Event()
        rule = symshape.rule("com.example.Fold")(lambda op, x: started.set() or x)
        def serve():
            while True:
                symshape.infer({str(SPEECH)!r}, packs=rule)
        threading.Thread(target=serve, daemon=True).start()
        started.wait()"""
    done = subprocess.run([sys.executable, "-c", script], check=False, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize(
    ("arguments", "status", "printed"),
    [
        (["infer", SPEECH], 0, "frames // 4"),
        (["check", SPEECH, "--input", "mel=1x6x80"], 1, "multiple of factor"),
        (["diff", SPEECH, SPEECH, "--format", "json"], 0, '"compatible": true'),
        (["explain", SPEECH, "features"], 0, "Fold #"),
        (["ranges", SPEECH, "--dim", "batch=1", "--dim", "frames=4..40"], 0, "10, 320"),
        (["annotate", SPEECH, "-o", "out.onnx"], 0, ""),
        (["simplify", SPEECH, "-o", "out.onnx"], 0, "nodes"),
        (["cost", SPEECH, "--format", "json"], 0, '"com.example.Fold"'),
        (["guard", SPEECH, "-o", "guard.h"], 0, ""),
        (["test", "../cases.rules"], 0, "1 passed"),
        (["new-pack", "more.py", "--for", SPEECH], 0, "more.py"),
        (["ops"], 0, "my_rules.py"),
    ],
)
def test_each_command_takes_a_python_file(arguments: list[object], status: int, printed: str, tmp_path: Path) -> None:
    (tmp_path / "neighbour.py").write_text("")
    (tmp_path / "my_rules.py").write_text(FOLD_SOURCE + "import neighbour")
    (tmp_path / "cases.rules").write_text("test com.example.Other(int8[N]) -> int8[N]")
    (elsewhere := tmp_path / "elsewhere").mkdir()
    done = run_command(*arguments, "--pack=../my_rules.py", cwd=elsewhere)
    assert (done.returncode, set(done.stderr.split()) - {"folding"}) == (status, set())
    assert printed in done.stdout and "folding" not in done.stdout


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (None, "No such file"),
        ("", "no function under @symshape.rule"),
        ("def f(:", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("\nimport absent_module", 'my_rules.py", line 2'),
        (FOLD_SOURCE.replace("width * factor", "widht"), 'my_rules.py", line 8, in _'),
    ],
    ids=range(6),
)
def test_the_command_blames_a_broken_file(source: str | None, said: str, tmp_path: Path) -> None:
    if source is not None:
        (tmp_path / "my_rules.py").write_text(source)
    done = run_command("infer", SPEECH, "--pack", "my_rules.py", "--format", "json", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr and "pack 'my_rules.py'" in done.stderr

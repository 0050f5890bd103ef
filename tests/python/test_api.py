"""The Python API, as installed from a wheel. tests/python/run builds one and runs these."""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.parser
import pytest

import symshape

PACKAGE = Path(symshape.__file__).parent
EXAMPLES = PACKAGE / "share/symshape/examples"
PYRAMID = Path(__file__).parents[2] / "host/examples/pyramid.onnx"


def model_of(graph: str) -> onnx.ModelProto:
    return onnx.parser.parse_model('<ir_version: 8, opset_import: ["" : 17, "com.example" : 1]> g ' + graph)


JOINED = model_of("(float[a, 4] x, float[b, c] y) => (float[?, ?] z) { z = Concat <axis = 0> (x, y) }")


def test_takes_a_path_bytes_or_a_proto() -> None:
    sources: list[Any] = [PYRAMID, str(PYRAMID), PYRAMID.read_bytes(), onnx.load(PYRAMID)]
    printed = subprocess.check_output(["symshape", "infer", PYRAMID], text=True)
    assert {str(symshape.infer(source)) + "\n" for source in sources} == {printed}


def test_gives_values_and_the_contract() -> None:
    analysis = symshape.infer(JOINED)
    assert analysis.inputs["y"].shape == ("b", "c")
    assert analysis.outputs["z"] == analysis.values["z"]
    assert (analysis.outputs["z"].dtype, analysis.outputs["z"].shape) == ("float32", ("a + b", 4))
    assert str(analysis.outputs["z"]) == "float32[a + b, 4]"
    [condition] = analysis.contract
    assert (condition.holds, condition.ops, analysis.data_conditions) == ("c == 4", ("Concat #0",), ())
    assert analysis.symbols["a"] == symshape.Symbol("input_size", 1, None, None)
    assert analysis.assumptions and not analysis.missing_rules


def test_gives_lists_and_open_sizes() -> None:
    graph = """(float[n, 2] x) => (int64[?, ?] at) {
        at = NonZero (x)  pair = SequenceConstruct (x, x)  rows = SplitToSequence <keepdims = 0> (x) }"""
    analysis = symshape.infer(model_of(graph))
    _, count = analysis.outputs["at"].shape or ()
    assert analysis.symbols[str(count)] == symshape.Symbol("open", 0, "2*n", "NonZero #0")
    pair, rows = analysis.values["pair"], analysis.values["rows"]
    assert (pair.shape, pair.items, pair.length) == (None, (analysis.inputs["x"],) * 2, None)
    assert ([item.shape for item in rows.items or ()], rows.length) == ([(2,)], "n")


def test_settings_reach_the_engine() -> None:
    assert symshape.infer(JOINED, dims={"a": 2, "y[0]": np.int64(3)}).outputs["z"].shape == (5, 4)
    assert symshape.infer(JOINED, dims={"a": (0, None)}).check({"x": (0, 4), "y": (1, 4)})
    assert not symshape.infer(JOINED, assume="a + b <= 4").check({"x": (3, 4), "y": (2, 4)})

    filled = model_of("(int64[2] s, int64 n) => (float[?, ?] y) { t = Mul (s, n)  y = ConstantOfShape (t) }")
    contents: list[Any] = [{"s": [2, 3], "n": 2}, {"s": np.array([2, 3]), "n": np.array(2)}]
    assert {symshape.infer(filled, values=values).outputs["y"].shape for values in contents} == {(4, 6)}

    twins = model_of("(float[n] x, float[n] y) => (float[?] z) { z = Concat <axis = 0> (x, y) }")
    assert not symshape.infer(twins).check({"x": [1], "y": [2]})
    assert symshape.infer(twins, separate_names=True).check({"x": [1], "y": [2]})


def test_check_ranges_and_explain() -> None:
    analysis = symshape.infer(JOINED, dims={"a": (1, 8), "b": (2, 3)})
    good, bad = (analysis.check({"x": (1, 4), "y": (2, width)}) for width in (4, 5))
    assert good and good["decided"] and good["outputs"] == {"z": [3, 4]}
    assert not bad and bad["violations"][0]["op"] == "Concat #0"
    assert str(bad).startswith("error: y[1] = 5")

    ranges = analysis.ranges(budget="a=1MiB", trtexec=True)
    assert ranges["outputs"]["z"] == {"min": [3, 4], "max": [11, 4]}
    assert ranges["budget"]["largest"] == {"a": 8}
    assert "--maxShapes=x:8x4,y:3x4" in str(ranges)
    assert analysis.explain("z")["dims"][0]["size"] == "a + b"


def test_warns_of_an_op_without_a_rule_until_a_pack_has_one(tmp_path: Path) -> None:
    model = model_of("(float[n, c] x) => (float[n, 6] y) { y = com.example.Twice (x) }")
    pack = tmp_path / "example.so"
    subprocess.check_call(["cc", "-shared", "-fPIC", f"-I{PACKAGE}/include", EXAMPLES / "c_example.c", "-o", pack])
    assert symshape.infer(model, packs=[pack]).outputs["y"].shape == ("n", "2*c")

    with pytest.warns(symshape.ModelWarning, match="no rule for 'com.example.Twice'") as caught:
        declared, ignored = symshape.infer(model), symshape.infer(model, ignore_declared=True)
    assert caught[0].filename == __file__
    assert declared.missing_rules == ("com.example.Twice",) and declared.caveats
    assert declared.outputs["y"].assumed and ignored.outputs["y"].shape is None


def test_annotates_a_proto_bytes_or_a_file(tmp_path: Path) -> None:
    before = JOINED.SerializeToString()
    annotated = symshape.annotate(JOINED)
    assert annotated.graph.output[0].type.tensor_type.shape.dim[0].dim_param == "a + b"
    assert JOINED.SerializeToString() == before
    assert onnx.load_from_string(symshape.annotate(before)) == annotated

    path = tmp_path / "model.onnx"
    path.write_bytes(before)
    symshape.annotate(path, path)
    assert onnx.load(path) == annotated
    with pytest.raises(symshape.FileError):
        symshape.annotate(path, tmp_path / "absent/model.onnx")
    with pytest.raises(symshape.ArgumentError, match="needs an output"):
        symshape.annotate(path)  # type: ignore[call-overload]


def test_simplifies_a_proto_or_a_file(tmp_path: Path) -> None:
    model = model_of("(float[n] x, float[n] w) => (float[?] y) { s = Shape (w) e = Expand (x, s) y = Neg (e) }")
    assert len(symshape.simplify(model).graph.node) == 3
    assert [node.op_type for node in symshape.simplify(model, equal_names=True).graph.node] == ["Neg"]

    path = tmp_path / "model.onnx"
    onnx.save(model, path)
    symshape.simplify(path, path, inputs={"*": [5]})
    assert onnx.load(path).graph.output[0].type.tensor_type.shape.dim[0].dim_value == 5
    with pytest.warns(symshape.ModelWarning, match="no rule"):
        symshape.simplify(model_of("(float[n] x) => (float[?] y) { y = Odd (x) }"))


@pytest.mark.parametrize(
    ("model", "settings", "error", "text"),
    [
        ("absent.onnx", {}, symshape.FileError, "No such file"),
        ("a\0b", {}, symshape.ArgumentError, "NUL"),
        (PYRAMID.read_bytes()[:40], {}, symshape.ModelError, "truncated"),
        (b"", {}, symshape.ModelError, "empty"),
        (JOINED, {"dims": {"c": 5}}, symshape.CannotRunError, "Concat #0"),
        (JOINED, {"dims": {"q": 5}}, symshape.ArgumentError, "'q'"),
        (JOINED, {"dims": {"a": 2**70}}, symshape.ArgumentError, "64 bits"),
        (JOINED, {"dims": {"a": 1.5}}, TypeError, "integer"),
        (JOINED, {"packs": "absent.so"}, symshape.PackError, "absent.so"),
        (JOINED, {"dim": {}}, TypeError, "dim"),
        (None, {}, TypeError, "not NoneType"),
    ],
    ids=range(11),
)
def test_errors_are_exceptions(model: Any, settings: Any, error: type[Exception], text: str) -> None:
    with pytest.raises(error, match=text) as caught:
        symshape.infer(model, **settings)
    assert type(pickle.loads(pickle.dumps(caught.value))) is error


def test_a_name_that_is_not_utf8_can_be_passed_back() -> None:
    analysis = symshape.infer(JOINED.SerializeToString().replace(b"\x01z", b"\x01\xff"))
    [name] = analysis.outputs
    assert analysis.explain(name)["type"] == "float32[a + b, 4]"


def test_any_name_and_any_number_is_passed_as_it_is() -> None:
    model = model_of("(float[1, 1, h] x, float[3] s, float[n] other) => (float[?, ?, ?] y) { y = Resize (x, , s) }")
    model.graph.input[0].name = model.graph.node[0].input[0] = "a=b,*"
    model.graph.input[2].name = "a=b,c"
    analysis = symshape.infer(model, values={"s": np.array([1, 1, 0.5], np.float32)}, dims={"a=b,*[2]": (2, 9)})
    assert (analysis.symbols["h"].max, analysis.symbols["n"].max) == (9, None)
    assert analysis.check({"a=b,*": (1, 1, 8), "a=b,c": (5,)})["outputs"] == {"y": [1, 1, 4]}


def test_check_takes_a_feed_and_reads_small_contents() -> None:
    model = model_of("(float[n, 6] x, int64[2] s) => (float[?, ?] y) { y = Reshape (x, s) }")
    analysis, x = symshape.infer(model), np.zeros((2, 6), np.float32)
    assert analysis.check({"x": x, "s": np.array([3, -1])})["outputs"] == {"y": [3, 4]}
    assert not analysis.check({"x": x, "s": np.array([5, -1])})
    assert analysis.check({"x": np.array([2, 6]), "s": np.array([3, -1])})["outputs"] == {"y": [3, 4]}

    scaled = symshape.infer(model_of("(float[1, 1, h] x, float[3] s) => (float[?, ?, ?] y) { y = Resize (x, , s) }"))
    assert scaled.check({"x": np.zeros((1, 1, 8)), "s": np.array([1, 1, 0.5], np.float32)})["outputs"] == {
        "y": [1, 1, 4]
    }


def test_gates() -> None:
    analysis = symshape.infer(PYRAMID)
    assert analysis.works and analysis.works.advice == "height and width multiples of 4"
    assert analysis.check(assume=analysis.works.holds)
    refuted = analysis.check(dims={"height": (32, 1024), "width": 32})
    assert not refuted and refuted["counterexample"] == {"image": [1, 3, 33, 32]}

    fixed = symshape.infer(
        model_of("(float[1, 4] x, float[b, 4] y) => (float[?, ?] z) { z = Concat <axis = 0> (x, y) }")
    )
    wider, narrower = fixed.diff(symshape.infer(JOINED)), symshape.infer(JOINED).diff(fixed)
    assert wider and wider["newly_accepted"] == {"x": [2, 4], "y": [1, 4]}
    assert not narrower and narrower["witness"] == {"x": [2, 4], "y": [1, 4]}


def test_reports_are_plain_data() -> None:
    analysis = symshape.infer(PYRAMID)
    report = analysis.check({"image": (1, 3, 50, 64)})
    command = ["symshape", "check", str(PYRAMID), "--input", "image=1,3,50,64", "--format", "json"]
    assert json.loads(json.dumps(report)) == json.loads(
        subprocess.run(command, check=False, capture_output=True).stdout
    )
    copy = pickle.loads(pickle.dumps(report))
    assert (copy, str(copy), bool(copy), type(copy)) == (report, str(report), False, symshape.CheckReport)
    assert repr(analysis).startswith("<Analysis ('image': float32[batch, 3, height, width]) -> ('merged': float32[")
    assert "&lt;script" in analysis._repr_html_()


def chain_of(length: int) -> bytes:
    nodes = " ".join(f"v{index + 1} = Concat <axis = 0> (v{index}, v0)" for index in range(length))
    return bytes(model_of(f"(float[n] v0) => (float[?] v{length}) {{ {nodes} }}").SerializeToString())


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_answers_whatever_its_parents_threads_were_doing() -> None:
    model, done = chain_of(300), threading.Event()
    latest = [symshape.infer(model)]

    def query() -> None:
        while not done.is_set():
            latest[0] = analysis = symshape.infer(model)
            assert analysis.values and analysis.check({"v0": [2]})

    with ThreadPoolExecutor(2) as pool:
        queries = [pool.submit(query) for _ in range(2)]
        try:
            for _ in range(20):
                if (child := os.fork()) == 0:
                    signal.signal(signal.SIGALRM, signal.SIG_DFL)
                    signal.alarm(30)
                    os._exit(len(latest[0].values) != 301 or not symshape.infer(JOINED).outputs)
                assert os.waitpid(child, 0)[1] == 0
        finally:
            done.set()
    assert [each.result() for each in queries] == [None, None]


def test_ctrl_c_stops_a_call(tmp_path: Path) -> None:
    """Each rule takes 10 ms, and the first sends the signal. The last ends the process, if it is reached."""
    source = """
        #include <signal.h>
        #include <unistd.h>
        #include <symshape/pack.h>
        static symshape_outcome rule(const symshape_host* host, symshape_op* op, const void* data) {
          static int calls;
          if (++calls == 1) raise(SIGINT);
          if (calls == 100) _exit(3);
          usleep(10000);
          return SYMSHAPE_LEFT_OPEN;
        }
        static symshape_outcome add(const symshape_host* host, symshape_registry* registry) {
          return host->add_rule(registry, "com.example.Slow", rule, 0, 0);
        }
        SYMSHAPE_DEFINE_C_PACK("slow", add);"""
    command = ["cc", "-shared", "-fPIC", f"-I{PACKAGE}/include", "-xc", "-", "-o", str(tmp_path / "slow.so")]
    subprocess.run(command, input=source, text=True, check=True)
    model = model_of("() => (float y0) {" + " ".join(f"y{index} = com.example.Slow ()" for index in range(100)) + "}")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        symshape.infer(model, packs=tmp_path)
    signal.signal(signal.SIGINT, before)
    assert symshape.infer(JOINED).outputs["z"].shape == ("a + b", 4)


def test_threads_share_an_analysis() -> None:
    analysis = symshape.infer(JOINED)
    with ThreadPoolExecutor(8) as pool:
        reports = pool.map(lambda rows: analysis.check({"x": (rows, 4), "y": (1, 4)}), range(1, 65))
    assert [report["outputs"]["z"][0] for report in reports] == list(range(2, 66))


def test_inference_releases_the_gil(tmp_path: Path) -> None:
    """The rule waits for a Python thread, which can run only if the GIL is free."""
    (asked, ask), (answered, answer) = os.pipe(), os.pipe()
    source = f"""
        #include <poll.h>
        #include <unistd.h>
        #include <symshape/pack.h>
        static symshape_outcome rule(const symshape_host* host, symshape_op* op, const void* data) {{
          struct pollfd reply = {{{answered}, POLLIN}};
          if (write({ask}, "?", 1) != 1 || poll(&reply, 1, 30000) != 1) return host->reject(op, "the GIL is held");
          return SYMSHAPE_LEFT_OPEN;
        }}
        static symshape_outcome add(const symshape_host* host, symshape_registry* registry) {{
          return host->add_rule(registry, "com.example.Wait", rule, 0, 0);
        }}
        SYMSHAPE_DEFINE_C_PACK("waits", add);"""
    command = ["cc", "-shared", "-fPIC", f"-I{PACKAGE}/include", "-xc", "-", "-o", str(tmp_path / "waits.so")]
    subprocess.run(command, input=source, text=True, check=True)
    threading.Thread(target=lambda: os.write(answer, os.read(asked, 1)), daemon=True).start()
    analysis = symshape.infer(model_of("() => (float y) { y = com.example.Wait () }"), packs=tmp_path)
    assert not analysis.missing_rules


def test_evaluate_gives_sizes_and_truths() -> None:
    assert symshape.evaluate("floor(f32(h*f32(64*f32(1 / min(h, w)))))", {"h": np.int64(41), "w": 41}) == 63
    assert symshape.evaluate(3, {}) == 3
    assert symshape.evaluate("h % 4 in (0, 3)", {"h": 7}) is True
    with pytest.raises(symshape.ArgumentError, match="needs a size for 'w'"):
        symshape.evaluate("h*w", {"h": 7})


def test_the_command_keeps_its_exit_status() -> None:
    command = [sys.executable, "-m", "symshape", "check", str(PYRAMID), "--input", "image=1,3,50,64"]
    assert subprocess.run(command, check=False, capture_output=True).returncode == 1

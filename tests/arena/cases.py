"""The models that arenas and guards are tried on: our own, and those of a corpus."""

from __future__ import annotations

import json
import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import onnx
import onnx.parser

Request = dict[str, list[int]]


@dataclass
class Case:
    model: Path
    requests: list[Request]  # that run
    arguments: list[str] = field(default_factory=list)
    rejected: list[Request] = field(default_factory=list)
    is_limited: bool = False  # the arguments limit every size


ATTENTION = """(float[batch, new, 8] x, float[batch, past, 8] cache) => (float[?, ?, 8] y, float[?, ?, 8] keys) {
  keys = Concat<axis=1>(cache, x)
  turned = Transpose<perm=[0, 2, 1]>(keys)
  scores = MatMul(x, turned)
  shape = Shape(scores)
  flat = Flatten<axis=2>(scores)
  weights = Softmax(flat)
  unflat = Reshape(weights, shape)
  mixed = MatMul(unflat, keys)
  left, right = Split<axis=2, num_outputs=2>(mixed)
  gate = Sigmoid(right)
  joined = Concat<axis=2>(gate, left)
  y = Add(joined, x)
}"""
FILTER = """(float[rows, columns] x) => (float[?] y, float[?, ?] repeated) {
  half = Constant<value_float=0.5>()
  high = Greater(x, half)
  places = NonZero(high)
  pairs = Transpose(places)
  picked = GatherND(x, pairs)
  y = Exp(picked)
  last = Constant<value_ints=[1]>()
  counts = ReduceSum<keepdims=0>(places, last)
  repeated = Tile(x, counts)
}"""
CONTROL_FLOW = """(float[rows, 4] x) => (float[?, 4] y, float[?, ?, 4] history) {
  a = Tanh(x)
  rows_now = Size(x)
  limit = Constant<value_int=20>()
  is_long = Greater(rows_now, limit)
  b = If(is_long) <
    then_branch = long () => (float[?, 4] c) { twice = Concat<axis=0>(a, x)  c = Neg(twice) },
    else_branch = short () => (float[?, 4] e) { d = Mul(a, x)  e = Abs(d) }>
  turns = Constant<value_int=3>()
  looped, history = Loop(turns, "", b) <
    body = turn (int64 i, bool go, float[?, 4] state) => (bool again, float[?, 4] next, float[?, 4] seen) {
      again = Identity(go)  next = Add(state, b)  seen = Sin(next) }>
  y = Sub(looped, b)
}"""
STATED = """(float[n, 3] x, int64[2] size, float[n] scale) => (float[?, ?] y, float[n] z) {
  y = Reshape(x, size)
  z = Relu(scale)
}"""
BINARY = ("Add", "Sub", "Mul", "Div", "Min", "Max")
UNARY = ("Sqrt", "Neg", "Abs", "Floor", "Ceil", "Round")
CASTS = (str(onnx.TensorProto.FLOAT16), str(onnx.TensorProto.BFLOAT16))
AWKWARD_NAME = 'x */ "\\\n#error ??/ $_ %s é'


def parsed(graph: str) -> onnx.ModelProto:
    return onnx.parser.parse_model(f'<ir_version: 9, opset_import: ["": 18]>\nfixture {graph}')


def float_sizes(seed: int) -> onnx.ModelProto:
    """Its outputs' sizes are random float arithmetic on two input sizes and, for odd seeds, on one from the data."""
    rng = random.Random(seed)
    lines = [
        "rows = Shape<end=1>(x)",
        "columns = Shape<start=1>(x)",
        "found = NonZero(x)",
        "count = Shape<start=1>(found)",
    ]
    outputs = []
    for out in range(6):
        dtype = rng.choice([onnx.TensorProto.FLOAT, onnx.TensorProto.DOUBLE])
        lines.append(f"c{out} = Constant<value_floats=[{rng.uniform(-9, 40):.4f}]>()")
        pool = []
        for source in ["rows", "count" if seed % 2 else "columns", f"c{out}"]:
            pool.append(f"{source}_{out}")
            lines.append(f"{pool[-1]} = Cast<to={dtype}>({source})")
        for step in range(rng.randint(2, 5)):
            name, op = f"v{out}_{step}", rng.choice(2 * BINARY + UNARY + CASTS)
            if op in CASTS:
                lines += [f"{name}_narrow = Cast<to={op}>({pool[-1]})", f"{name} = Cast<to={dtype}>({name}_narrow)"]
            else:
                other = f", {rng.choice(pool)}" if op in BINARY else ""
                lines.append(f"{name} = {op}({pool[-1] if step else rng.choice(pool[:2])}{other})")
            pool.append(name)
        lines += [f"a{out} = Abs({pool[-1]})", f"n{out} = Cast<to=7>(a{out})", f"y{out} = ConstantOfShape(n{out})"]
        outputs.append(f"float[?] y{out}")
    return parsed(f"(float[r, c] x) => ({', '.join(outputs)}) {{ {' '.join(lines)} }}")


def with_awkward_names() -> onnx.ModelProto:
    names = [AWKWARD_NAME, "y" * 5000]
    x, y = (onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, ["n", None]) for name in names)
    node = onnx.helper.make_node("MatMul", names[:1] * 2, names[1:], name=names[0])
    return onnx.helper.make_model(
        onnx.helper.make_graph([node], "names", [x], [y]),
        ir_version=9,
        opset_imports=[onnx.helper.make_opsetid("", 18)],
    )


def saved(model: onnx.ModelProto, path: Path) -> Path:
    onnx.save(model, path)
    return path


def fixtures(folder: Path) -> Iterator[Case]:
    """Those that ONNX Runtime runs, written into the folder."""
    pyramid = Path(__file__).parents[2] / "host/examples/pyramid.onnx"
    yield Case(pyramid, [{"image": [2, 3, 64, 48]}, {"image": [1, 3, 7, 3]}], rejected=[{"image": [1, 3, 50, 64]}])
    turns = [{"x": [2, new, 8], "cache": [2, past, 8]} for new, past in ((5, 3), (1, 200), (40, 0))]
    yield Case(saved(parsed(ATTENTION), folder / "attention.onnx"), turns)
    yield Case(saved(parsed(FILTER), folder / "filter.onnx"), [{"x": [3, 4]}, {"x": [6, 2]}])
    yield Case(saved(parsed(CONTROL_FLOW), folder / "control_flow.onnx"), [{"x": [2, 4]}, {"x": [50, 4]}])
    yield Case(saved(with_awkward_names(), folder / "names.onnx"), [{AWKWARD_NAME: [3, 3]}])


def size_fixtures(folder: Path) -> Iterator[Case]:
    """Those that are only about sizes."""
    stated = saved(parsed(STATED), folder / "stated.onnx")
    limits = ["--dim", "n=2..600", "--assume", "n % 2 == 0"]
    yield Case(stated, [{"x": [4, 3], "size": [2], "scale": [4]}], limits, is_limited=True)
    for seed in range(8):
        yield Case(saved(float_sizes(seed), folder / f"floats_{seed}.onnx"), [{"x": [37, 90]}, {"x": [2049, 1]}])


def corpus(paths: list[Path]) -> Iterator[Case]:
    """Each path is a model with NAME.runs.json beside it, or a folder of them."""
    for model in sorted(each for path in paths for each in (path.iterdir() if path.is_dir() else [path])):
        if model.with_suffix(".runs.json").exists():
            case = json.loads(model.with_suffix(".runs.json").read_text())
            runs = [run["inputs"] for run in case["runs"] if not run.get("off_label")]
            yield Case(model, runs, case.get("args", []), [run["inputs"] for run in case.get("rejected", [])])

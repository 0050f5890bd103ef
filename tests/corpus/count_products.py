#!/usr/bin/env python3
"""Compares `cost` with the products that the recorded shapes of real runs give.

It reads each model itself, and takes no shape from symshape. Only top-level values are recorded, so it skips a model
with products inside a branch or a loop. Exits 1 on any disagreement.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import floor, prod
from pathlib import Path
from typing import Any

import numpy as np
import onnx

Json = Any
Shape = list[int]


@dataclass
class Op:
    kind: str
    operands: list[Any]  # names, or in a run their shapes; a list of them for a list of tensors
    result: Any
    attributes: dict[str, Any]


@dataclass
class Program:
    ops: list[Op] = field(default_factory=list)
    weights: dict[str, Shape] = field(default_factory=dict)
    inputs: dict[str, str] = field(default_factory=dict)  # by value, where a request has another name for it
    nested: set[str] = field(default_factory=set)  # the kinds of op inside regions


def read_onnx(path: Path) -> Program:
    model = onnx.load(path, load_external_data=False)
    program = Program(weights={tensor.name: list(tensor.dims) for tensor in model.graph.initializer})

    def kinds_inside(node: onnx.NodeProto) -> Iterator[str]:
        for inner in (inner for attribute in node.attribute for inner in attribute.g.node):
            yield inner.op_type
            yield from kinds_inside(inner)

    program.nested.update(node.op_type for function in model.functions for node in function.node)
    for node in model.graph.node:
        attributes = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
        if node.op_type == "Constant" and "value" in attributes:
            program.weights[node.output[0]] = list(attributes["value"].dims)
        kind = "ProjectingAttention" if (node.domain, node.op_type) == ("com.microsoft", "Attention") else node.op_type
        program.ops.append(Op(kind, list(node.input), node.output[0] if node.output else "", attributes))
        program.nested.update(kinds_inside(node))
    return program


def read_pir(path: Path) -> Program:
    program = Program()
    lists: dict[str, list[str]] = {}
    for op in json.loads(path.read_text())["program"]["regions"][0]["blocks"][0]["ops"]:
        if op["#"] == "p":
            program.weights[f"%{op['O']['%']}"] = op["O"]["TT"]["D"][1]
            continue
        kind = op["#"].split(".", 1)[1].rstrip("_")
        operands = [f"%{operand['%']}" for operand in op["I"]]
        result = f"%{op['O'][0]['%']}" if op["O"] else ""
        attributes = {each["N"]: each["AT"].get("D") for each in op["A"]}
        if kind.startswith(("full", "assign_value")) and op["O"]:
            program.weights[result] = op["O"][0]["TT"]["D"][1]
        elif kind == "combine":
            lists[result] = operands
        elif kind == "data":
            program.inputs[result] = attributes["name"]
        program.ops.append(Op(kind, [lists.get(name, name) for name in operands], result, attributes))
        program.nested.update(re.findall(r'"#": "1\.(\w+)"', json.dumps(op.get("regions", []))))
    return program


# The operands that bear on the count, in PIR's order.
LEGACY_SLOTS = {
    "deformable_conv": ["Input", "Offset", "Filter"],
    "deformable_conv_v1": ["Input", "Offset", "Filter"],
    "fc": ["Input", "W"],
    "addmm": ["Input", "X", "Y"],
    "bilinear_tensor_product": ["X", "Y", "Weight"],
    "einsum": ["Operands"],
    "rnn": ["Input", "PreState", "WeightList"],
    "lstm": ["Input", "H0", "C0", "Weight"],
    "gru": ["Input", "H0", "Weight"],
    "gru_unit": ["Input", "HiddenPrev", "Weight"],
    "mv": ["X", "Vec"],
}


def read_legacy(path: Path) -> Program:
    from paddle.base.proto import framework_pb2

    blocks = vars(framework_pb2)["ProgramDesc"].FromString(path.read_bytes()).blocks
    program = Program(nested={op.type for block in blocks[1:] for op in block.ops})
    for variable in blocks[0].vars:
        if variable.persistable or min(variable.type.dense_tensor.tensor.dims, default=-1) >= 0:
            program.weights[variable.name] = list(variable.type.dense_tensor.tensor.dims)
    for op in blocks[0].ops:
        given = {slot.parameter: list(slot.arguments) for slot in [*op.inputs, *op.outputs] if slot.arguments}
        slots = LEGACY_SLOTS.get(op.type, ["Input", "Filter"] if "Filter" in given else ["X", "Y"])
        operands = [
            given.get(slot, [""]) if slot in ("Operands", "WeightList") else given.get(slot, [""])[0] for slot in slots
        ]
        result = given.get("Out", given.get("Output", [""]))[0]
        attributes = {each.name.lower(): each.s or each.b or each.i for each in op.attrs}
        program.ops.append(Op(op.type, operands, result, attributes))
    return program


def convolution(weight: int) -> Callable[[Op], int]:
    return lambda op: prod(op.result) * prod(op.operands[weight][1:])


def transposed_convolution(op: Op) -> int:
    return int(prod(op.operands[0]) * prod(op.operands[1][1:]))


def matrix_product(op: Op, left: int = 0) -> int:
    shape = op.operands[left]
    is_transposed = any(op.attributes.get(flag) for flag in ("transA", "transpose_x", "trans_x")) and len(shape) > 1
    rows = 0 if op.attributes.get("transBatchA") else -2
    return int(prod(op.result) * shape[rows if is_transposed else -1])


def flattened_product(attribute: str) -> Callable[[Op], int]:
    return lambda op: prod(op.result) * prod(op.operands[0][op.attributes.get(attribute, 1) :])


def einsum(op: Op, shapes: list[Shape]) -> int:
    """Each step multiplies the next operand in, over every label that is left."""
    equation = op.attributes["equation"]
    text, arrow, result = (
        (equation.decode() if isinstance(equation, bytes) else equation).replace(" ", "").partition("->")
    )
    terms: list[dict[str, int]] = []
    for term, shape in zip(text.split(","), shapes, strict=True):
        hidden = "".join(str(axis) for axis in reversed(range(len(shape) - len(term) + 3)))
        terms.append(dict(zip(term.replace("...", hidden), shape, strict=True)))
    if not arrow:
        result = "..." + "".join(label for label in text if text.count(label) == 1)
    sizes = {label: size for sized in terms for label, size in sized.items() if size != 1}
    labels, total = set(terms[0]), 0
    for step in range(1, len(terms)):
        labels |= set(terms[step])
        total += prod(sizes.get(label, 1) for label in labels)
        labels &= set(result.replace("...", "0123456789")).union(*terms[step + 1 :])
    return total


def onnx_recurrent(op: Op) -> int:
    x, w, r = op.operands[:3]
    return int(x[0] * x[1] * (prod(w) + prod(r)))


def paddle_rnn(op: Op) -> int:
    x, _, weights = op.operands[:3]
    return int(x[0] * x[1] * sum(prod(weight) for weight in weights if len(weight) == 2))


def attention(past: int) -> Callable[[Op], int]:
    """Each element of the query meets each key, and each of the result each value."""

    def count(op: Op) -> int:
        query, key = op.operands[:2]
        cached = op.operands[past][2] if len(op.operands) > past and op.operands[past] is not None else 0
        if len(query) == 5 or key is None:
            return int(2 * prod(op.result) * (query[1] + cached))
        return int((prod(query) + prod(op.result)) * (key[2 if len(key) == 4 else 1] + cached))

    return count


def projecting_attention(op: Op) -> int:
    x, weights = op.operands[:2]
    cached = op.operands[4][3] if len(op.operands) > 4 and op.operands[4] is not None else 0
    key_width = (weights[1] - op.result[2]) // 2
    return int(x[0] * x[1] * (prod(weights) + (key_width + op.result[2]) * (x[1] + cached)))


COUNTS: dict[str, Callable[[Op], int]] = {
    kind: count
    for kinds, count in [
        ("Conv FusedConv ConvInteger DeformConv conv2d conv3d depthwise_conv2d", convolution(1)),
        ("deformable_conv deformable_conv_v1", convolution(2)),
        ("QLinearConv", convolution(3)),
        ("ConvTranspose conv2d_transpose conv3d_transpose depthwise_conv2d_transpose", transposed_convolution),
        ("MatMul Gemm FusedGemm FusedMatMul MatMulInteger QLinearMatMul QGemm MatMulNBits", matrix_product),
        ("MatMulIntegerToFloat DynamicQuantizeMatMul matmul matmul_v2 bmm mv dot linear_v2", matrix_product),
        ("addmm baddbmm", lambda op: matrix_product(op, 1)),
        ("mul matmul_with_flatten", flattened_product("x_num_col_dims")),
        ("fc", flattened_product("in_num_col_dims")),
        ("bilinear bilinear_tensor_product", lambda op: op.operands[0][0] * prod(op.operands[2])),
        ("Einsum", lambda op: einsum(op, op.operands)),
        ("einsum", lambda op: einsum(op, op.operands[0])),
        ("RNN GRU LSTM", onnx_recurrent),
        ("rnn", paddle_rnn),
        ("lstm", lambda op: op.operands[0][0] * prod(op.operands[3])),
        ("gru gru_unit", lambda op: op.operands[0][0] * prod(op.operands[2])),
        ("Attention", attention(4)),
        ("MultiHeadAttention", attention(6)),
        ("ProjectingAttention", projecting_attention),
    ]
    for kind in kinds.split()
}


def real_count(program: Program, run: Json) -> int:
    shapes = program.weights | run["inputs"] | run["shapes"]
    shapes |= {value: run["inputs"][name] for value, name in program.inputs.items() if name in run["inputs"]}

    def shape_of(name: Any) -> Any:
        return [shape_of(item) for item in name] if isinstance(name, list) else shapes.get(name)

    counted = (op for op in program.ops if op.kind in COUNTS)
    return sum(
        COUNTS[op.kind](Op(op.kind, shape_of(op.operands), shape_of(op.result), op.attributes)) for op in counted
    )


def ask(program: Path, *arguments: str) -> Json:
    line = [str(program), *arguments, "--format", "json", "--ignore-declared"]
    return json.loads(subprocess.run(line, capture_output=True, text=True, timeout=300, check=True).stdout)


def value_of(formula: int | str, sizes: dict[str, int]) -> int:
    def broadcast(*given: int) -> int:
        return next((size for size in given if size != 1), 1)

    def f32(number: float) -> float:
        return float(np.float32(number))

    return int(eval(str(formula), {"broadcast": broadcast, "f32": f32, "floor": floor}, sizes))


def judge(symshape: Path, model: Path) -> str:
    program = {".onnx": read_onnx, ".json": read_pir, ".pdmodel": read_legacy}[model.suffix](model)
    if program.nested & COUNTS.keys():
        return "skipped: products in a region"
    if not any(op.kind in COUNTS for op in program.ops):
        return "skipped: no products that this script counts"
    record = json.loads(model.with_suffix(".runs.json").read_text())
    arguments = [str(model), *record.get("args", [])]
    report = ask(symshape, "cost", *arguments)
    runs = [run for run in record["runs"] if not run.get("off_label")]
    results = (op.result for op in program.ops if op.kind in COUNTS)
    if any(name and name not in runs[0]["shapes"] and name not in program.weights for name in results):
        return "skipped: a product's shape is not recorded"
    inferred = ask(symshape, "infer", *arguments)
    is_open = (
        not (report["open"] | inferred["input_elements"]).keys().isdisjoint(re.findall(r"\w+", str(report["macs"])))
    )
    for run in [] if is_open else runs:
        sizes = {
            name: size
            for port, dims in inferred["inputs"].items()
            for name, size in zip(dims or [], run["inputs"].get(port, []), strict=False)
        }
        found = value_of(report["macs"], sizes)
        if found != real_count(program, run):
            print(f"{model.stem}: at {run['inputs']} the formula gives {found}, not {real_count(program, run)}")
            return "wrong"

    # With a request it is a number, or a range where the data has a say.
    run = runs[-1]
    request = [f"--input={name}={','.join(map(str, shape))}" for name, shape in run["inputs"].items()]
    at_sizes, real = ask(symshape, "cost", *arguments, *request), real_count(program, run)
    least, most = at_sizes["macs_range"]["min"], at_sizes["macs_range"]["max"]
    if least > real or (most is not None and most < real) or (not is_open and at_sizes["macs"] != real):
        print(f"{model.stem}: --input gives {at_sizes['macs']}, from {least} to {most}, not {real}")
        return "wrong"
    return "within its range: the data has a say" if is_open else "equal"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the symshape program")
    parser.add_argument("suites", type=Path, nargs="+", help="folders of cases")
    options = parser.parse_args()
    is_right = True
    for suite in options.suites:
        models = [path for path in sorted(suite.iterdir()) if path.with_suffix(".runs.json").exists()]
        outcomes = Counter(judge(options.program, model) for model in models)
        print(f"{suite.name}: {dict(outcomes.most_common())}")
        is_right &= outcomes["wrong"] == 0 and outcomes["equal"] > 0
    return 0 if is_right else 1


if __name__ == "__main__":
    sys.exit(main())

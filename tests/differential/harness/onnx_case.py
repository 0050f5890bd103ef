"""Builds an ONNX model, and runs it on ONNX Runtime."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

from harness.case import Array, Case, Input, Model, Observed, Step

onnxruntime.set_default_logger_severity(4)

custom_op_libraries: list[str] = []  # that every session loads


def dtype_number(name: str) -> int:
    """The number that attributes such as Cast's `to` take, for a name of NumPy's or ml_dtypes'."""
    return int(onnx.TensorProto.STRING if name == "str" else helper.np_dtype_to_tensor_dtype(np.dtype(name)))


@cache
def _dtype_name(dtype: np.dtype[Any]) -> str:
    return "string" if dtype.kind in "OU" else dtype.name


def _observe(result: Any) -> Observed:
    if isinstance(result, list):
        return [(_dtype_name(item.dtype), item.shape) for item in result]
    if isinstance(result, np.ndarray):
        return _dtype_name(result.dtype), result.shape
    return _dtype_name(helper.tensor_dtype_to_np_dtype(result.element_type())), tuple(result.shape())


def _runner(model: onnx.ModelProto) -> Callable[[dict[str, Array]], dict[str, Observed]]:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    for library in custom_op_libraries:
        options.register_custom_ops_library(library)
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"], enable_fallback=False
    )
    names = [port.name for port in session.get_outputs() if "map(" not in port.type]
    # Arrays cannot hold the narrow dtypes, and OrtValues made in Python cannot hold strings or show a sequence.
    needs_arrays = any(
        "string" in port.type or not port.type.startswith("tensor")
        for port in session.get_inputs() + session.get_outputs()
    )

    def run(arrays: dict[str, Array]) -> dict[str, Observed]:
        if needs_arrays:
            results = session.run(names, arrays)
        else:
            values = {name: onnxruntime.OrtValue.ortvalue_from_numpy(array) for name, array in arrays.items()}
            results = session.run_with_ort_values(names, values)
        return {name: _observe(result) for name, result in zip(names, results, strict=True) if result is not None}

    return run


class OnnxCase(Case):
    """Values are names. The results of every node are compared."""

    def __init__(self, seed: str) -> None:
        super().__init__(seed)
        self.opset = 21  # a generator may set another
        self.ml_opset = 5
        self.nodes: list[onnx.NodeProto] = []
        self._constants: dict[str, Array] = {}

    def declare(self, declared: Input) -> str:
        return declared.name

    def constant(self, value: Any, dtype: str | None = None) -> str:
        """Python's integers become int64, as does an empty list, and its floats float32."""
        array = np.asarray(value, dtype)
        if dtype is None and not isinstance(value, np.ndarray | np.generic) and array.dtype == np.float64:
            array = array.astype(np.float32 if array.size else np.int64)
        name = f"c{len(self._constants)}"
        self._constants[name] = array
        return name

    def node(self, op: str, /, *operands: Any, **attributes: Any) -> str:
        """Adds a node with one result.

        `op` is "Conv", "com.microsoft.Gelu" or "ai.onnx.ml.Scaler". An operand is a value, None to omit it, or what
        `constant` takes. An attribute that is None is left out, and an array becomes a tensor.
        """
        return self.multi(1, op, *operands, **attributes)[0]

    def multi(self, count: int, op: str, /, *operands: Any, **attributes: Any) -> list[str]:
        """As `node`, with `count` results."""
        names = ["" if item is None else item if isinstance(item, str) else self.constant(item) for item in operands]
        while names and not names[-1]:
            names.pop()
        domain, _, op_type = op.rpartition(".")
        results = [f"v{len(self.nodes)}" + (f"_{index}" if count > 1 else "") for index in range(count)]
        node = helper.make_node(op_type, names, results, domain=domain)
        for name, value in attributes.items():
            if isinstance(value, np.ndarray):
                node.attribute.append(helper.make_attribute(name, numpy_helper.from_array(value)))
            elif value is not None:
                kind = onnx.AttributeProto.INTS if value in ([], ()) else None
                node.attribute.append(helper.make_attribute(name, value, attr_type=kind))
        self.nodes.append(node)
        return results

    def run_example(self) -> dict[str, Observed]:
        """Runs the nodes so far at the first run's sizes. Raises if they cannot run."""
        return _runner(self._model())({each.name: each.array(each.shape_in(0)) for each in self.inputs})

    def build(self, generate: Callable[[], object], stem: Path) -> Model:
        generate()
        model = self._model()
        path = stem.with_suffix(".onnx")
        path.write_bytes(model.SerializeToString())
        return Model(path, [self._step(node) for node in self.nodes], _runner(model))

    def _model(self) -> onnx.ModelProto:
        inputs = [
            helper.make_tensor_value_info(
                each.name,
                dtype_number(each.dtype),
                [dim if isinstance(dim, int) else f"{each.name}_{axis}" for axis, dim in enumerate(each.dims)],
            )
            for each in self.inputs
        ]
        outputs = [helper.make_empty_tensor_value_info(name) for node in self.nodes for name in node.output]
        constants = [numpy_helper.from_array(array, name) for name, array in self._constants.items()]
        versions = {node.domain: 1 for node in self.nodes} | {"": self.opset, "ai.onnx.ml": self.ml_opset}
        return helper.make_model(
            helper.make_graph(self.nodes, "case", inputs, outputs, constants),
            opset_imports=[helper.make_opsetid(domain, version) for domain, version in versions.items()],
            ir_version=10,
        )

    def _step(self, node: onnx.NodeProto) -> Step:
        def spell(name: str) -> str:
            array = self._constants.get(name)
            if array is None:
                return name or "None"
            return str(array.tolist()) if array.size <= 12 else f"{array.dtype}{list(array.shape)}"

        parts = [spell(name) for name in node.input] + [helper.printable_attribute(each) for each in node.attribute]
        text = f"{node.op_type}-{self.opset}({', '.join(map(str, parts))})"
        return Step(f"{node.domain or 'ai.onnx'}.{node.op_type}", list(node.input), list(node.output), text)

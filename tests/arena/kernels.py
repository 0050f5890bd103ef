#!/usr/bin/env python3
"""Runs ONNX models node by node in ONNX Runtime with every result in the arena, and expects the whole model's outputs.

A view's op is not run. An op with regions runs whole, after noise is written where their values lie.
"""

from __future__ import annotations

import argparse
import ctypes
import json
import math
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from ctypes import POINTER, byref, c_char_p, c_int32, c_int64, c_size_t, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.inliner
import onnxruntime as ort
from cases import Case, Request, corpus, fixtures
from onnx import helper, numpy_helper

sys.path.append(str(Path(__file__).resolve().parents[1] / "differential"))

from harness.library import INVALID, Library, _Buffer, _Option, _PlanInfo, _request

VIEW = 3
ALIGNMENT = 64
NOISE = 0xA5


class _Value(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("role", c_int32))


class _Graph(ctypes.Structure):
    _fields_ = (("op_count", c_size_t), ("ops", c_void_p), ("count", c_size_t), ("values", POINTER(POINTER(_Value))))


class _Arena(ctypes.Structure):
    _fields_ = (
        ("bytes", c_int64),
        ("live_bytes", c_int64),
        ("is_complete", c_int32),
        ("value_count", c_size_t),
        ("offsets", POINTER(c_int64)),
        ("sizes", POINTER(c_int64)),
    )


class Arena:
    """Real memory, laid out by a plan for one request after another."""

    def __init__(self, library: Library, model: onnx.ModelProto, arguments: list[str]) -> None:
        pairs = zip(arguments[::2], arguments[1::2], strict=True)
        options = [_Option(name[2:].encode(), value.encode()) for name, value in pairs]
        data = model.SerializeToString()
        loaded = library.make("model_from_bytes", data, c_size_t(len(data)))
        analysis = library.make(
            "infer", library.engine, loaded, (_Option * len(options))(*options), c_size_t(len(options))
        )
        graph = ctypes.cast(library.make("graph_describe", library.make("graph_create", analysis)), POINTER(_Graph))[0]
        values = [graph.values[i][0] for i in range(graph.count)]
        self._indices = {value.name.decode(): i for i, value in enumerate(values) if value.name}
        self.views = {value.name.decode() for value in values if value.role == VIEW}
        names = (c_char_p * len(self._indices))(*(name.encode() for name in self._indices))
        self._library = library
        self._plan = library.make("plan_create_arena", analysis, names, c_size_t(len(names)), c_size_t(ALIGNMENT))
        info = ctypes.cast(library.make("plan_describe", self._plan), POINTER(_PlanInfo))[0]
        self._scratch = (c_int64 * (info.scratch_bytes // 8))()
        self._buffer_array = (_Buffer * len(names))()
        self._buffers = dict(zip(self._indices, self._buffer_array, strict=True))
        self._layout = _Arena()
        self._memory = np.empty(0, np.uint8)

    def lay_out(self, shapes: list[list[int]]) -> None:
        verdict = c_int32()
        scratch = (self._scratch, c_size_t(ctypes.sizeof(self._scratch)))
        buffers = (self._buffer_array, c_size_t(len(self._buffer_array)))
        results = (byref(self._layout), byref(verdict))
        self._library.call("plan_run_arena", self._plan, *_request(shapes), *scratch, *buffers, *results)
        if verdict.value == INVALID:
            raise RuntimeError("the plan refuses the request")
        self._memory = np.empty(self._layout.bytes, np.uint8)

    def room(self, name: str) -> np.ndarray | None:
        index = self._indices.get(name)
        if index is None or (offset := self._layout.offsets[index]) < 0:
            return None
        if offset % ALIGNMENT != 0 or offset + self._layout.sizes[index] > self._layout.bytes:
            raise RuntimeError(f"{name} is not aligned, or not within the arena")
        return self._memory[offset : offset + self._layout.sizes[index]]

    def tensor(self, name: str, like: np.ndarray | None = None) -> np.ndarray | None:
        """Over the arena's bytes, with the plan's shape if that is exact, and otherwise that of `like`."""
        room = self.room(name)
        if room is None or (like is None and not self._buffers[name].exact):
            return None
        buffer = self._buffers[name]
        shape = buffer.shape[: buffer.rank] if like is None else like.shape
        return np.ndarray(shape, helper.tensor_dtype_to_np_dtype(buffer.dtype) if like is None else like.dtype, room)


def subgraphs(node: onnx.NodeProto) -> Iterator[onnx.GraphProto]:
    for attribute in node.attribute:
        if attribute.HasField("g"):
            yield attribute.g
            for inner in attribute.g.node:
                yield from subgraphs(inner)


def read_by(node: onnx.NodeProto) -> Iterator[str]:
    yield from node.input
    for graph in subgraphs(node):
        yield from (name for inner in graph.node for name in inner.input)
        yield from (port.name for port in graph.output)


def runnable(path: Path) -> onnx.ModelProto:
    """With random weights in place of those that are in other files, and its random ops seeded."""
    model, rng = onnx.load(path, load_external_data=False), np.random.default_rng(0)
    model = onnx.inliner.inline_local_functions(model) if model.functions else model
    for graph in [model.graph, *(inner for node in model.graph.node for inner in subgraphs(node))]:
        for tensor in [*graph.initializer, *(a.t for node in graph.node for a in node.attribute if a.HasField("t"))]:
            if tensor.data_location == onnx.TensorProto.EXTERNAL:
                dtype, shape = helper.tensor_dtype_to_np_dtype(tensor.data_type), tuple(tensor.dims)
                spread = rng.standard_normal(shape, np.float32) / math.sqrt(math.prod(shape[1:]))
                numbers = spread if len(shape) > 1 and dtype.kind == "f" else rng.uniform(0.5, 1.5, shape)
                tensor.CopyFrom(numpy_helper.from_array(numbers.astype(dtype), tensor.name))
        for node in graph.node:
            if node.op_type.startswith("Random") and all(attribute.name != "seed" for attribute in node.attribute):
                node.attribute.append(helper.make_attribute("seed", 1.0))
    return model


def session_for(model: onnx.ModelProto) -> ort.InferenceSession:
    """It does the same arithmetic whether a weight is an input or not."""
    options = ort.SessionOptions()
    options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads, options.log_severity_level, options.enable_cpu_mem_arena = 1, 4, False
    options.add_session_config_entry("session.disable_prepacking", "1")
    return ort.InferenceSession(model.SerializeToString(), options, providers=["CPUExecutionProvider"])


def declaration(name: str, value: Any) -> onnx.ValueInfoProto:
    if isinstance(value, list):
        dtype = helper.np_dtype_to_tensor_dtype(value[0].dtype) if value else onnx.TensorProto.FLOAT
        return helper.make_tensor_sequence_value_info(name, dtype, None)
    return helper.make_tensor_value_info(name, helper.np_dtype_to_tensor_dtype(value.dtype), None)


class Run:
    def __init__(self, model: onnx.ModelProto, arena: Arena, counts: Counter[str]) -> None:
        self.model, self.arena, self.counts = model, arena, counts
        self.values: dict[str, Any] = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}

    def keep(self, name: str, value: Any) -> None:
        """Of a value that was made outside the arena."""
        place = self.arena.tensor(name, value) if isinstance(value, np.ndarray) else None
        if place is not None and name not in self.arena.views:
            place[...] = value
        self.values[name] = value if place is None else place
        self.counts["outside" if place is None else "copied in"] += 1

    def run_node(self, node: onnx.NodeProto) -> None:
        places: dict[str, Any] = {name: self.arena.tensor(name) for name in node.output if name}
        if all(name in self.arena.views and place is not None for name, place in places.items()):
            self.values.update(places)
            self.counts["views"] += len(places)
            return
        inner = [each for graph in subgraphs(node) for each in graph.node]
        for name in {name for each in inner for name in each.output} - self.arena.views:
            if (room := self.arena.room(name)) is not None:
                room[:] = NOISE
        feeds = {name: self.values[name] for name in read_by(node) if name in self.values}
        inputs = [declaration(name, value) for name, value in feeds.items()]
        graph = helper.make_graph([node], "one", inputs, [onnx.ValueInfoProto(name=name) for name in places])
        session = session_for(helper.make_model(graph, ir_version=10, opset_imports=self.model.opset_import))
        if any(value is None or isinstance(value, list) for value in [*feeds.values(), *places.values()]):
            for name, value in zip(places, session.run(None, feeds), strict=True):
                self.keep(name, value)
            return
        binding = session.io_binding()
        for bind, tensors in ((binding.bind_input, feeds), (binding.bind_output, places)):
            for name, tensor in tensors.items():
                bind(name, "cpu", 0, tensor.dtype, tensor.shape, tensor.ctypes.data)
        session.run_with_iobinding(binding)
        self.values.update(places)
        self.counts["bound"] += len(places)


def feeds_for(model: onnx.ModelProto, case: Case, request: Request) -> dict[str, np.ndarray]:
    pairs = zip(case.arguments[::2], case.arguments[1::2], strict=True)
    stated, rng = dict(text.split("=") for flag, text in pairs if flag == "--value"), np.random.default_rng(1)
    feeds = {}
    for port in (port for port in model.graph.input if port.name in request):
        dtype, shape = helper.tensor_dtype_to_np_dtype(port.type.tensor_type.elem_type), request[port.name]
        # A lone number may be a speed, by which a length is divided.
        numbers = rng.uniform(0, 1, shape) if dtype.kind == "f" and math.prod(shape) > 1 else np.ones(shape)
        feeds[port.name] = np.array(
            json.loads(f"[{stated[port.name]}]") if port.name in stated else numbers, dtype
        ).reshape(shape)
    return feeds


def try_case(library: Library, case: Case, most_requests: int, counts: Counter[str]) -> None:
    model = runnable(case.model)
    arena = Arena(library, model, case.arguments)
    for request in case.requests[:most_requests]:
        feeds = feeds_for(model, case, request)
        arena.lay_out([list(value.shape) for value in feeds.values()])
        run = Run(model, arena, counts)
        for name, value in feeds.items():
            run.keep(name, value)
        reads_left = Counter(name for node in model.graph.node for name in read_by(node))
        reads_left.update(port.name for port in model.graph.output)
        for node in model.graph.node:
            run.run_node(node)
            for name in read_by(node):
                reads_left[name] -= 1
                if reads_left[name] == 0:
                    run.values.pop(name, None)
        for port, expected in zip(model.graph.output, session_for(model).run(None, feeds), strict=True):
            np.testing.assert_array_equal(run.values[port.name], expected, f"{port.name} at {request}", strict=True)
        counts["requests"] += 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="*", help="models, or folders of them; the default is our own")
    parser.add_argument("--library", type=Path, default=Path(__file__).parents[2] / "build/lib/libsymshape.so")
    parser.add_argument("--requests", type=int, default=3, help="the most for one model")
    options = parser.parse_args()

    library = Library(options.library)
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for case in corpus(options.corpus) if options.corpus else fixtures(Path(folder)):
            try:
                try_case(library, case, options.requests, counts)
                counts["models"] += 1
            except Exception as error:  # noqa: BLE001, as the runtime's errors share no narrower base
                counts["failed"] += 1
                print(f"{case.model.name}: {type(error).__name__}: {error}"[:1000], flush=True)
    print(f"{counts['models']} models give the same outputs on {counts['requests']} requests; {counts['failed']} fail.")
    print("Values: " + ", ".join(f"{counts[kind]} {kind}" for kind in ("bound", "views", "copied in", "outside")) + ".")
    return 1 if counts["failed"] or not counts["bound"] else 0


if __name__ == "__main__":
    sys.exit(main())

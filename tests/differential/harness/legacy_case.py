"""Builds a .pdmodel, and runs it on the CPU with Paddle 2's executor."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.case import Array, Model, Observed, Step
from harness.paddle_case import PaddleCase, observe, paddle

if not paddle.__version__.startswith("2."):
    raise SystemExit(f"the legacy generators need Paddle 2, not {paddle.__version__}")

_PLUMBING = ("op_", "use_", "with_quant", "mkldnn")


def _tensors(returned: object) -> list[Any]:
    if isinstance(returned, list | tuple):
        return [value for item in returned for value in _tensors(item)]
    return [returned] if isinstance(returned, paddle.static.Variable) else []


def _step(op: Any) -> Step:
    words = [f"{slot}={','.join(op.input(slot))}" for slot in op.input_names if op.input(slot)]
    words += [
        f"{name}={op.desc.attr(name, True)}" for name in op.desc.attr_names(True) if not name.startswith(_PLUMBING)
    ]
    return Step(op.type, op.input_arg_names, op.output_arg_names, f"{op.type}({', '.join(words)})")


class LegacyCase(PaddleCase):
    """Paddle's whole API applies, and `op` adds any op by its slots and attributes."""

    def op(self, op_type: str, /, **arguments: Any) -> Any:
        """Gives the results that are not scratch, or `only` those. A slot that holds a list gets `count` of them."""
        count, only = arguments.pop("count", 1), arguments.pop("only", "")
        block = paddle.static.default_main_program().current_block()
        proto = paddle.base.framework.OpProtoHolder.instance().get_op_proto(op_type)
        given = {name: value for name, value in arguments.items() if value is not None}
        inputs = {slot.name: given.pop(slot.name) for slot in proto.inputs if slot.name in given}
        outputs = {
            slot.name: [block.create_var() for _ in range(count if slot.duplicable else 1)] for slot in proto.outputs
        }
        block.append_op(type=op_type, inputs=inputs, outputs=outputs, attrs=given)
        wanted = only.split() or [slot.name for slot in proto.outputs if not slot.intermediate and not slot.extra]
        results = [variable for name in wanted for variable in outputs[name]]
        return results[0] if len(results) == 1 else results

    def build(self, generate: Callable[[], object], stem: Path) -> Model:
        program = paddle.static.Program()
        with paddle.static.program_guard(program, paddle.static.Program()), paddle.utils.unique_name.guard():
            results = _tensors(generate())
        if not results:
            raise ValueError("the generator returned no tensor")
        saved = program.clone()
        paddle.static.io.prepend_feed_ops(saved, [each.name for each in self.inputs])
        saved.desc._set_version()
        path = stem.with_suffix(".pdmodel")
        path.write_bytes(saved.desc.serialize_to_string())
        executor = paddle.static.Executor(paddle.CPUPlace())

        def run(arrays: dict[str, Array]) -> dict[str, Observed]:
            # A tensor keeps its sizes from one run to the next, so each gets a new scope and a new plan.
            scope = paddle.static.Scope()
            tensors = executor.run(program.clone(), arrays, results, scope=scope, return_numpy=False)
            executor._executor_cache.clear()
            return {result.name: observe(tensor) for result, tensor in zip(results, tensors, strict=True)}

        return Model(path, [_step(op) for op in program.global_block().ops], run)

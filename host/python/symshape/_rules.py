"""Python functions as shape rules."""

from __future__ import annotations

import functools
import inspect
import os
import sys
import traceback
import weakref
from collections.abc import Callable, Iterator, Sequence
from inspect import Parameter
from types import FrameType, NoneType
from typing import Any, Concatenate, Final, Generic, ParamSpec, TypeVar, get_args

from symshape import _native
from symshape._attributes import DType, attribute_kind
from symshape._dims import running
from symshape._errors import RuleStopped
from symshape._op import Op, Tensor

_Arguments = ParamSpec("_Arguments")
_Results = TypeVar("_Results", bound=Tensor | Sequence[Tensor])

MODULE_RULES: Final = "__symshape_rules__"
"""Where a module has the rules that its top level made, by op. One whose name is then reused, as `_` is, still counts."""

_rule_for: Final[weakref.WeakValueDictionary[str, Rule[..., Any]]] = weakref.WeakValueDictionary()


class Rule(Generic[_Arguments, _Results]):
    """What `rule` makes of a function. Give it to `packs=`. Another rule may call it as it would the function."""

    def __init__(
        self, function: Callable[Concatenate[Op, _Arguments], _Results], ops: tuple[str, ...], replace: bool
    ) -> None:
        functools.update_wrapper(self, function, updated=())
        self.ops = ops
        self._function = function
        self._replaces = replace
        parameters = list(inspect.signature(function).parameters.values())
        if not parameters or parameters[0].kind not in (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD):
            raise TypeError("a rule's first parameter is the op, as in `def fold(op, x, *, factor: int)`")
        if parameters[-1].kind is Parameter.VAR_KEYWORD:
            raise TypeError(f"a rule names each attribute that it reads, so it cannot take {parameters[-1]}")
        typed = [each.replace(annotation=_annotation_of(each, function)) for each in parameters[1:]]
        self._operands = [each for each in typed if each.kind is not Parameter.KEYWORD_ONLY]
        self._attributes = [
            (each, attribute_kind(each.name, each.annotation, Tensor))
            for each in typed
            if each.kind is Parameter.KEYWORD_ONLY
        ]
        for operand in self._operands:
            # Read as an operand, it would be missing from every model, and the model would get the blame.
            if operand.default not in (None, Parameter.empty) or _is_plain_data(operand.annotation):
                raise TypeError(f"`{operand}` stands where an operand does; put attributes after a `*`")

    def __call__(self, op: Op, /, *operands: _Arguments.args, **attributes: _Arguments.kwargs) -> _Results:
        return self._function(op, *operands, **attributes)

    def __repr__(self) -> str:
        return f"<Rule for {', '.join(self.ops)}>"

    def _run(self, raw: _native.Op) -> tuple[bytes, BaseException] | None:
        """The host's way in. It gives the rule's own fault, if any: in words, and as it was raised."""
        outer = running.call
        try:
            running.call = object()
            op = Op(raw)
            operands = list(self._read_operands(raw))
            attributes = dict(self._read_attributes(op))
            function: Callable[..., object] = self._function
            _set_results(raw, function(op, *operands, **attributes))
        except RuleStopped:
            pass
        except (Exception, SystemExit) as error:  # noqa: BLE001
            return describe(error).encode(errors="backslashreplace"), error
        finally:
            running.call = outer
        return None

    def _read_operands(self, raw: _native.Op) -> Iterator[Tensor | None]:
        def read(index: int, parameter: Parameter) -> Tensor | None:
            if index < raw.input_count() and (value := raw.input(index)).present():
                return Tensor(value, operand=index)
            if not _is_optional(parameter):
                raise TypeError(
                    f"the rule takes operand {index}, `{parameter.name}`, which the op lacks; annotate it as "
                    "`Tensor | None` if it is optional, or put it after a `*` if it is an attribute"
                )
            return None

        for index, parameter in enumerate(self._operands):
            end = raw.input_count() if parameter.kind is Parameter.VAR_POSITIONAL else index + 1
            yield from (read(each, parameter) for each in range(index, end))

    def _read_attributes(self, op: Op) -> Iterator[tuple[str, object]]:
        for parameter, kind in self._attributes:
            found = op._read_attribute(parameter.name, kind, _is_optional(parameter))
            if found is not None or parameter.default is Parameter.empty:
                yield parameter.name, found


def rule(
    *ops: str, replace: bool = False
) -> Callable[[Callable[Concatenate[Op, _Arguments], _Results]], Rule[_Arguments, _Results]]:
    """Makes a function the shape rule for these ops, which are named as in "com.acme.Fold" or "custom_op.fold".

    The function takes the `Op`, then a `Tensor` for each operand, and after a `*` the attributes. A default or `| None`
    makes one optional. It returns a `Tensor` for each result. It may run many times and on any thread, so it keeps no state.

    replace: take the ops over from another of your packs. A built-in rule always gives way.
    """
    if not ops or not all(isinstance(op, str) and op for op in ops):
        raise TypeError('a rule needs the name of its op, as in @symshape.rule("com.acme.Fold")')

    def decorate(function: Callable[Concatenate[Op, _Arguments], _Results]) -> Rule[_Arguments, _Results]:
        if isinstance(function, Rule):
            raise TypeError(
                'name all the ops in one decorator, as in @symshape.rule("com.acme.Fold", "custom_op.fold")'
            )
        made = Rule(function, ops, replace)
        _rule_for.update(dict.fromkeys(ops, made))
        caller = sys._getframe(1)
        if caller.f_locals is caller.f_globals:
            caller.f_globals.setdefault(MODULE_RULES, {}).update(dict.fromkeys(ops, made))
        return made

    return decorate


def has_python_rule(op: str) -> bool:
    """Anywhere in this process."""
    return op in _rule_for


def describe(error: BaseException) -> str:
    """In one line, with the place in the user's code. Its traceback then starts there too."""
    package = os.path.dirname(__file__)
    while (first := error.__traceback__) and first.tb_next and _folder_of(first.tb_frame) == package:
        error.__traceback__ = first.tb_next
    places = [
        f" (at {frame.f_code.co_filename}:{line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if _folder_of(frame) != package
    ]
    summary = " ".join("".join(traceback.format_exception_only(error)).replace("\0", " ").split())
    return summary + "".join(places[-1:])


def _folder_of(frame: FrameType) -> str:
    return os.path.dirname(frame.f_code.co_filename)


def _annotation_of(parameter: Parameter, function: Callable[..., object]) -> object:
    if not isinstance(parameter.annotation, str):
        return Any if parameter.annotation is Parameter.empty else parameter.annotation
    # The module may import these for a type checker only.
    usual = {"DType": DType, "Sequence": Sequence, "Tensor": Tensor}
    return eval(parameter.annotation, usual | getattr(inspect.unwrap(function), "__globals__", {}))


def _is_optional(parameter: Parameter) -> bool:
    return parameter.default is not Parameter.empty or NoneType in get_args(parameter.annotation)


def _is_plain_data(annotation: object) -> bool:
    return annotation in (int, float, bool, str, list[int], list[float], list[str])


def _set_results(raw: _native.Op, returned: object) -> None:
    results = returned if isinstance(returned, tuple | list) else [returned]
    for index, result in enumerate(results):
        if not isinstance(result, Tensor):
            raise TypeError(
                f"a rule returns a Tensor for each result, such as op.tensor(shape, dtype) or x.like(), "
                f"not {type(result).__name__}"
            )
        # A model may leave results off the end of an op.
        if raw.wants_output(index):
            raw.set_output(index, result._as_result())
            if result._view_of is not None:
                raw.set_view(index, result._view_of)

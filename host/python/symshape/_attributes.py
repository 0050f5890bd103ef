"""How a rule's annotations say what its attributes are."""

import types
import typing
from collections.abc import Sequence
from typing import Any, Final, NewType

DType = NewType("DType", str)
"""For an attribute that holds a dtype, as ONNX's number or Paddle's name. The rule gets NumPy's name."""

_SINGLE: Final[dict[object, str]] = {int: "int", float: "float", bool: "bool", str: "str", DType: "dtype", Any: "any"}
_LISTS: Final[dict[object, str]] = {int: "ints", float: "floats", str: "strs"}


def attribute_kind(name: str, annotation: object, tensor_type: type) -> str:
    """As sdk.cpp names it."""
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType) and len(parts) == 2 and types.NoneType in parts:
        return attribute_kind(name, parts[parts[0] is types.NoneType], tensor_type)
    if origin in (list, Sequence) and parts and parts[0] in _LISTS:
        return _LISTS[parts[0]]
    if annotation is tensor_type:
        return "tensor"
    if annotation in _SINGLE:
        return _SINGLE[annotation]
    raise TypeError(
        f"the attribute {name!r} cannot be {annotation!r}; it is an int, float, bool, str, list[int], list[float], "
        "list[str], symshape.DType or symshape.Tensor"
    )

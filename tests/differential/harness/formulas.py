"""Evaluates the formulas and conditions of a JSON report."""

from __future__ import annotations

import ast
import math
import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any

import numpy as np


class UnboundError(Exception):
    """The formula mentions an open dimension that has no size."""


def _broadcastable(*sizes: int) -> bool:
    return len({size for size in sizes if size != 1}) < 2


def _broadcast(*sizes: int) -> int:
    if not _broadcastable(*sizes):
        raise ArithmeticError
    return max(sizes, key=lambda size: size != 1)


def _narrowing(digits: int, least_exponent: int, limit: float) -> Callable[[float], float]:
    def narrowed(number: float) -> float:
        unit = Fraction(2) ** (max(math.frexp(number)[1], least_exponent) - digits)
        nearest = float(round(Fraction(number) / unit) * unit)
        if abs(nearest) >= limit:
            raise OverflowError
        return nearest

    return narrowed


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "min": min,
    "max": max,
    "broadcast": _broadcast,
    "broadcastable": _broadcastable,
    "scale32": lambda size, scale: int(np.float32(size) * np.float32(scale)),
    "scale64": lambda size, scale: int(size * float(scale)),
    "bf16": _narrowing(8, -125, 2.0**128),
    "f16": _narrowing(11, -13, 2.0**16),
    "f32": _narrowing(24, -125, 2.0**128),
    "f64": float,
    "abs": abs,
    "round": round,
    **{name: getattr(math, name) for name in ("floor", "ceil", "trunc", "sqrt", "isqrt")},
}


def evaluate(formula: int | str, sizes: Mapping[str, int]) -> int | None:
    """None where the formula is undefined, as for a zero divisor."""
    if isinstance(formula, int):
        return formula
    try:
        return int(_value(ast.parse(formula, mode="eval").body, sizes))
    except (ArithmeticError, ValueError):
        return None


_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: lambda a, b: Fraction(a) / Fraction(b),
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.In: lambda item, items: item in items,
    ast.NotIn: lambda item, items: item not in items,
}


def _value(node: ast.expr, sizes: Mapping[str, int]) -> Any:
    match node:
        case ast.Constant(value):
            return value
        case ast.Name(name):
            if name not in sizes:
                raise UnboundError(name)
            return sizes[name]
        case ast.Tuple(items):
            return [_value(item, sizes) for item in items]
        case ast.UnaryOp(op, operand):
            return _OPERATORS[type(op)](_value(operand, sizes))
        case ast.BinOp(left, op, right):
            return _OPERATORS[type(op)](_value(left, sizes), _value(right, sizes))
        case ast.BoolOp(op, operands):
            return (all if isinstance(op, ast.And) else any)(_value(operand, sizes) for operand in operands)
        case ast.Compare(first, ops, rest):
            values = [_value(operand, sizes) for operand in [first, *rest]]
            return all(_OPERATORS[type(op)](values[i], values[i + 1]) for i, op in enumerate(ops))
        case ast.IfExp(condition, if_true, if_false):
            return _value(if_true if _value(condition, sizes) else if_false, sizes)
        case ast.Call(ast.Name(name), arguments) if name in _FUNCTIONS:
            return _FUNCTIONS[name](*(_value(argument, sizes) for argument in arguments))
    raise SyntaxError(ast.unparse(node))

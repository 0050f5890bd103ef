"""Symbolic shape inference for Paddle and ONNX models. Start with `infer`, `annotate` or `simplify`."""

from symshape._analysis import Analysis
from symshape._arena import Arena
from symshape._attributes import DType
from symshape._dims import Cond, Dim
from symshape._errors import (
    ArgumentError,
    CannotRunError,
    Error,
    FileError,
    LimitError,
    ModelError,
    ModelWarning,
    PackError,
)
from symshape._formulas import evaluate
from symshape._graph import Graph, GraphOp, GraphValue, Region
from symshape._inference import annotate, infer, simplify
from symshape._native import version as _version
from symshape._op import Op, Tensor, Window
from symshape._plan import Buffer, Plan, PlanResult
from symshape._records import CheckReport, Condition, DiffReport, Report, Symbol, Value
from symshape._rules import Rule, rule

__version__ = _version()

__all__ = [
    "Analysis",
    "Arena",
    "ArgumentError",
    "Buffer",
    "CannotRunError",
    "CheckReport",
    "Cond",
    "Condition",
    "DType",
    "DiffReport",
    "Dim",
    "Error",
    "FileError",
    "Graph",
    "GraphOp",
    "GraphValue",
    "LimitError",
    "ModelError",
    "ModelWarning",
    "Op",
    "PackError",
    "Plan",
    "PlanResult",
    "Region",
    "Report",
    "Rule",
    "Symbol",
    "Tensor",
    "Value",
    "Window",
    "annotate",
    "evaluate",
    "infer",
    "rule",
    "simplify",
]

# Tracebacks and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__

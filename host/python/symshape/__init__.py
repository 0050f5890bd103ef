"""Symbolic shape inference for Paddle and ONNX models. Start with `infer`, `annotate` or `simplify`."""

from symshape._analysis import Analysis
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
from symshape._inference import annotate, infer, simplify
from symshape._native import version as _version
from symshape._records import CheckReport, Condition, DiffReport, Report, Symbol, Value

__version__ = _version()

__all__ = [
    "Analysis",
    "ArgumentError",
    "CannotRunError",
    "CheckReport",
    "Condition",
    "DiffReport",
    "Error",
    "FileError",
    "LimitError",
    "ModelError",
    "ModelWarning",
    "PackError",
    "Report",
    "Symbol",
    "Value",
    "annotate",
    "evaluate",
    "infer",
    "simplify",
]

# Tracebacks and pickles then use the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__

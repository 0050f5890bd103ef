"""The entry points."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import (
    TYPE_CHECKING,
    Any,
    Protocol,
    SupportsIndex,
    TypeAlias,
    TypedDict,
    TypeVar,
    overload,
    runtime_checkable,
)

from symshape import _native
from symshape._analysis import WARNING, Analysis, notes
from symshape._errors import ArgumentError, ModelWarning
from symshape._options import (
    Contents,
    Dims,
    Setting,
    assume_settings,
    contents_setting,
    flags,
    range_settings,
    shape_settings,
)
from symshape._packs import LoadedPacks, Packs, Path
from symshape._rules import has_python_rule

if TYPE_CHECKING:
    from typing_extensions import Unpack

Shapes: TypeAlias = Mapping[str, Iterable[SupportsIndex]]


@runtime_checkable
class ModelProto(Protocol):
    """What is used of onnx.ModelProto, so that onnx need not be installed."""

    def SerializeToString(self) -> bytes: ...
    def ParseFromString(self, serialized: bytes, /) -> Any: ...


InMemory = TypeVar("InMemory", bound=bytes | ModelProto)


class Statements(TypedDict, total=False):
    dims: Dims | None
    assume: str | Iterable[str]
    values: Contents | None
    packs: Packs
    equal_names: bool


class Settings(Statements, total=False):
    ignore_declared: bool
    separate_names: bool


def infer(model: Path | bytes | ModelProto, **settings: Unpack[Settings]) -> Analysis:
    """Gives every shape in an ONNX or Paddle model as a formula of the input sizes, with the conditions on them.

    model: a file, a folder that holds one, a file's bytes, or an onnx.ModelProto.
    dims: the values of input sizes, as in {"batch": 8, "height": (32, 960), "past*": (0, None)}. The default is
        (1, None). A key is a symbol or "INPUT[AXIS]", and may be a glob.
    assume: relations between sizes, as in "past + seq <= 4096".
    values: the contents of small inputs, as in {"sr": 16000}.
    packs: more rules: functions under `@rule`, modules or .py files of them, rule files, libraries, or folders of the
        last two. All but rule files are code with the process's rights.
    ignore_declared: never use the file's shapes for the results of ops without a rule.
    separate_names: do not take input dimensions with the same name to be equal.
    equal_names: state that they are equal, so that a rewritten model may rely on it.
    """
    return _analyse(_source(model), **settings)


@overload
def annotate(model: InMemory, **settings: Unpack[Settings]) -> InMemory: ...
@overload
def annotate(model: Path, output: Path, **settings: Unpack[Settings]) -> None: ...
def annotate(
    model: Path | bytes | ModelProto, output: Path | None = None, **settings: Unpack[Settings]
) -> bytes | ModelProto | None:
    """Writes dtypes and shapes into an ONNX model. The settings are those of `infer`.

    It writes only what holds at every size where the model runs, 0 included, unless the settings narrow that.

    An onnx.ModelProto or bytes gives a new one of the same type. A file is written to `output`, which may be the same
    file, and its weights are never loaded.
    """
    source = _source_for(model, output)
    analysis = _analyse(source, **settings)
    if not isinstance(source, bytes):
        assert output is not None
        analysis._native.annotate_file(os.fsencode(source), os.fsencode(output))
        return None
    return _like(model, analysis._native.annotate_bytes(source))


@overload
def simplify(model: InMemory, *, inputs: Shapes | None = None, **settings: Unpack[Statements]) -> InMemory: ...
@overload
def simplify(model: Path, output: Path, *, inputs: Shapes | None = None, **settings: Unpack[Statements]) -> None: ...
def simplify(
    model: Path | bytes | ModelProto,
    output: Path | None = None,
    *,
    inputs: Shapes | None = None,
    **settings: Unpack[Statements],
) -> bytes | ModelProto | None:
    """Rebuilds an ONNX model's size arithmetic with few nodes, removes the ops that do nothing, and annotates it.

    The result does what the model does at every size, unless the settings narrow that. It is given as by `annotate`.

    inputs: shapes to fix inputs at, as in {"x": (1, 3, 224, 224)}. A key may be a glob.
    """
    source = os.fsencode(_source_for(model, output))
    packs, options = _statements(**settings)
    target = None if output is None else os.fsencode(output)
    simplified, messages = _native.simplify(
        source, target, packs.native, options + shape_settings("input", inputs or {})
    )
    for message in messages:
        warnings.warn(message, ModelWarning, stacklevel=2)
    return _like(model, simplified) if output is None else None


def _like(model: Path | bytes | ModelProto, rewritten: bytes) -> bytes | ModelProto:
    if not isinstance(model, ModelProto):
        return rewritten
    result = type(model)()
    result.ParseFromString(rewritten)
    return result


def _source_for(model: Path | bytes | ModelProto, output: Path | None) -> Path | bytes:
    source = _source(model)
    if isinstance(source, bytes) != (output is None):
        raise ArgumentError("a model that is given by its path needs an output, and no other takes one")
    return source


def _source(model: Path | bytes | ModelProto) -> Path | bytes:
    if isinstance(model, str | os.PathLike | bytes):
        return model
    if isinstance(model, ModelProto):
        return model.SerializeToString()
    raise TypeError(f"a model is a path, bytes or an onnx.ModelProto, not {type(model).__name__}")


def _statements(
    *,
    dims: Dims | None = None,
    assume: str | Iterable[str] = (),
    values: Contents | None = None,
    packs: Packs = (),
    equal_names: bool = False,
) -> tuple[LoadedPacks, list[Setting]]:
    options = range_settings("dim", dims or {})
    options += [contents_setting(name, contents) for name, contents in (values or {}).items()]
    options += assume_settings(assume)
    options += flags({"equal-names": equal_names})
    return LoadedPacks(packs), options


def _analyse(
    source: Path | bytes, *, ignore_declared: bool = False, separate_names: bool = False, **stated: Unpack[Statements]
) -> Analysis:
    packs, options = _statements(**stated)
    options += flags({"ignore-declared": ignore_declared, "separate-names": separate_names})
    native = _native.infer(os.fsencode(source), not isinstance(source, bytes), packs.native, options)
    for warning in notes(native, WARNING):
        warnings.warn(warning, ModelWarning, stacklevel=3)
    analysis = Analysis(native, packs)
    for op in filter(has_python_rule, analysis.missing_rules):
        warnings.warn(f"the Python rule for {op!r} is used only if packs= names it", ModelWarning, stacklevel=3)
    return analysis

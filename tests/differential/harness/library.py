"""Plans and `check`, through libsymshape's C API."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_int32, c_int64, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path

INVALID, VALID, UNDECIDED = range(3)
BUILT_IN_PACKS = 1


class _Option(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("value", c_char_p))


class _Input(ctypes.Structure):
    _fields_ = (("shape", POINTER(c_int64)), ("rank", c_size_t), ("elements", c_void_p), ("element_count", c_size_t))


class _Buffer(ctypes.Structure):
    _fields_ = (
        ("dtype", c_int32),
        ("exact", c_int32),
        ("rank", c_int64),
        ("shape", POINTER(c_int64)),
        ("bytes", c_int64),
    )


class _PlanInfo(ctypes.Structure):
    _fields_ = (("input_count", c_size_t), ("value_count", c_size_t), ("scratch_bytes", c_size_t))


_DISCARD = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_size_t)(lambda *_: 0)


def _request(shapes: Sequence[Sequence[int]]) -> tuple[ctypes.Array[_Input], c_size_t]:
    inputs = (_Input((c_int64 * len(shape))(*shape), len(shape)) for shape in shapes)
    return (_Input * len(shapes))(*inputs), c_size_t(len(shapes))


@dataclass(frozen=True)
class Sized:
    """A value at one request's sizes. Unless it is exact, its sizes are upper bounds, with -1 for none."""

    shape: list[int] | None
    exact: bool

    def allows(self, shape: list[int]) -> bool:
        if self.shape is None or self.exact:
            return self.shape in (None, shape)
        return len(shape) == len(self.shape) and all(
            most == -1 or size <= most for size, most in zip(shape, self.shape, strict=True)
        )


class Library:
    def __init__(self, path: Path) -> None:
        self.functions = ctypes.CDLL(str(path))
        self.functions.symshape_last_error.restype = c_char_p
        self.engine = self.make("engine_create", BUILT_IN_PACKS, None, None)

    def call(self, name: str, *arguments: object) -> None:
        if getattr(self.functions, f"symshape_{name}")(*arguments) != 0:
            raise RuntimeError(self.functions.symshape_last_error().decode())

    def make(self, name: str, *arguments: object) -> c_void_p:
        handle = c_void_p()
        self.call(name, *arguments, byref(handle))
        return handle


class Plan:
    """For the named values. `arguments` are the command line's, and each has a value."""

    def __init__(self, library: Library, model: Path, arguments: list[str], values: list[str]) -> None:
        pairs = zip(arguments[::2], arguments[1::2], strict=True)
        options = [_Option(b"ignore-declared"), *(_Option(name[2:].encode(), value.encode()) for name, value in pairs)]
        loaded = library.make("model_from_path", bytes(model))
        analysis = library.make(
            "infer", library.engine, loaded, (_Option * len(options))(*options), c_size_t(len(options))
        )
        names = (c_char_p * len(values))(*(name.encode() for name in values))
        self._library = library
        self._plan = library.make("plan_create", analysis, names, c_size_t(len(values)))
        self._analysis = analysis
        library.functions.symshape_model_free(loaded)
        info = ctypes.cast(library.make("plan_describe", self._plan), POINTER(_PlanInfo)).contents
        self._scratch = (c_int64 * (info.scratch_bytes // 8))()
        self._buffers = (_Buffer * len(values))()

    def __del__(self) -> None:
        if hasattr(self, "_plan"):
            self._library.functions.symshape_plan_free(self._plan)
            self._library.functions.symshape_analysis_free(self._analysis)

    def judge(self, shapes: Sequence[Sequence[int]]) -> tuple[int, list[Sized]]:
        """The verdict, and unless it is invalid the values' sizes."""
        verdict = c_int32()
        scratch = (self._scratch, c_size_t(ctypes.sizeof(self._scratch)))
        buffers = (self._buffers, c_size_t(len(self._buffers)))
        self._library.call("plan_run", self._plan, *_request(shapes), *scratch, *buffers, byref(verdict))
        filled = () if verdict.value == INVALID else self._buffers
        return verdict.value, [Sized(b.shape[: b.rank] if b.rank >= 0 else None, bool(b.exact)) for b in filled]

    def run(self, shapes: Sequence[Sequence[int]]) -> list[Sized] | None:
        """None if the request is invalid."""
        verdict, sized = self.judge(shapes)
        return None if verdict == INVALID else sized

    def check(self, shapes: Sequence[Sequence[int]]) -> int:
        """The verdict of `check`, which infers again where the plan is undecided."""
        verdict = c_int32()
        report = (None, c_size_t(0), _DISCARD, None)
        self._library.call("report_check", self._analysis, *_request(shapes), *report, byref(verdict))
        return verdict.value

"""The wheel: what it holds, what it needs, and whom it can share a process with."""

import importlib.metadata
import importlib.util
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import symshape

PACKAGE = Path(symshape.__file__).parent
REPO = Path(__file__).parents[2]

BESIDE_RUNTIMES = """
import {modules}
import numpy
model = symshape.annotate(onnx.load("{model}"))
onnx.checker.check_model(model, full_check=True)
image = numpy.zeros((2, 3, 63, 32), "float32")
[merged] = onnxruntime.InferenceSession(model.SerializeToString()).run(None, dict(image=image))
assert symshape.infer(model).check(dict(image=image.shape))["outputs"]["merged"] == list(merged.shape)
"""

BESIDE_PADDLE = """
spec = paddle.static.InputSpec([None, 3, None, 8], name="x")
layer = paddle.nn.Conv2D(3, 5, 3, stride=2)
paddle.jit.save(layer, "conv", [spec])
[shape] = symshape.infer("conv.json").check(dict(x=(2, 3, 10, 8)))["outputs"].values()
assert shape == list(layer(paddle.zeros([2, 3, 10, 8])).shape)
"""


def test_is_typed_and_has_one_version() -> None:
    assert (PACKAGE / "py.typed").exists() and (PACKAGE / "_native.pyi").exists()
    assert symshape.__version__ == importlib.metadata.version("symshape")
    assert not importlib.metadata.requires("symshape")


def test_needs_only_the_c_and_cpp_runtimes() -> None:
    binaries = [PACKAGE / "bin/symshape", *PACKAGE.rglob("*.so*")]
    headers = subprocess.check_output(["readelf", "--dynamic", *binaries], text=True)
    needed = set(re.findall(r"NEEDED.*\[(lib.*?)\.so", headers))
    assert needed - {"libc", "libdl", "libm", "libpthread", "libgcc_s", "libstdc++"} == {"libsymshape"}


@pytest.mark.parametrize(
    "modules",
    ["symshape, onnx, onnxruntime", "onnxruntime, onnx, symshape", "paddle, onnx, onnxruntime, symshape"],
)
def test_shares_a_process_with_the_runtimes(modules: str, tmp_path: Path) -> None:
    script = BESIDE_RUNTIMES.format(modules=modules, model=REPO / "host/examples/pyramid.onnx")
    if "paddle" in modules:
        if importlib.util.find_spec("paddle") is None:
            pytest.skip("paddlepaddle is not installed")
        script += BESIDE_PADDLE
    subprocess.check_call([sys.executable, "-c", script], cwd=tmp_path)


def test_the_documented_code_runs(tmp_path: Path) -> None:
    shutil.copy(REPO / "host/examples/pyramid.onnx", tmp_path)
    shutil.copy(REPO / "sdk/examples/models/speech.onnx", tmp_path)
    script = "".join(re.findall(r"```python\n(.*?)```", (REPO / "docs/python.md").read_text(), re.DOTALL))
    script += "test_fold()"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert "error: image[2] = 50 does not fit" in printed
    assert (tmp_path / "annotated.onnx").exists()

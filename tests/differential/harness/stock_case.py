"""An ONNX model with ops of onnxruntime-extensions or MMDeploy, run on their own kernels."""

from __future__ import annotations

from importlib.metadata import files

from harness.onnx_case import OnnxCase, custom_op_libraries


def _installed_file(package: str, pattern: str) -> str:
    """Without importing the package, since MMDeploy would need PyTorch."""
    return next(str(file.locate()) for file in files(package) or () if file.match(pattern))


custom_op_libraries += [
    _installed_file("onnxruntime-extensions", "_extensions_pydll*.so"),
    _installed_file("mmdeploy", "libmmdeploy_onnxruntime_ops.so"),
]


class StockCase(OnnxCase):
    pass

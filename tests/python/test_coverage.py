"""symshape's rules against the installed runtime's list of kernels."""

import re
import subprocess
import sys

from onnxruntime.capi import _pybind_state


def test_every_cpu_kernel_of_onnx_runtime_has_a_rule() -> None:
    listing = subprocess.run([sys.executable, "-m", "symshape", "ops"], capture_output=True, text=True, check=True)
    kernels = {
        f"{kernel.domain or 'ai.onnx'}.{kernel.op_name}"
        for kernel in _pybind_state.get_all_opkernel_def()
        if kernel.provider == "CPUExecutionProvider"
    }
    assert len(kernels) > 200
    assert kernels - set(re.findall(r"\w+(?:\.\w+)+", listing.stdout)) == set()

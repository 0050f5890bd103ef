#!/usr/bin/env python3
"""Times loading each .pdmodel of a folder, by symshape and by Paddle 2, in one process. Needs paddlepaddle 2.6.2."""

import argparse
import ctypes
import functools
import time
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import paddle as _paddle

paddle: Any = _paddle  # its annotations leave out the static graph


def least_seconds(load: Callable[[bytes], object], file: bytes) -> float:
    return min(timeit.repeat(functools.partial(load, file), timer=time.thread_time, number=1, repeat=3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", help="libsymshape.so")
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    library = ctypes.CDLL(options.library)
    paddle.enable_static()

    def ours(file: bytes) -> None:
        model = ctypes.c_void_p()
        if library.symshape_model_from_bytes(file, ctypes.c_size_t(len(file)), ctypes.byref(model)) != 0:
            raise RuntimeError("symshape refused a model")
        library.symshape_model_free(model)

    rivals = {"deserialize_program": paddle.static.deserialize_program, "ProgramDesc": paddle.base.core.ProgramDesc}
    ratios: dict[str, list[float]] = {name: [] for name in rivals}
    for path in sorted(options.folder.glob("*.pdmodel")):
        file = path.read_bytes()
        seconds = least_seconds(ours, file)
        for name, load in rivals.items():
            ratios[name].append(least_seconds(load, file) / seconds)
        print(f"{path.stem:28}{1e3 * seconds:8.3f} ms", *(f"{each[-1]:7.1f}x" for each in ratios.values()))
    for name, each in ratios.items():
        print(f"{geometric_mean(each):.1f}x faster than {name}, and {min(each):.1f}x on the worst model")


if __name__ == "__main__":
    main()

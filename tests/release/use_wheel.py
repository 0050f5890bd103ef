"""use_wheel.py PACK: uses the installed package with nothing but the standard library, which is all that qemu has."""

import json
import platform
import sys
import warnings

from reference import PYRAMID, SPEECH, command, whole_models

import symshape


def main(pack: str) -> None:
    warnings.simplefilter("ignore", symshape.ModelWarning)
    assert "50 does not fit" in str(symshape.infer(PYRAMID).check({"image": (1, 3, 50, 64)}))
    assert "frames % 4 == 0" in str(symshape.infer(SPEECH, packs=[pack]))
    assert symshape.simplify(PYRAMID.read_bytes()) == command("simplify", PYRAMID, "-o", "/dev/stdout").stdout
    try:
        symshape.infer(b"not a model")
    except symshape.ModelError:
        pass
    else:
        raise AssertionError("an exception did not reach Python")

    models = whole_models()
    for model in models:
        report = symshape.infer(model)._native.report_infer("json")
        assert json.loads(report) == json.loads(command("infer", model, "--format=json").stdout), model
    print(f"Python {platform.python_version()} on {platform.machine()}: the command's JSON on {len(models)} models")


if __name__ == "__main__":
    main(sys.argv[1])

"""What a released part is compared with: the command for x86-64, on whole models."""

import os
import subprocess
from pathlib import Path

REPO = Path(__file__).parents[2]
PYRAMID = REPO / "host/examples/pyramid.onnx"
SPEECH = REPO / "sdk/examples/models/speech.onnx"


def whole_models() -> list[Path]:
    """The examples, and the corpus's models if there is a corpus."""
    corpus = Path(os.environ["SYMSHAPE_CORPUS"])
    files = [path for suites in ("*-models", "*-wild") for path in corpus.glob(f"{suites}/*")]
    models = [path for path in files if path.suffix in (".onnx", ".json", ".pdmodel") and ".runs" not in path.suffixes]
    return [PYRAMID, SPEECH, SPEECH.with_suffix(".json"), *sorted(models)]


def command(verb: str, model: Path, *options: str) -> subprocess.CompletedProcess[bytes]:
    """Runs in the model's folder, so that messages name the file as the page does."""
    arguments = [os.environ["SYMSHAPE_COMMAND"], verb, *options, "--", model.name]
    return subprocess.run(arguments, cwd=model.parent, capture_output=True, check=False)

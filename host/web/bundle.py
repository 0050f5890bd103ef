"""bundle.py COMMAND.js VERSION OUTPUT: joins the page's sources and Emscripten's output into one HTML file."""

import base64
import gzip
import re
import sys
from pathlib import Path

HERE = Path(__file__).parent
REPORT = HERE.parent / "reports/page"


def joined(*paths: Path) -> str:
    return "\n".join(path.read_text(encoding="utf-8") for path in paths)


def packed(data: bytes) -> str:
    return base64.b64encode(gzip.compress(data, mtime=0)).decode()


def main(command: Path, version: str, output: Path) -> None:
    parts = {
        "version": version,
        "style": joined(REPORT / "page.css", HERE / "app.css"),
        "script": joined(REPORT / "elements.js", HERE / "command.js", HERE / "files.js", HERE / "app.js"),
        "worker": packed(joined(command, HERE / "worker.js").encode()),
        "wasm": packed(command.with_suffix(".wasm").read_bytes()),
        "example": packed((HERE.parent / "examples/pyramid.onnx").read_bytes()),
    }
    output.write_text(re.sub(r"@(\w+)@", lambda name: parts[name[1]], joined(HERE / "app.html")), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))

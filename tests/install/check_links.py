"""check_links.py FOLDER: fails if a link in one of the folder's Markdown pages leads to no file or to no heading."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page: Path) -> set[str]:
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> Iterator[str]:
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", re.sub(r"`[^`]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            yield f"{page}: broken link to {link}"


if __name__ == "__main__":
    pages = sorted(Path(sys.argv[1]).glob("*.md"))
    faults = [fault for page in pages for fault in broken_links(page)] if pages else ["there are no pages"]
    sys.exit("\n".join(faults) or None)

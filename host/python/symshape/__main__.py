"""The `symshape` command: the native one, run in this process so that --pack takes Python rules too."""

from __future__ import annotations

import contextlib
import os
import signal
import sys
import traceback
from typing import Final, NoReturn

from symshape import _native
from symshape._packs import LoadedPacks

_TROUBLE: Final = 2  # the exit status for a pack at fault


def main() -> NoReturn:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    packs = LoadedPacks()

    def load(path: bytes) -> _native.Packs:
        if path.endswith(b".py"):
            sys.path.append(
                os.path.dirname(os.path.abspath(os.fsdecode(path)))
            )  # as a script, it may import a neighbour
        known = len(packs.native)
        packs.add(os.fsdecode(path))
        return packs.native[known:]

    # What a rule prints must not get into the report.
    with contextlib.redirect_stdout(sys.stderr):
        status, raised = _native.run_command([b"symshape", *map(os.fsencode, sys.argv[1:])], load)
    if status == _TROUBLE and raised is not None:
        traceback.print_exception(raised)
    sys.exit(status)


if __name__ == "__main__":
    main()

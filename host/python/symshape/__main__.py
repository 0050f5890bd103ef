"""The `symshape` command, which is the native program inside this package."""

import os
import sys
from typing import NoReturn


def main() -> NoReturn:
    program = os.path.join(os.path.dirname(__file__), "bin", "symshape")
    os.execv(program, [program, *sys.argv[1:]])


if __name__ == "__main__":
    main()

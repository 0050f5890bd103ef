"""What `packs=` names, as the library takes it."""

from __future__ import annotations

import os
import pathlib
import sys
import uuid
from collections.abc import Iterable, Sequence
from types import ModuleType
from typing import Any, TypeAlias

from symshape import _native
from symshape._errors import PackError
from symshape._rules import MODULE_RULES, Rule, describe

Path: TypeAlias = str | os.PathLike[str]
Pack: TypeAlias = Path | ModuleType | Rule[..., Any]
Packs: TypeAlias = Pack | Iterable[Pack]


class LoadedPacks:
    """The library borrows the Python rules in these, so whatever may infer again must keep them."""

    def __init__(self, packs: Packs = ()) -> None:
        self.native: list[bytes | _native.PythonPack] = []
        self._functions: list[object] = []
        self._rules: set[Rule[..., Any]] = set()
        self._files: set[str] = set()
        many: Any = [packs] if isinstance(packs, str | bytes) or not isinstance(packs, Iterable) else packs
        for pack in many:
            self.add(pack)

    def add(self, pack: Pack) -> None:
        """As in the library, naming a pack again changes nothing."""
        if isinstance(pack, Rule):
            self._add_rules(f"{pack.__module__}.{getattr(pack, '__name__', 'rule')}", [pack])
        elif isinstance(pack, ModuleType):
            self._add_rules(pack.__name__, _rules_in(pack, pack.__name__))
        elif not isinstance(pack, str | bytes | os.PathLike):
            raise TypeError(f"a pack is a path, a module, or a function under @symshape.rule, not {pack!r}")
        elif not (path := os.fsdecode(pack)).endswith(".py"):
            self.native.append(os.fsencode(path))
        elif os.path.realpath(path) not in self._files:
            self._files.add(os.path.realpath(path))
            self._add_rules(os.path.basename(path), _rules_in(_run_file(path), path))

    def _add_rules(self, name: str, rules: Sequence[Rule[..., Any]]) -> None:
        entries = [
            (op.encode(), each._run, each._replaces) for each in rules if each not in self._rules for op in each.ops
        ]
        self._rules.update(rules)
        self._functions += [function for _, function, _ in entries]
        self.native.append(_native.PythonPack(os.fsencode(name), entries))


def _rules_in(module: ModuleType, name: str) -> list[Rule[..., Any]]:
    members = [*vars(module).get(MODULE_RULES, {}).values(), *vars(module).values()]
    rules = list(dict.fromkeys(each for each in members if isinstance(each, Rule)))
    if not rules:
        raise PackError(f"cannot load pack {name!r}: it has no function under @symshape.rule")
    return rules


def _run_file(path: str) -> ModuleType:
    """Afresh each time, and under a name of its own, so that neither an edit nor another file of its name is missed."""
    try:
        source = pathlib.Path(path).read_bytes()
    except OSError as error:
        raise PackError(f"cannot load pack {path!r}: {error.strerror}") from None
    module = ModuleType(f"symshape_pack_{uuid.uuid4().hex}")
    module.__file__ = os.path.abspath(path)
    sys.modules[module.__name__] = module  # dataclasses look for it there
    try:
        exec(compile(source, module.__file__, "exec", dont_inherit=True), vars(module))  # noqa: S102
    except (Exception, SystemExit) as error:
        raise PackError(f"cannot load pack {path!r}: {describe(error)}") from error
    finally:
        del sys.modules[module.__name__]
    return module

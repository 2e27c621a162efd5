"""Helps tests of the game's own structs, which are all in a header named own.h."""

import re

from harness import C_COMPILERS, run


def own_entry(name, keys=""):
    return f'[type.{name}]\nheader = "own.h"\n{keys}\n'


def assert_refused(generated, cases):
    """Each compiler, with no warning flags, has an error for every type that `cases` names."""
    for compiler in C_COMPILERS:
        many = ["-ferror-limit=0", "-fno-caret-diagnostics"] if "clang" in compiler else []
        many = many or ["-fno-diagnostics-show-caret", "-ftrack-macro-expansion=0"]
        flags = ["-std=c11", "-fsyntax-only", f"-I{generated}", f"-I{generated.parent}", *many]
        errors = run([compiler, *flags, generated / "game_types.c"]).stderr
        blamed = set()
        for file in ("game_types.h", "game_types.c"):
            owners, owner = [], None
            for line in (generated / file).read_text().split("\n"):
                start = re.search(
                    r"void \w+\((?:\w+ )?(\w+) \*|^GFI_STATIC_ASSERT\(sizeof\((\w+)", line
                )
                owner = (start[1] or start[2]) if start else owner
                owners.append(owner)
            blamed |= {owners[int(n) - 1] for n in re.findall(rf"{file}:(\d+):\d+: error", errors)}
        accepted = [case for name, case in cases.items() if name not in blamed]
        assert not accepted, f"{compiler} accepts {accepted}"

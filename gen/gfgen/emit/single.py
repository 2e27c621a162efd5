"""Joins a project and its runtime into NAME.h and NAME.c."""

import re
from dataclasses import dataclass

from gfgen.emit.render import render_unwrapped
from gfgen.model.build import Model

_INCLUDE = re.compile(r'^#include "([^"\n]+)"[^\n]*\n', re.MULTILINE)
# What comes before a file's first declaration.
_PREAMBLE = re.compile(r"(?:\s+|/\*.*?\*/|#(?:\\\n|/\*.*?\*/|[^\n])*)*+", re.DOTALL)
_FEATURE_MACRO = re.compile(
    r"^#if.*\n(?:#define _(?:\w+_SOURCE|FILE_OFFSET_BITS)\b.*\n)+#endif\n", re.MULTILINE
)


@dataclass(frozen=True)
class Section:
    name: str
    text: str


class _Joiner:
    """Hands out each file once, after the files that it includes."""

    def __init__(self, files: dict[str, str]) -> None:
        self._files = files
        self._unused = set(files)

    def sections(self, *names: str) -> list[Section]:
        found: list[Section] = []
        for name in names:
            if name in self._unused:
                self._unused.remove(name)
                found += self._with_includes(name)
        return found

    def _with_includes(self, name: str) -> list[Section]:
        text = _FEATURE_MACRO.sub("", self._files[name])
        preamble, before = _PREAMBLE.match(text), []

        def replace(include: re.Match[str]) -> str:
            if include[1] not in self._files:
                return include[0]
            included = self.sections(include[1])
            if preamble and include.start() < preamble.end():
                before.extend(included)
                return ""
            return "".join(f"{section.text}\n" for section in included)

        text = re.sub(r"\n{3,}", "\n\n", _INCLUDE.sub(replace, text)).strip("\n")
        return [*before, Section(name, text)]


def _filled(sections: list[Section]) -> list[Section]:
    return [section for section in sections if section.text]


def join_files(model: Model, own: dict[str, str], runtime: dict[str, str]) -> dict[str, str]:
    """`own` has the project's files in the default form. NAME_handles.h and NAME.hpp stay apart."""
    project = model.project
    main, handles, cpp = (f"{project.name}{end}" for end in (".h", "_handles.h", ".hpp"))
    joiner, files = _Joiner(own | runtime), {}
    if project.handles:
        sections = joiner.sections(handles)
        files[handles] = render_unwrapped("single/handles.h.j2", sections=sections)

    sections = joiner.sections(main)[:-1]  # It has nothing but includes.
    files[main] = render_unwrapped(
        "single/main.h.j2",
        project=project,
        runtime=[section for section in sections if section.name in runtime],
        own=[section for section in sections if section.name in own],
    )
    if project.cpp:
        sections = joiner.sections(cpp)
        files[cpp] = render_unwrapped("single/main.hpp.j2", project=project, sections=sections)
    files[f"{project.name}.c"] = render_unwrapped(
        "single/main.c.j2",
        project=project,
        own=_filled(joiner.sections(*(name for name in own if name.endswith(".c")))),
        runtime=_filled(joiner.sections(*sorted(name for name in runtime if name.endswith(".c")))),
        constants=model.types.constants,
        uses_posix=any(map(_FEATURE_MACRO.search, runtime.values())),
        uses_windows=any("<windows.h>" in text for text in runtime.values()),
    )
    return files

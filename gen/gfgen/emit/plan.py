"""Works out what must change in an output folder."""

import difflib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gfgen.emit.banner import RUNTIME_OWNER, owner_of
from gfgen.emit.render import render_project
from gfgen.emit.runtime import runtime_for, whole_runtime
from gfgen.errors import InputError
from gfgen.model.build import Model

RuntimeChoice = Literal["needed", "all", "none"]

# Every type that a types header defines has one such line.
_TYPEDEF = re.compile(r"^(?:typedef .*|\}) (?!Gf)(\w+);$", re.MULTILINE)


@dataclass(frozen=True)
class Plan:
    folder: Path
    existing: dict[str, str]
    writes: dict[str, str]
    removals: tuple[str, ...]

    def diff(self) -> Iterator[str]:
        for name in sorted([*self.writes, *self.removals]):
            path = (self.folder / name).as_posix()
            before, after = self.existing.get(name, ""), self.writes.get(name, "")
            yield from difflib.unified_diff(
                before.splitlines(),
                after.splitlines(),
                path if before else "/dev/null",
                path if after else "/dev/null",
                lineterm="",
            )


def output_files(model: Model, runtime: RuntimeChoice) -> dict[str, str]:
    """The text of each file that belongs in the output folder, by name."""
    files = render_project(model)
    if runtime != "none":
        files |= whole_runtime() if runtime == "all" else runtime_for(files.values())
    return dict(sorted(files.items()))


def _read_sources(folder: Path) -> dict[str, str]:
    """The folder's C files, with LF line endings."""
    sources = {}
    for path in folder.iterdir() if folder.exists() else ():
        if path.suffix.lower() in (".c", ".h"):
            try:
                is_file = path.is_file()
                sources[path.name] = path.read_text("utf-8-sig", "replace") if is_file else ""
            except FileNotFoundError:
                continue  # Another run has just removed it.
    return sources


def _neighbours(project: str, wanted: dict[str, str], owned: dict[str, dict[str, str]]) -> set[str]:
    """The other projects that share the folder.

    One that defines any of this project's types is this project under an earlier name.
    """
    own_types = set(_TYPEDEF.findall(wanted[f"{project}_types.h"]))
    return {
        other
        for other, files in owned.items()
        if other.lower() not in (project.lower(), RUNTIME_OWNER)
        and own_types.isdisjoint(_TYPEDEF.findall(files.get(f"{other}_types.h", "")))
    }


def plan_output(model: Model, runtime: RuntimeChoice, folder: Path) -> Plan:
    """Raises InputError if someone else's file is in the way."""
    wanted, existing = output_files(model, runtime), _read_sources(folder)
    owned: dict[str, dict[str, str]] = {}
    for name, text in existing.items():
        if (owner := owner_of(name, text)) is not None:
            owned.setdefault(owner, {})[name] = text

    neighbours = _neighbours(model.project.name, wanted, owned)
    theirs = {name: text for other in neighbours for name, text in owned[other].items()}
    ours = {name for files in owned.values() for name in files} - theirs.keys()
    # Case is ignored, as it is on the file systems of Windows and macOS.
    wanted_folded = {name.lower() for name in wanted}
    in_the_way = sorted(name for name in existing.keys() - ours if name.lower() in wanted_folded)
    if in_the_way:
        raise InputError(
            *(
                f"{folder / name}: error: gfgen did not write this file for this project and will "
                "not overwrite it; move it, or choose another output folder or project name"
                for name in in_the_way
            )
        )

    kept = set(wanted)
    if neighbours:
        kept.update(
            owned.get(RUNTIME_OWNER, {}) if runtime == "none" else runtime_for(theirs.values())
        )
    # The header with the fingerprint goes last, so that half a run never passes for a whole one.
    in_order = sorted(wanted, key=lambda name: name == f"{model.project.name}.h")
    writes = {name: wanted[name] for name in in_order if existing.get(name) != wanted[name]}
    return Plan(folder, existing, writes, tuple(sorted(ours - kept)))

"""Works out what must change in an output folder."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from gfgen.emit.banner import RUNTIME_OWNER
from gfgen.emit.output import RuntimeChoice, output_files
from gfgen.emit.owners import Resident, residents
from gfgen.emit.runtime import runtime_for
from gfgen.errors import InputError
from gfgen.model.build import Model


@dataclass(frozen=True)
class Plan:
    folder: Path
    existing: dict[str, str]
    writes: dict[str, str]
    removals: tuple[str, ...]
    warnings: tuple[str, ...] = ()  # Finished lines for stderr.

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


def _read_sources(folder: Path) -> dict[str, str]:
    """The folder's C and C++ files, with LF line endings."""
    sources = {}
    for path in folder.iterdir() if folder.exists() else ():
        if path.suffix.lower() in (".c", ".h", ".hpp"):
            try:
                is_file = path.is_file()
                sources[path.name] = path.read_text("utf-8-sig", "replace") if is_file else ""
            except FileNotFoundError:
                continue  # Another run has just removed it.
    return sources


class _Neighbours:
    """The projects in a folder that belong to other schemas."""

    def __init__(self, schema: Path, ours: Resident, folder: Path, found: list[Resident]) -> None:
        self._schema, self._ours, self._folder = schema, ours, folder
        self.warnings: list[str] = []
        self.each = [other for other in found if self._is_neighbour(other)]

    def _is_neighbour(self, other: Resident) -> bool:
        """False for the running schema's own project, under this name or an earlier one."""
        same_name = other.name.lower() == self._ours.name.lower()
        if same_name and not other.facts.schema:
            return False
        schemas = other.schemas(self._folder, self._schema)
        rivals = [path for path in schemas if not path.samefile(self._schema)]
        if len(rivals) < len(schemas):
            return not same_name and any(map(other.is_named_by, rivals))
        if same_name:
            self._refuse_taken_name(other, rivals)
            return False
        if rivals:
            self._refuse_shared_functions(other, rivals[0])
            return True
        # Its schema is gone. It was renamed if this one takes its place, and may have moved if not.
        if other.resembles(self._ours):
            return False
        if other.facts.schema:
            self.warnings.append(
                f"{self._folder / other.name}.h: warning: its schema, {other.facts.schema}, is "
                f"gone. If it moved, run gfgen on it; if not, delete {', '.join(other.files)}"
            )
        return True

    def _refuse_taken_name(self, other: Resident, rivals: list[Path]) -> None:
        for rival in filter(other.is_named_by, rivals):
            raise InputError(
                f"{self._folder / other.name}.h: error: this is the code of {rival}; give one of "
                "the schemas another name under [project] or another output folder, or delete "
                "this file to replace that code"
            )

    def _refuse_shared_functions(self, other: Resident, schema: Path) -> None:
        """Stale code does not count, so that a type can move from one schema to another."""
        if other.is_single or self._ours.is_single:
            return
        if (shared := other.shared_functions(self._ours)) and other.is_current(schema):
            raise InputError(
                f"{self._schema}: error: {schema} also defines {min(shared)} in {self._folder}, so "
                "the folder would not link; give one of them another output folder or a prefix "
                "under [project], or make them one schema with include"
            )


def _refuse_files_in_the_way(folder: Path, wanted: set[str], foreign: set[str]) -> None:
    # Case is ignored, as it is on the file systems of Windows and macOS.
    wanted_folded = {name.lower() for name in wanted}
    if in_the_way := sorted(name for name in foreign if name.lower() in wanted_folded):
        raise InputError(
            *(
                f"{folder / name}: error: gfgen did not write this file for this project and will "
                "not overwrite it; move it, or choose another output folder or project name"
                for name in in_the_way
            )
        )


def _runtime_of(project: Resident, present: set[str]) -> set[str]:
    """What it put in the folder, and what it uses of the files that others put there."""
    facts = project.facts
    if not facts.sources:
        return present  # It may have asked for the whole runtime.
    return {*facts.sources, *facts.headers, *runtime_for(project.files.values())}


def plan_output(model: Model, runtime: RuntimeChoice, folder: Path) -> Plan:
    """Raises InputError if someone else's file is in the way."""
    wanted, existing = output_files(model, runtime, folder), _read_sources(folder)
    project, found = residents(wanted)[model.project.name], residents(existing)
    ours = {name for each in found.values() for name in each.files}
    runtime_present = set(found.pop(RUNTIME_OWNER).files) if RUNTIME_OWNER in found else set()

    neighbours = _Neighbours(model.project.schema, project, folder, list(found.values()))
    kept = set(wanted)
    for other in neighbours.each:
        ours -= other.files.keys()
        kept |= runtime_present & _runtime_of(other, runtime_present)
    if neighbours.each:
        kept |= _runtime_of(project, runtime_present)
    _refuse_files_in_the_way(folder, set(wanted), existing.keys() - ours)

    # Each NAME.h goes last, so that half a run never passes for a whole one, and can be repeated.
    mains = {f"{name}.h" for name in (*found, project.name)}
    writes = [name for name in wanted if existing.get(name) != wanted[name]]
    return Plan(
        folder,
        existing,
        {name: wanted[name] for name in sorted(writes, key=mains.__contains__)},
        tuple(sorted(sorted(ours - kept), key=mains.__contains__)),
        tuple(neighbours.warnings),
    )

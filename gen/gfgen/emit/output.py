"""Puts together the files of one schema, in the form that it asks for."""

from pathlib import Path
from typing import Literal

from gfgen.emit.banner import RUNTIME_OWNER, banner
from gfgen.emit.facts import Facts
from gfgen.emit.owners import recorded_path
from gfgen.emit.render import render, render_project
from gfgen.emit.runtime import libraries_for, runtime_for, whole_runtime
from gfgen.emit.single import join_files
from gfgen.errors import InputError
from gfgen.model.build import Model

RuntimeChoice = Literal["needed", "all", "none"]

_CHECKS = "gf_checks.h"


def refuse_second_runtime(model: Model, runtime: RuntimeChoice) -> None:
    if model.project.single and runtime != "needed":
        raise InputError(
            f'{model.project.schema}: error: output = "single" holds its own runtime, so it cannot '
            f"go with --runtime {runtime}; for several schemas in one program, leave that key out"
        )


def _separate_files(
    own: dict[str, str], needed: dict[str, str], choice: RuntimeChoice
) -> dict[str, str]:
    runtime = {} if choice == "none" else needed | (whole_runtime() if choice == "all" else {})
    if choice == "none" and _CHECKS in needed:
        # The runtime may be another schema's `needed` one, which has no reason to hold this header.
        own = {
            name: text.replace(f'#include "{_CHECKS}"\n', needed[_CHECKS])
            for name, text in own.items()
        }
    opening = render("unity.c.j2")
    return {
        name: opening + text if name.endswith(".c") else text
        for name, text in (own | runtime).items()
    }


def _libraries(
    files: dict[str, str], needed: dict[str, str], choice: RuntimeChoice
) -> tuple[str, ...]:
    """Those of each source that is written, and of each header that one of them reads."""
    sources = [text for name, text in files.items() if name.endswith(".c")]
    headers = [text for name, text in needed.items() if choice != "none" or name.endswith(".h")]
    return libraries_for(sources + headers)


def output_files(
    model: Model, runtime: RuntimeChoice, folder: Path | None = None
) -> dict[str, str]:
    """The text of each file that belongs in the output folder, by name."""
    project = model.project
    own = render_project(model, copies_runtime=runtime != "none")
    needed = runtime_for(own.values())
    files = (
        join_files(model, own, needed) if project.single else _separate_files(own, needed, runtime)
    )
    main, names = f"{project.name}.h", sorted(files)
    facts = Facts(
        project.fingerprint,
        recorded_path(project.schema, folder) if folder else project.schema.name,
        project.includes,
        sources=tuple(name for name in names if name.endswith(".c")),
        headers=tuple(name for name in names if not name.endswith(".c")),
        libraries=_libraries(files, needed, runtime),
    )
    files[main] = facts.comments() + files[main]
    return {
        name: banner(name, RUNTIME_OWNER if name.startswith("gf_") else project.name) + files[name]
        for name in names
    }

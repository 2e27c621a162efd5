"""The project's name, and the files and include guards that follow from it."""

import re
from dataclasses import dataclass
from pathlib import Path

from gfgen.errors import quote
from gfgen.model.naming import CNames, Namer, Stem, pascal_case, snake_case
from gfgen.model.reserved import SYSTEM_HEADERS
from gfgen.schema.source import Schema
from gfgen.schema.tables import Document

# In include order. Each is a member of the model, templates/CONCERN.h.j2 and .c.j2, and the files
# NAME_CONCERN.h and .c, which are written if that member is not empty.
CONCERNS = ("types", "pools", "caches", "tasks", "content", "reflection", "state")
PATH = ("project", "name")


@dataclass(frozen=True)
class Project:
    name: str
    stem: Stem
    collection_stem: Stem  # The prefix if there is one, and otherwise the name.
    fingerprint: str
    schema: Path
    includes: tuple[str, ...]  # As the schema spells them.
    guards: CNames  # `main`, and one for each other header.
    single: bool  # All goes into NAME.h and NAME.c.
    handles: bool  # NAME_handles.h is written too.
    cpp: bool  # So is NAME.hpp.

    @property
    def inputs(self) -> list[Path]:
        """The schema, and each file that it includes."""
        return [self.schema, *(self.schema.parent / name for name in self.includes)]


def project_name(schema: Schema) -> str:
    if schema.document.project.name is not None:
        return schema.document.project.name
    name = "_".join(re.findall(r"[A-Za-z0-9]+", schema.path.stem)) or "schema"
    return name if name[0].isalpha() else f"schema_{name}"


def _headers(document: Document) -> list[str]:
    """The headers beside NAME.h whose file names and guards the project takes.

    A game may well have a game_state.h of its own, so the later ones are taken only when needed.
    """
    needed = {
        "handles": document.project.handles,
        "reflection": bool(document.state) or any(each.reflect for each in document.type.values()),
        "state": bool(document.state),
    }
    return [header for header in ("handles", *CONCERNS) if needed.get(header, True)]


def _check_headers(schema: Schema, project: str) -> None:
    ends = ("", *(f"_{header}" for header in _headers(schema.document)))
    generated = {f"{project.lower()}{end}.h" for end in ends}
    for name, table in schema.document.type.items():
        if (table.header or "").strip("<>").removeprefix("./").lower() in generated:
            schema.diagnostics.error(
                ("type", name, "header"),
                f"a generated header would hide the game's own {quote(table.header)}; "
                "give another name under [project]",
            )


def build_project(schema: Schema) -> tuple[Project, Namer]:
    table, checker = schema.document.project, Namer("", schema.diagnostics)
    prefix = table.prefix or ""
    if prefix and not checker.check_spelling(prefix, ("project", "prefix")):
        prefix = ""
    if snake_case(prefix).split("_")[0] in ("gf", "gfi"):
        schema.diagnostics.error(
            ("project", "prefix"), f"the prefix {quote(prefix)} is the runtime's"
        )
        prefix = ""
    name = project_name(schema)
    if not checker.check_spelling(name, PATH):
        name = "schema"
    if name.lower() in SYSTEM_HEADERS or snake_case(name).split("_")[0] in ("gf", "gfi"):
        schema.diagnostics.error(
            PATH,
            f"a project named {quote(name)} would hide a file of the system or the runtime; "
            "give another name under [project]",
        )
        name = "schema"
    _check_headers(schema, name)

    namer = Namer(prefix, schema.diagnostics)
    stem = namer.stem(name)
    suffixes = {"main": "GENERATED_H"}
    suffixes |= {header: f"{header.upper()}_H" for header in _headers(schema.document)}
    if table.cpp:
        suffixes["cpp"] = "GENERATED_HPP"
    guards = {
        role: namer.claim(f"{stem.upper}_{suffix}", PATH, macro=True)
        for role, suffix in suffixes.items()
    }
    collection_stem = Stem(pascal_case(prefix), snake_case(prefix)) if prefix else stem
    project = Project(
        name,
        stem,
        collection_stem,
        schema.fingerprint,
        schema.path,
        tuple(table.include),
        CNames(guards),
        single=table.output == "single",
        handles=table.handles,
        cpp=table.cpp,
    )
    return project, namer

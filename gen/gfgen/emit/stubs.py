"""Defines each function that the generated headers leave to the game."""

import re
from dataclasses import dataclass

from gfgen.emit.render import render, render_project
from gfgen.model.build import Model

_OWED = re.compile(
    r"^/\*\* The game defines this\.(?P<doc>.*?)\*/\n(?P<prototype>[^;]+);",
    re.MULTILINE | re.DOTALL,
)
# What lets the game carry on, by return type.
_RESULTS = {"void": None, "bool": "true", "GfStart": "GF_START_DONE"}


@dataclass(frozen=True)
class Stub:
    doc: str
    prototype: str
    parameters: list[str]
    result: str | None


def _stub(declaration: re.Match[str]) -> Stub:
    prototype = " ".join(declaration["prototype"].split())
    return Stub(
        " ".join(declaration["doc"].replace("\n *", "").split()),
        prototype,
        re.findall(r"(\w+)[,)]", prototype),
        _RESULTS[prototype.split()[0]],
    )


def render_stubs(model: Model) -> str:
    name, files = model.project.name, render_project(model)
    # The types header declares no hook, and its comments are the user's own words.
    headers = [files[f"{name}_{concern}.h"] for concern in model.concerns if concern != "types"]
    stubs = [_stub(declaration) for text in headers for declaration in _OWED.finditer(text)]
    return render("stubs.c.j2", project=model.project, stubs=stubs)

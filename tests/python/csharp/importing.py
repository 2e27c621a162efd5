"""Imports C# that a test gives as text."""

import tomllib
from dataclasses import dataclass

from gfgen.csharp.importer import import_schema
from harness import write

USINGS = (
    "using System; using System.IO; using System.Linq; using System.Collections.Generic; "
    "using Microsoft.Xna.Framework; using Microsoft.Xna.Framework.Content; "
    "using Microsoft.Xna.Framework.Graphics; "
)


@dataclass
class Result:
    text: str
    warnings: list  # Without the folder.

    @property
    def schema(self):
        return tomllib.loads(self.text)

    def fields(self, name):
        """`name: type` for each field, with `@folder` after an asset's."""
        shown = []
        for key, field in self.schema["type"][name].get("fields", {}).items():
            keys = field if isinstance(field, dict) else {"type": field}
            shown.append(
                f"{key}: {keys['type']}" + (f" @{keys['folder']}" if "folder" in keys else "")
            )
        return "; ".join(shown)

    def is_custom(self, name):
        return self.schema["content"][name].get("custom", False)


def import_files(folder, files, *types, defined=(), pipeline=None):
    for name, text in files.items():
        write(folder / name, text)
    found = import_schema([folder], "game.toml", list(types), frozenset(defined), pipeline)
    return Result(found.text, [each.replace(f"{folder}/", "") for each in found.warnings])


def import_code(folder, code, *types, **options):
    """The code goes into namespace Game, and keeps its line numbers."""
    return import_files(
        folder, {"Game.cs": f"{USINGS}namespace Game {{ {code}\n}}"}, *types, **options
    )

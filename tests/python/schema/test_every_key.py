"""No key is accepted and then ignored: each one changes the code that gfgen writes."""

import copy
import json
import tomllib

import pytest

from gfgen.emit.render import render_project
from gfgen.model.build import load_model
from harness import write
from schemas import schema_keys

BASE = tomllib.loads("""
[project]
[enum.Team]
values = ["Red", "Blue"]
[type.Own]
header = "own.h"
fields.level = { type = "u8", saved = false }
fields.x = { type = "f32" }
[type.Bare]
header = "own.h"
[type.Root]
[type.Unit.fields]
team = { type = "Team" }
own = "Own"
link = { type = "ptr", saved = false }
[type.Enemy.fields]
health = { type = "i32" }
[type.Item.fields]
team = { type = "Team" }
icon = { type = "asset<GfTexture2D>" }
[type.Span.fields]
team = "Team"
[type.Buff]
[pool.Unit]
[cache.Enemy]
[task.Buff]
[task.Patch]
agent = "download"
[content.Item]
class = "N.Item"
[content.Span]
struct = "N.Span"
[content.Lines]
is = "list<string>"
[state.World.fields]
units = { type = "pool<Unit>" }
""")

# For each key, the table to put it in and another value for it.
CHANGES = {
    "project": {"name": "other", "prefix": "ar", "handles": True, "cpp": True},
    "enum.Team": {"values": ["Red"], "type": "u8", "doc": "A.", "was": {"Rose": "Red"}},
    "type.Unit": {"doc": "A.", "base": "Root", "align": 64, "c_name": "U", "was": "Man"},
    "type.Root": {"fields": {"x": "u8"}, "header": "root.h", "reflect": True},
    "type.Bare": {"is": "vec2"},
    "type.Own": {"partial": True},
    "type.Unit.fields.team": {"type": "u8", "default": "Blue", "doc": "A.", "was": "side"},
    "type.Unit.fields.link": {"c_default": "&THING"},
    "type.Own.fields.x": {"saved": False},
    "type.Enemy.fields.health": {"keep": True},
    "type.Item.fields.team": {"stored": False},
    "type.Item.fields.icon": {"folder": "Art"},
    "pool.Unit": {
        **{"capacity": 3, "limit": 999, "layout": "compact"},
        **{"hooks": ["release"], "deferred": True},
    },
    "cache.Enemy": {"max_idle": 3, "hooks": ["get"]},
    "task.Buff": {
        **{"agents": 2, "max_agents": 9, "state": "Root"},
        **{"hooks": ["finish"], "delays": True},
    },
    "task.Patch": {"agent": "web_request", "agents": 9, "max_agents": 9},
    "content.Item": {"class": "N.Other", "reader": "N.Reader", "hooks": ["load"]},
    "content.Span": {"struct": "N.Other"},
    "content.Lines": {"is": "list<i32>"},
    "state.World": {
        **{"doc": "A.", "version": 3, "hooks": ["load"]},
        **{"fields": {"tick": "u32"}, "was": "Game"},
    },
    "state.World.fields.units": {"capacity": 7, "saved": False, "was": "men", "doc": "A."},
}
# These need more than the one key: other files, another table, or a schema without a state.
WITH_MORE = {
    ("enum.Team", "dotnet"): (
        "N.Team",
        {"content": {"Team": {}}, "enum": {"Team": {"dotnet": "N.T"}}},
    ),
    ("pool.Buff", "threads"): (True, {"pool": {"Buff": {}}}),
    ("content.Item", "custom"): (True, {"content": {"Item": {"reader": "N.Reader"}}}),
    ("type.Own.fields.level", "bits"): (3, {"type": {"Own": {"partial": True}}}),
}
TESTED_WITH_THE_OUTPUT_FOLDER = {("project", "output"), ("project", "include")}
CASES = {
    (table, key): (value, {}) for table, keys in CHANGES.items() for key, value in keys.items()
} | WITH_MORE


def merged(base, more):
    if not (isinstance(base, dict) and isinstance(more, dict)):
        return copy.deepcopy(more)
    return {key: merged(base.get(key), more.get(key, base.get(key))) for key in base | more}


def toml(value):
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {toml(each)}' for key, each in value.items())} }}"
    return json.dumps(value)


def code(folder, document):
    text = "".join(f"{key} = {toml(table)}\n" for key, table in document.items())
    return render_project(load_model(write(folder / "game.toml", text)))


@pytest.mark.parametrize(("table", "key"), CASES)
def test_a_key_changes_the_code(tmp_path, table, key):
    value, more = CASES[table, key]
    change = {key: value}
    for name in reversed(table.split(".")):
        change = {name: change}
    before = merged(BASE, more)
    assert code(tmp_path, merged(before, change)) != code(tmp_path, before)


def test_every_key_has_a_case():
    tested = {
        ("field" if ".fields." in table else table.split(".")[0], key) for table, key in CASES
    }
    keys = {(kind, key) for kind, names in schema_keys().items() for key in names}
    assert keys - tested == TESTED_WITH_THE_OUTPUT_FOLDER

"""Puts each constant's number in place of its name, in the keys that take a count."""

import re
from collections.abc import Iterator
from typing import Any

from gfgen.errors import did_you_mean, quote
from gfgen.schema.positions import KeyPath
from gfgen.schema.tables import CONSTANT_NAME

_COUNT_KEYS = {
    "type": ("align",),
    "pool": ("capacity", "limit"),
    "cache": ("max_idle",),
    "task": ("agents", "max_agents"),
    "state": ("version",),
}
_FIELD_COUNT_KEYS = {"type": "bits", "state": "capacity"}


def _tables_in(parent: dict[str, Any], key: str) -> dict[str, dict[str, Any]]:
    """The shape is not checked yet, so anything may stand where a table belongs."""
    tables = parent.get(key)
    if not isinstance(tables, dict):
        return {}
    return {name: table for name, table in tables.items() if isinstance(table, dict)}


def _counts(data: dict[str, Any]) -> Iterator[tuple[KeyPath, dict[str, Any], str]]:
    """The path of each table that may have a count, the table, and the count's key."""
    for kind, keys in _COUNT_KEYS.items():
        for name, table in _tables_in(data, kind).items():
            yield from (((kind, name), table, key) for key in keys)
    for kind, key in _FIELD_COUNT_KEYS.items():
        for name, owner in _tables_in(data, kind).items():
            for field, table in _tables_in(owner, "fields").items():
                yield (kind, name, "fields", field), table, key


def substitute_constants(data: dict[str, Any]) -> dict[KeyPath, str]:
    """Changes `data`. Returns, for each key that held a name, a note for any error about it."""
    constants = data["const"] if isinstance(data.get("const"), dict) else {}
    notes: dict[KeyPath, str] = {}
    for path, table, key in _counts(data):
        name = table.get(key)
        if not isinstance(name, str) or (key, name) == ("max_agents", "unlimited"):
            continue
        if name in constants:
            table[key] = constants[name]
            notes[*path, key] = f", which is the value of {quote(name)}"
        elif re.fullmatch(CONSTANT_NAME, name):
            notes[*path, key] = did_you_mean(name, constants) or "; [const] has no such name"
    return notes

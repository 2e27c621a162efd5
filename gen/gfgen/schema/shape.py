"""Checks parsed TOML against the tables, in words that fit a schema."""

import json
import re
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from gfgen.errors import did_you_mean, nearest, quote
from gfgen.schema.counts import substitute_constants
from gfgen.schema.diagnostics import Diagnostics
from gfgen.schema.positions import KeyPath
from gfgen.schema.tables import Document, FieldTable, MemberTable, Table, TypeTable

_EXPECTED = {
    "string_type": "text in quotes",
    "int_type": "a whole number",
    "bool_type": "true or false",
    "list_type": "a list, in [brackets]",
    "dict_type": "a table",
    "model_type": "a table",
    "greater_than_equal": "at least {ge}",
    "less_than_equal": "at most {le}",
    "literal_error": "{expected}",
}

_NEEDS_NO_QUOTES = {"int_type": r"-?[0-9_]+|0x[0-9A-Fa-f_]+", "bool_type": "true|false"}

_SYNONYMS = {
    **dict.fromkeys(("struct", "structs", "class", "classes"), "type"),
    **dict.fromkeys(("description", "comment"), "doc"),
    **dict.fromkeys(("extends", "parent", "inherits"), "base"),
    **dict.fromkeys(("size", "count"), "capacity"),
    **dict.fromkeys(("constants", "define", "defines"), "const"),
    "max": "limit",
    "members": "fields",
    "include": "header",
    "value": "default",
}


def show_value(value: object) -> str:
    """A value roughly as TOML spells it."""
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "this list"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number this large"
    return quote(value) if isinstance(value, str) else str(value)


def dotted(path: KeyPath) -> str:
    keys = (key for key in path if isinstance(key, str))
    return ".".join(key if re.fullmatch(r"[\w-]{1,80}", key) else quote(key) for key in keys)


def _table_at(path: KeyPath) -> type[Table]:
    if not path:
        return Document
    if len(path) > 2:
        return MemberTable if path[0] == "state" else FieldTable
    annotation: Any = Document.model_fields[str(path[0])].annotation
    table: type[Table] = get_args(annotation)[1] if len(path) == 2 else annotation
    return table


def _keys_at(path: KeyPath) -> list[str]:
    return [field.alias or name for name, field in _table_at(path).model_fields.items()]


def _meant_key(path: KeyPath) -> str | None:
    key, known = str(path[-1]), _keys_at(path[:-1])
    return _SYNONYMS[key] if _SYNONYMS.get(key) in known else nearest(key, known)


def _unknown_key(path: KeyPath) -> str:
    table, meant = path[:-1], _meant_key(path)
    advice = f"; did you mean {quote(meant)}?" if meant else ""
    if _table_at(table) is TypeTable and meant != "fields":
        advice += f"{' A' if meant else '; a'} field goes under [{dotted(table)}.fields]"
    place = f"in [{dotted(table)}]" if table else "at the top level"
    advice = advice or f"; the keys are {', '.join(_keys_at(table))}"
    return f"unknown key {quote(path[-1])} {place}{advice}"


def _meant_paths(error: ErrorDetails) -> list[KeyPath]:
    """What a misspelt key would have defined, so that nothing else complains of its absence."""
    path, value = error["loc"], error["input"]
    meant = _meant_key(path) if error["type"] == "extra_forbidden" else None
    if meant and len(path) == 1 and isinstance(value, dict):
        return [(meant, name) for name in value]
    return [(*path[:-1], meant)] if meant else []


def _describe(error: ErrorDetails) -> str:
    path, value = error["loc"], error["input"]
    if error["type"] == "extra_forbidden":
        return _unknown_key(path)
    if error["type"] == "missing":
        return f"{dotted(path[:-1])} needs the key {quote(path[-1])}"
    pattern = _EXPECTED.get(error["type"])
    expected = pattern.format(**error.get("ctx", {})) if pattern else error["msg"]
    message = f"{dotted(path)} must be {expected}, not {show_value(value)}"
    if error["type"] == "literal_error" and isinstance(value, str):
        message += did_you_mean(value, re.findall(r"'(\w+)'", expected))
    bare = _NEEDS_NO_QUOTES.get(error["type"])
    if bare and isinstance(value, str) and re.fullmatch(bare, value):
        message += "; write it without quotes"
    if error["type"] == "model_type" and len(path) == 2 and not isinstance(value, list):
        message += f"; the table's heading needs a name, as in [{path[0]}.Name]"
    return message


def _drop(data: dict[str, Any], error: ErrorDetails) -> KeyPath:
    """Removes the innermost key around an error, and returns its path."""
    path = error["loc"][:-1] if error["type"] == "missing" else error["loc"]
    keys = [key for key in path if isinstance(key, str)]
    for key in keys[:-1]:
        data = data.get(key, {})
    data.pop(keys[-1], None)
    return tuple(keys)


def check_shape(data: dict[str, Any], diagnostics: Diagnostics) -> tuple[Document, set[KeyPath]]:
    """Reports every malformed key and goes on without it, so that one run finds all errors.

    Also returns the paths that were left out.
    """
    dropped: set[KeyPath] = set()
    notes = substitute_constants(data)
    while True:
        try:
            return Document.model_validate(data), dropped
        except ValidationError as failure:
            errors = failure.errors(include_url=False)
            for error in sorted(errors, key=lambda error: error["type"] == "missing"):
                if error["type"] != "missing" or error["loc"] not in dropped:
                    diagnostics.error(error["loc"], _describe(error) + notes.get(error["loc"], ""))
                    dropped.update(_meant_paths(error))
            dropped.update(_drop(data, error) for error in errors)

"""Checks parsed TOML against the tables, in words that fit a schema."""

import json
import re
from typing import Any, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from gfgen.errors import did_you_mean, quote
from gfgen.schema.diagnostics import Diagnostics
from gfgen.schema.positions import KeyPath
from gfgen.schema.tables import Document, FieldTable, Table, TypeTable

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


def show_value(value: object) -> str:
    """A value roughly as TOML spells it."""
    if isinstance(value, bool):
        return json.dumps(value)
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "this list"
    if isinstance(value, int) and value.bit_length() > 128:
        return "a number this large"
    return quote(value) if isinstance(value, str) else str(value)


def _dotted(path: KeyPath) -> str:
    keys = (key for key in path if isinstance(key, str))
    return ".".join(key if re.fullmatch(r"[\w-]{1,80}", key) else quote(key) for key in keys)


def _table_at(path: KeyPath) -> type[Table]:
    if not path:
        return Document
    if len(path) > 2:
        return FieldTable
    annotation: Any = Document.model_fields[str(path[0])].annotation
    table: type[Table] = get_args(annotation)[1] if len(path) == 2 else annotation
    return table


def _unknown_key(path: KeyPath) -> str:
    key, table = str(path[-1]), _table_at(path[:-1])
    known = [field.alias or name for name, field in table.model_fields.items()]
    advice = did_you_mean(key, known)
    if not advice and table is TypeTable:
        advice = f"; a field goes under [{_dotted(path[:-1])}.fields]"
    place = f"in [{_dotted(path[:-1])}]" if path[:-1] else "at the top level"
    return f"unknown key {quote(key)} {place}{advice or '; the keys are ' + ', '.join(known)}"


def _describe(error: ErrorDetails) -> str:
    path, value = error["loc"], error["input"]
    if error["type"] == "extra_forbidden":
        return _unknown_key(path)
    if error["type"] == "missing":
        return f"{_dotted(path[:-1])} needs the key {quote(path[-1])}"
    pattern = _EXPECTED.get(error["type"])
    expected = pattern.format(**error.get("ctx", {})) if pattern else error["msg"]
    message = f"{_dotted(path)} must be {expected}, not {show_value(value)}"
    if error["type"] == "literal_error" and isinstance(value, str):
        message += did_you_mean(value, re.findall(r"'(\w+)'", expected))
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
    while True:
        try:
            return Document.model_validate(data), dropped
        except ValidationError as failure:
            errors = failure.errors(include_url=False)
            for error in errors:
                if error["loc"] not in dropped:
                    diagnostics.error(error["loc"], _describe(error))
            dropped.update(_drop(data, error) for error in errors)

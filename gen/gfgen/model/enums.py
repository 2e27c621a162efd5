"""Enums: an integer type and its constants."""

from dataclasses import dataclass

from gfgen.errors import did_you_mean, quote
from gfgen.model.builtins import ALIASES, BUILTINS, I64
from gfgen.model.c_text import comment_lines, integer_literal
from gfgen.model.field_types import Builtin, EnumType
from gfgen.model.naming import snake_case
from gfgen.model.scope import Scope
from gfgen.schema.shape import show_value
from gfgen.schema.tables import EnumTable

_INTEGERS = {name: each for name, each in BUILTINS.items() if each.kind in ("signed", "unsigned")}


@dataclass(frozen=True)
class Constant:
    name: str
    c_name: str
    value: int
    literal: str
    is_synonym: bool  # An earlier constant has the same value.


@dataclass(frozen=True)
class Enum:
    type: EnumType
    doc: tuple[str, ...]
    constants: tuple[Constant, ...]
    as_macros: bool  # A C enum holds only what fits an int.
    name_function: str
    count: str | None  # The constant for how many values a list has.
    was: dict[str, str]  # Each earlier name of a value, with its name now.


def _integer_type(scope: Scope, name: str, table: EnumTable) -> Builtin | None:
    found = _INTEGERS.get(ALIASES.get(table.type, table.type))
    if not found:
        scope.error(
            ("enum", name, "type"),
            f"the type of enum {name} must be an integer type, not {quote(table.type)}"
            + did_you_mean(table.type, _INTEGERS),
        )
    return None if scope.was_dropped("enum", name, "type") else found


def build_enum(scope: Scope, name: str, table: EnumTable) -> Enum:
    path, stem = ("enum", name), scope.namer.stem(name)
    names = scope.namer.claim_all(path, stem, type="{T}", name="{t}_name")
    integer = _integer_type(scope, name, table)
    entries: list[tuple[str | int, str, int]]
    if isinstance(table.values, list):
        entries = [(index, label, index) for index, label in enumerate(table.values)]
    else:
        entries = [(label, label, value) for label, value in table.values.items()]
    as_macros = any(abs(value) >= 1 << 31 for _, _, value in entries)

    constants, seen = [], set()
    for key, label, value in entries:
        where = (*path, "values", key)
        if integer and value not in integer.range:
            scope.error(
                where,
                f"{quote(label)} in enum {name} is {show_value(value)}, but {integer.spelling} "
                f"holds {integer.range[0]} to {integer.range[-1]}",
            )
        c_name = f"{stem.upper}_{snake_case(label).upper()}"
        if scope.namer.check_spelling(label, where):
            scope.namer.claim(c_name, where, macro=as_macros)
        literal = integer_literal(value) if integer and value in integer.range else ""
        constants.append(Constant(label, c_name, value, literal, value in seen))
        seen.add(value)
    count = f"{stem.upper}_COUNT"
    has_count = isinstance(table.values, list) and all(each.c_name != count for each in constants)
    enum_type = EnumType(name, names.type, stem, integer or I64)
    return Enum(
        enum_type,
        comment_lines(table.doc),
        tuple(constants),
        as_macros,
        names.name,
        scope.namer.claim(count, path) if has_count else None,
        table.was,
    )

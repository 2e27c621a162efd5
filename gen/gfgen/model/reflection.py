"""The tables of `reflect = true`, for those types and all that they hold."""

import textwrap
from dataclasses import dataclass, replace

from gfgen.model.builtins import BYTES, CSTRING, I64
from gfgen.model.c_text import MAX_LITERAL_BYTES, integer_literal
from gfgen.model.enums import Enum
from gfgen.model.field_types import (
    Builtin,
    EnumType,
    FieldType,
    FixedArray,
    FixedString,
    Handle,
    Map,
    Optional,
    Sequence,
    StructType,
    unwrapped,
)
from gfgen.model.holdings import held_types
from gfgen.model.naming import SharedName
from gfgen.model.scope import Scope
from gfgen.model.structs import Field, Struct
from gfgen.model.types import Types


@dataclass(frozen=True)
class Table:
    """A GfTypeInfo. One without a `symbol` is written out where it is used."""

    name: str
    kind: str
    c_type: str
    symbol: str = ""
    doc: str = ""
    builtin: str = ""
    rows: tuple["Row", ...] = ()
    builtin_rows: int = 0  # It has this many of the runtime's rows for `builtin`.
    values: tuple[tuple[str, str], ...] = ()  # Each name, and its number in C.
    element: "Table | None" = None


@dataclass(frozen=True)
class Row:
    """A GfFieldInfo."""

    name: str
    doc: str
    type: Table
    count: str  # Empty unless it is an array.
    bits: int = 0
    accessors: tuple[str, ...] = ()  # The functions that get and set a bit-field.


@dataclass(frozen=True)
class Reflected:
    table: Table
    variable: str = ""
    format: str = ""  # Enums have none.
    shared: tuple[SharedName, ...] = ()


@dataclass(frozen=True)
class Reflection:
    each: tuple[Reflected, ...]


def _doc(text: str) -> str:
    return textwrap.dedent(text).strip().encode()[:MAX_LITERAL_BYTES].decode(errors="ignore")


def _builtin_kind(builtin: Builtin) -> str:
    if builtin is BYTES:
        return "LIST"
    return "STRUCT" if builtin.parts else builtin.spelling.upper()


def _runtime_table(field_type: FieldType, kind: str) -> Table:
    name = field_type.spelling
    return Table(name, kind, field_type.declare("").strip(), f"gfi_info_{name}")


class _Tabulator:
    def __init__(self, scope: Scope, types: Types, names: list[str]) -> None:
        self._scope, self._types = scope, types
        self._heads = {name: self._head(name) for name in names}

    def _name(self, name: str, call: str) -> str:
        """A type of the game's may be in other schemas too, so its C names have the project's."""
        struct = self._types.structs.get(name)
        owner = ("type" if struct else "enum", name)
        public = self._scope.namer.claim(f"{self._scope.namer.stem(name).snake}_{call}", owner)
        return self._scope.own_name(public, owner) if struct and struct.include else public

    def _head(self, name: str) -> Table:
        """As much of a named type's table as its users need, for it may hold itself."""
        symbol = self._name(name, "type_info")
        if enum := self._types.enums.get(name):
            return Table(name, "ENUM", enum.type.c_name, symbol)
        struct = self._types.structs[name].type
        kind = _builtin_kind(struct.stands_for) if struct.stands_for else "STRUCT"
        return Table(name, kind, struct.c_name, symbol)

    def _table(self, field_type: FieldType) -> Table:
        held = unwrapped(field_type)
        table = Table(held.spelling, "POINTER", held.declare("").strip())
        match held:
            case StructType(is_class=True):
                return replace(table, kind="CLASS", element=self._heads[held.spelling])
            case StructType() | EnumType():
                return self._heads[held.spelling]
            case Builtin() if held.kind != "class":
                return _runtime_table(held, _builtin_kind(held))
            case _ if held is CSTRING:
                return _runtime_table(held, "CSTRING")
            case Handle():
                return replace(table, kind="HANDLE")
            case FixedString():
                return replace(table, kind="FIXED_STRING")
            case FixedArray(element=element):
                return replace(table, kind="ARRAY", element=self._table(element))
            case Sequence(element=element):
                return replace(table, kind="LIST", element=self._table(element))
            case Optional(value=value):
                return replace(table, kind="OPTIONAL", element=self._table(value))
            case Map(key=key, value=value):
                rows = (self._row("key", key), self._row("value", value))
                entry = Table(f"{held.spelling} entry", "STRUCT", held.entry, rows=rows)
                return replace(table, kind="MAP", element=entry)
        return table

    def _row(self, name: str, field_type: FieldType, doc: str = "") -> Row:
        held = unwrapped(field_type)
        if isinstance(held, FixedArray):
            return Row(name, doc, self._table(held.element), held.constant or str(held.length))
        return Row(name, doc, self._table(held), "")

    def _field_row(self, struct: Struct, field: Field) -> Row:
        listed = self._scope.document.type[struct.type.spelling].fields.get(field.name)
        row = self._row(field.name, field.type, _doc(listed.doc) if listed else "")
        if not field.bits:
            return row
        stem = struct.type.stem.snake
        calls = (f"{stem}_{verb}_{field.name}" for verb in ("get", "set"))
        accessors = (self._scope.own_name(call, field.path) for call in calls)
        return replace(row, bits=field.bits, accessors=tuple(accessors))

    def enum(self, enum: Enum) -> Reflected:
        name, integer = enum.type.spelling, enum.type.integer
        values = tuple(
            (each.name, each.c_name if each.value in I64.range else _wrapped(each.value))
            for each in enum.constants
        )
        doc = _doc(self._scope.document.enum[name].doc)
        return Reflected(
            replace(self._heads[name], doc=doc, values=values, element=self._table(integer))
        )

    def struct(self, struct: Struct) -> Reflected:
        name, builtin = struct.type.spelling, struct.type.stands_for
        table = replace(
            self._heads[name],
            doc=_doc(self._scope.document.type[name].doc),
            rows=tuple(self._field_row(struct, field) for field in struct.members),
        )
        if builtin:
            members = {path.replace("[", ".").partition(".")[0] for path, _ in builtin.parts}
            table = replace(table, builtin=builtin.spelling, builtin_rows=len(members))
        function = self._name(name, "format")
        if not struct.include:
            return Reflected(table, struct.variable, function)
        meaning = (table.c_type, table.builtin, [_meaning(row) for row in table.rows])
        shared = tuple(
            SharedName.of(f"{struct.type.stem.snake}_{call}", own, name, meaning)
            for call, own in (("type_info", table.symbol), ("format", function))
        )
        return Reflected(table, struct.variable, function, shared)


def _wrapped(value: int) -> str:
    return integer_literal(value - (1 << 64))


def _meaning(row: Row) -> tuple[object, ...]:
    return row.name, row.type.name, row.type.kind, row.count, row.bits


def build_reflection(scope: Scope, types: Types) -> Reflection | None:
    asked = [each.type for name, each in types.structs.items() if scope.document.type[name].reflect]
    if not asked or not types.is_sound:
        return None
    held = held_types(asked, types.structs, through_pointers=False)
    names = [name for name in (*types.enums, *types.structs) if name in held]
    tabulator = _Tabulator(scope, types, names)
    return Reflection(
        tuple(
            tabulator.enum(types.enums[name])
            if name in types.enums
            else tabulator.struct(types.structs[name])
            for name in names
        )
    )

"""The constant tables that tell the runtime what a state saves, and what cannot be saved."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from gfgen.model.builtins import ANY, BOOL, CHAR, CSTRING, STRING
from gfgen.model.content import Content
from gfgen.model.enums import Enum
from gfgen.model.field_types import (
    Builtin,
    Collection,
    EnumType,
    FieldType,
    FixedArray,
    FixedString,
    Handle,
    Optional,
    Pointer,
    StructType,
    unwrapped,
)
from gfgen.model.naming import snake_case
from gfgen.model.scope import Scope
from gfgen.model.structs import Field, Struct
from gfgen.model.types import Types

MAX_DEPTH = 64  # GFI_MAX_COLUMN_DEPTH
MAX_COLUMNS = 65536


@dataclass(frozen=True)
class ShapeField:
    name: str
    shape: "Shape"
    was: str = ""
    column: int = 0  # Its place among the columns of an soa pool.


@dataclass(frozen=True)
class ShapeConstant:
    name: str
    bits: str
    is_alias: bool


@dataclass(eq=False)
class Shape:
    """A GfiShape. The runtime defines those of built-in types."""

    c_name: str
    kind: str  # The end of a GFI_SHAPE_ constant.
    type: FieldType | None  # None for a state.
    c_type: str
    word: str = ""  # What a save calls the type.
    name: str = ""
    was: str = ""
    number: str = ""
    item: "Shape | None" = None
    count: int = 0
    fields: tuple[ShapeField, ...] = ()
    constants: tuple[ShapeConstant, ...] = ()
    asset_type: str = ""  # The address of a pointer to its GfiType.
    struct: Struct | None = None
    needs_defaults: bool = False
    depth: int = field(init=False)
    columns: int = field(init=False)

    def __post_init__(self) -> None:
        self.depth = 1 + max((each.depth for each in self.parts), default=0)
        self.columns = 1 + sum(each.columns for each in self.parts)

    @property
    def parts(self) -> list["Shape"]:
        return [self.item] if self.item else [each.shape for each in self.fields]

    def name_for(self, role: str) -> str:
        """The C name of something that belongs to it."""
        return f"{self.c_name.removesuffix('shape_')}{role}_"


def reached(roots: Iterable[Shape]) -> list[Shape]:
    """These shapes and all within them, each once."""
    found = dict.fromkeys(roots)
    unread = list(found)
    while unread:
        for part in unread.pop().parts:
            if part not in found:
                found[part] = None
                unread.append(part)
    return list(found)


class _UnsavableError(Exception):
    """Completes "Type.field ..."."""


class _TooDeepError(_UnsavableError):
    """It is reported at the outermost field, which all the rest is within."""


def _unsavable(held: FieldType) -> _UnsavableError:
    instead = ""
    if held is STRING or held is CSTRING:
        instead = "use string<N>, or "
    elif isinstance(held, Collection) or held.spelling == "bytes":
        instead = "use a fixed array T[N], or "
    elif isinstance(held, Pointer) and held.kind != "asset":
        instead = "use a handle<T> or an asset<T>, or "
    elif held.by_pointer:
        instead = f"use asset<{held.spelling}>, or "
    return _UnsavableError(
        f"holds {held.spelling}, which points to memory that a save cannot follow; "
        f"{instead}write saved = false to leave it out"
    )


def _constants(enum: Enum) -> tuple[ShapeConstant, ...]:
    by_name = {each.name: each for each in enum.constants}
    named = [(each.name, each, each.is_synonym) for each in enum.constants]
    named += [(old, by_name[new], True) for old, new in enum.was.items() if new in by_name]
    return tuple(
        ShapeConstant(name, f"(uint64_t){each.c_name}" if each.value < 0 else each.c_name, is_alias)
        for name, each, is_alias in sorted(named, key=lambda entry: entry[0].encode())
    )


class Shapes:
    """Makes the shape of each type once, after those of its parts."""

    def __init__(self, scope: Scope, stem: str, types: Types, content: Content | None) -> None:
        self._scope, self._stem, self._types, self._content = scope, stem, types, content
        self._known: dict[str, Shape] = {}
        self._names: set[str] = set()
        self._depth = 0
        self.defined: list[Shape] = []

    def of_object(self, struct: Struct) -> Shape:
        """For a type that a member holds by value, even if it is a class."""
        shape = self._struct(struct)
        shape.needs_defaults = True
        return shape

    def of_state(
        self, name: str, c_type: str, was: Iterable[str], fields: Iterable[Field]
    ) -> Shape:
        saved = self._fields(name, fields)
        return Shape(
            *(self._name(name), "STRUCT", None, c_type, "struct", name, " ".join(was)),
            count=len(saved),
            fields=saved,
        )

    def _name(self, word: str) -> str:
        """No name of the schema ends in _, so these need only differ from each other."""
        start = name = f"{self._stem}_{snake_case(word)}"
        number = 1
        while name in self._names:
            number += 1
            name = f"{start}{number}"
        self._names.add(name)
        return f"{name}_shape_"

    def _fields(self, owner: str, fields: Iterable[Field]) -> tuple[ShapeField, ...]:
        pool = self._scope.document.pool.get(owner)
        has_columns = pool is not None and pool.layout == "soa"
        saved = []
        for column, each in enumerate(fields):
            try:
                if each.saved and each.bits:
                    raise _UnsavableError(
                        "is a bit-field, which has no address for a save to read; make it a "
                        "whole member, or write saved = false to leave it out"
                    )
                if each.saved:
                    shape = self._of(each.type)
                    saved.append(
                        ShapeField(each.name, shape, " ".join(each.was), column * has_columns)
                    )
            except _UnsavableError as error:
                if isinstance(error, _TooDeepError) and self._depth > 1:
                    raise
                self._scope.error(each.path, f"{owner}.{each.name} is part of a state, and {error}")
        return tuple(saved)

    def _of(self, field_type: FieldType) -> Shape:
        held = unwrapped(field_type)
        if held.by_pointer:
            raise _unsavable(held)
        shape = None if self._depth == MAX_DEPTH else self._find(held)
        if not shape or shape.depth >= MAX_DEPTH:
            raise _TooDeepError(f"nests structs and arrays {MAX_DEPTH} deep or more")
        return shape

    def _find(self, held: FieldType) -> Shape:
        if isinstance(held, StructType):
            return self._struct(self._types.structs[held.spelling])
        if held.spelling not in self._known:
            self._depth += 1
            try:
                shape = self._known[held.spelling] = self._make(held)
            finally:
                self._depth -= 1
            self.defined += [] if isinstance(held, Builtin) else [shape]
        return self._known[held.spelling]

    def _struct(self, struct: Struct) -> Shape:
        name = struct.type.spelling
        if struct.type.stands_for:
            return self._of(struct.type.stands_for)
        key = f"struct {name}"
        if key not in self._known:
            self._check_foreign(struct)
            self._depth += 1
            try:
                fields = self._fields(name, struct.members)
            finally:
                self._depth -= 1
            self._known[key] = Shape(
                *(self._name(name), "STRUCT", struct.type, struct.type.c_name, "struct", name),
                was=" ".join(struct.was),
                count=len(fields),
                fields=fields,
                struct=struct,
            )
            self.defined.append(self._known[key])
        return self._known[key]

    def _check_foreign(self, struct: Struct) -> None:
        name = struct.type.spelling
        table = self._scope.document.type[name]
        if not struct.partial and any(each.bits for each in struct.members):
            message = f"{name} has bit-fields and is part of a state, so it needs partial = true"
            self._scope.error(("type", name), message)
        if struct.include and not (struct.partial or table.fields or table.base):
            self._scope.error(
                ("type", name),
                f"{name} is the game's own struct and part of a state, but a save knows nothing "
                "of it; list its fields, give it 'is' (a C enum is \"i32\"), or write "
                "saved = false where it is used",
            )

    def _make(self, held: FieldType) -> Shape:
        def make(kind: str, word: str, **rest: Any) -> Shape:
            c_type = held.declare("").strip()
            return Shape(self._name(held.word), kind, held, c_type, word, **rest)

        match held:
            case Builtin() if held.kind != "view":
                word = "u16" if held is CHAR else held.spelling
                return Shape(f"gfi_shape_{word}", "BUILTIN", held, held.c_name)
            case EnumType(spelling=name, integer=integer):
                values = _constants(self._types.enums[name])
                number = integer.spelling.upper()
                return make(
                    "ENUM", "enum", name=name, number=number, count=len(values), constants=values
                )
            case Handle(target=target):
                name = target.spelling if target else held.spelling[len("handle<") : -1]
                return make("TUPLE", "handle", name=name, was=self._was(target), number="U32")
            case FixedString():
                return make("TEXT", "string")
            case FixedArray(element=element, length=length):
                return make("ARRAY", "array", item=self._of(element), count=length)
            case Optional(value=value):
                fields = (
                    ShapeField("has_value", self._of(BOOL)),
                    ShapeField("value", self._of(value)),
                )
                inner = fields[1].shape
                while inner.item:
                    inner = inner.item
                inner.needs_defaults = True
                return make("OPTIONAL", "optional", count=2, fields=fields)
            case Pointer(kind="asset", target=FieldType() as target) if (
                unwrapped(target) is not ANY
            ):
                target = unwrapped(target)
                address = self._asset_type(target)
                return make(
                    "ASSET",
                    "asset",
                    name=target.spelling,
                    was=self._was(target),
                    asset_type=address,
                )
        raise _unsavable(held)

    def _was(self, target: FieldType | None) -> str:
        is_struct = isinstance(target, StructType)
        return " ".join(self._types.structs[target.spelling].was) if target and is_struct else ""

    def _asset_type(self, target: FieldType) -> str:
        if isinstance(target, Builtin):
            descriptor: str | None = f"&gfi_type_{target.spelling}"
        else:
            descriptor = self._content.asset_type(target) if self._content else None
        if not descriptor:
            entry = target.spelling.removeprefix("Gf")
            needed = (
                f"[content.{entry}]" if entry.isidentifier() else f'an entry with is = "{entry}"'
            )
            raise _UnsavableError(f"is saved by name, but nothing loads a {entry}; add {needed}")
        is_address = descriptor.startswith("&")
        return f"&(const GfiType *const){{{descriptor}}}" if is_address else f"&{descriptor}"

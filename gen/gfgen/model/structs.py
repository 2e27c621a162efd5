"""The `[type]` entries: their names first, so that order does not matter, then their fields."""

import re
from dataclasses import dataclass

from gfgen.errors import did_you_mean, quote
from gfgen.model.builtins import ALIASES, BUILTINS
from gfgen.model.c_expression import why_not_an_expression
from gfgen.model.c_text import comment_lines
from gfgen.model.field_types import (
    Builtin,
    FieldType,
    StructType,
    innermost,
    integer_of,
    is_pointer,
    unwrapped,
)
from gfgen.model.renames import earlier_names
from gfgen.model.reserved import why_not_foreign
from gfgen.model.scope import Scope
from gfgen.schema.positions import KeyPath
from gfgen.schema.tables import FieldTable, TypeTable

_FIXED_SIZE = {name: each for name, each in BUILTINS.items() if each.kind not in ("class", "view")}


@dataclass(frozen=True)
class Field:
    name: str
    type: FieldType
    path: KeyPath
    doc: tuple[str, ...] = ()
    default: object = None  # As TOML gave it, and checked. None: zero, or its type's defaults.
    keep: bool = False
    stored: bool = True
    saved: bool = True
    was: tuple[str, ...] = ()
    folder: str | None = None
    c_default: str | None = None
    bits: int = 0  # The width of a bit-field in the game's own struct. It has no address.


@dataclass(frozen=True)
class Struct:
    type: StructType
    doc: tuple[str, ...]
    include: str | None  # For the game's own struct: what follows #include.
    align: int | None
    base: StructType | None
    fields: tuple[Field, ...]  # Without the base.
    variable: str  # What generated functions call an object of this type.
    set_defaults: str  # For the game's own struct, an internal name: see `SharedName`.
    partial: bool
    was: tuple[str, ...]

    @property
    def members(self) -> tuple[Field, ...]:
        """The fields, after one for the base, which is held by value even if it is a class."""
        if not self.base:
            return self.fields
        held = StructType(self.base.spelling, self.base.c_name, self.base.stem, False, None)
        return (Field("base", held, ("type", self.type.spelling, "base")), *self.fields)


def _c_name(scope: Scope, name: str, table: TypeTable) -> str:
    path = ("type", name, "c_name") if table.c_name is not None else ("type", name)
    if table.header is None:
        c_name = scope.namer.stem(name).pascal if table.c_name is None else table.c_name
        is_spelt = table.c_name is None or scope.namer.check_spelling(c_name, path)
        return scope.namer.claim(c_name, path) if is_spelt else name
    c_name = name if table.c_name is None else table.c_name
    if reason := why_not_foreign(c_name, has_state=bool(scope.document.state)):
        scope.error(path, f"the C name {quote(c_name)} {reason}")
    scope.namer.note_foreign(c_name.split(" ")[-1], path)
    return c_name


def _stands_for(scope: Scope, name: str, table: TypeTable) -> Builtin | None:
    if table.is_ is None:
        return None
    path = ("type", name, "is")
    found = _FIXED_SIZE.get(ALIASES.get(table.is_, table.is_))
    if not found:
        advice = did_you_mean(table.is_, _FIXED_SIZE)
        scope.error(
            path, f"{name} can stand for a number or a math type, not {quote(table.is_)}{advice}"
        )
    elif table.header is None and not scope.was_dropped("type", name, "header"):
        scope.error(path, f"'is' is for the game's own struct, so {name} needs a 'header'")
    elif table.fields or table.base:
        scope.error(path, f"{name} stands for {found.spelling}, so it cannot have fields or a base")
    return found


def declare_struct(scope: Scope, name: str, table: TypeTable) -> StructType:
    content = scope.document.content.get(name)
    is_class = bool(content and not content.struct and (content.class_ or content.reader))
    c_name = _c_name(scope, name, table)
    stands_for = _stands_for(scope, name, table)
    return StructType(name, c_name, scope.namer.stem(name), is_class, stands_for)


def _include(scope: Scope, name: str, header: str) -> str:
    is_system = header.startswith("<") and header.endswith(">")
    file = (header[1:-1] if is_system else header).replace("\\", "/")
    if not file.isprintable() or not file.strip() or re.search(r"""["'<>?]|/[/*]""", file):
        scope.error(("type", name, "header"), f"{quote(header)} cannot follow #include")
    return f"<{file}>" if is_system else f'"{file}"'


def _with_constants(scope: Scope, default: object) -> object:
    if isinstance(default, list):
        return [_with_constants(scope, each) for each in default]
    return scope.document.const.get(default, default) if isinstance(default, str) else default


def _default(scope: Scope, field_type: FieldType, table: FieldTable) -> object:
    """Where a default holds only numbers, a name in it is a constant's."""
    held = innermost(field_type)
    held = held.stands_for or held if isinstance(held, StructType) else held
    is_number = isinstance(held, Builtin) and held.kind not in ("view", "char")
    return _with_constants(scope, table.default) if is_number else table.default


def _c_default(scope: Scope, path: KeyPath, field_type: FieldType, table: FieldTable) -> str | None:
    if table.c_default is None:
        return None
    held = unwrapped(field_type)
    is_own = isinstance(held, StructType) and scope.document.type[held.spelling].header is not None
    problem = why_not_an_expression(table.c_default)
    if table.default is not None:
        problem = "cannot stand beside a 'default'; keep one of them"
    elif not (is_own or is_pointer(held)):
        problem = f"is only for a pointer or a 'header' type, not {held.spelling}; use 'default'"
    if problem:
        scope.error((*path, "c_default"), f"the c_default of {path[1]}.{path[-1]} {problem}")
    return table.c_default.strip()


def _bits(scope: Scope, path: KeyPath, field_type: FieldType, table: FieldTable) -> int:
    if table.bits is None:
        return 0
    owner, held = str(path[1]), unwrapped(field_type)
    integer, is_own_enum = integer_of(held), False
    if isinstance(held, StructType) and not held.is_class:
        own = scope.document.type[held.spelling]
        is_own_enum = own.header is not None and not (own.fields or own.base or own.is_)
    if path[0] != "type" or scope.document.type[owner].header is None:
        problem = f"is for the game's own struct, and {owner} has no 'header'"
    elif not (integer or is_own_enum):
        problem = f"needs an integer, a bool or an enum, not {held.spelling}"
    elif integer and table.bits > (1 if integer.kind == "bool" else 8 * integer.size):
        problem = f"is {table.bits}, which is more than {held.spelling} has"
    else:
        return table.bits
    if not scope.was_dropped("type", owner, "header"):
        scope.error((*path, "bits"), f"'bits' in {owner}.{path[-1]} {problem}")
    return 0


def _check_folder(scope: Scope, path: KeyPath, field_type: FieldType, table: FieldTable) -> None:
    """Readers check the rest, but they never see a field that no file holds."""
    if table.folder is None or path[0] != "type":
        return
    if not re.search(r"\basset<", field_type.spelling):
        problem = "holds no asset<T>"
    elif not table.stored:
        problem = "is not stored in files"
    else:
        return
    scope.error((*path, "folder"), f"{path[1]}.{path[-1]} {problem}, so it cannot have 'folder'")


def build_field(scope: Scope, path: KeyPath, table: FieldTable) -> Field | None:
    """`path` is that of a type's or a state's field. None after an error."""
    owner, name = path[1], str(path[-1])
    field_type = scope.resolve(table.type, path, f"{owner}.{name}")
    if not field_type:
        return None
    _check_folder(scope, path, field_type, table)
    return Field(
        name=name,
        type=field_type,
        path=path,
        doc=comment_lines(table.doc),
        default=_default(scope, field_type, table),
        keep=table.keep,
        stored=table.stored,
        saved=table.saved,
        was=earlier_names(table.was),
        folder=table.folder,
        c_default=_c_default(scope, path, field_type, table),
        bits=_bits(scope, path, field_type, table),
    )


def build_struct(scope: Scope, struct_type: StructType, variable: str) -> Struct:
    name = struct_type.spelling
    path, table = ("type", name), scope.document.type[name]
    if table.align and table.align & (table.align - 1):
        scope.error((*path, "align"), f"align must be a power of two, not {table.align}")
    if table.align and table.header is not None:
        scope.error((*path, "align"), f"{name} is the game's own struct; align it in its header")
    if table.partial and table.header is None and not scope.was_dropped(*path, "header"):
        message = f"'partial' is for the game's own struct, so {name} needs a 'header'"
        scope.error((*path, "partial"), message)
    if table.partial and table.is_ is not None:
        scope.error((*path, "partial"), f"'is' describes all of {name}, so it cannot be partial")
    set_defaults = scope.namer.claim(f"{struct_type.stem.snake}_set_defaults", path)
    base = None
    if table.base is not None:
        base = scope.struct(table.base, (*path, "base"), f"the base of {name}")
        if "base" in table.fields:
            scope.error(
                (*path, "fields", "base"), f"{name} has a base, which takes the name 'base'"
            )
    fields = [
        build_field(scope, (*path, "fields", key), each) for key, each in table.fields.items()
    ]
    return Struct(
        type=struct_type,
        doc=comment_lines(table.doc),
        include=None if table.header is None else _include(scope, name, table.header),
        align=table.align,
        base=base,
        fields=tuple(filter(None, fields)),
        variable=variable,
        set_defaults=set_defaults if table.header is None else scope.own_name(set_defaults, path),
        partial=table.partial,
        was=earlier_names(table.was),
    )

"""Checks the [content] tables, and works out the wire model from them."""

from dataclasses import replace

from gfgen.errors import did_you_mean, quote
from gfgen.model import wire_names
from gfgen.model.builtins import ALIASES, ANY, BUILTINS, STOCK_ASSETS, STRING
from gfgen.model.content_names import clean_folder, why_not_a_folder
from gfgen.model.field_types import (
    Builtin,
    Collection,
    EnumType,
    FieldType,
    FixedArray,
    FixedString,
    Handle,
    Map,
    Optional,
    Pointer,
    Sequence,
    StockAsset,
    StructType,
    Wire,
    unwrapped,
)
from gfgen.model.scope import Scope
from gfgen.model.structs import Field
from gfgen.model.types import Types
from gfgen.model.wire import (
    Anything,
    Entry,
    Enumeration,
    Items,
    Layout,
    Maybe,
    Member,
    Pairs,
    Record,
    Shape,
    Slot,
    Stock,
    WireModel,
    primitive,
)
from gfgen.model.wire_names import UNKNOWN, XNA_READER, Names, generic
from gfgen.schema.positions import KeyPath
from gfgen.schema.tables import ContentTable

_TEXTURES = "Texture2D Texture3D TextureCube"
_MATERIALS = "BasicEffect AlphaTestEffect DualTextureEffect EnvironmentMapEffect SkinnedEffect"
_STOCK_NEEDS = {
    **dict.fromkeys(["SpriteFont", *_MATERIALS.split()], "Texture2D"),
    "EnvironmentMapEffect": "Texture2D TextureCube",
    "EffectMaterial": f"Effect {_TEXTURES}",
    "VertexBuffer": "VertexDeclaration",
    "Model": f"VertexBuffer IndexBuffer EffectMaterial {_MATERIALS}",
}


class _UnreadableError(Exception):
    """Why a file cannot hold a type."""


def _is_never_stored(field_type: FieldType) -> bool:
    while isinstance(field_type, FixedArray):
        field_type = field_type.element
    return isinstance(field_type, Handle) or (
        isinstance(field_type, Pointer) and field_type.kind == "ptr"
    )


def _holds_asset(field_type: FieldType) -> bool:
    match unwrapped(field_type):
        case Pointer(kind=kind):
            return kind == "asset"
        case Sequence(element=inner) | FixedArray(element=inner) | Optional(value=inner):
            return _holds_asset(inner)
        case Map(key=key, value=value):
            return _holds_asset(key) or _holds_asset(value)
    return False


class _Builder:
    def __init__(self, scope: Scope, types: Types) -> None:
        self._scope = scope
        self._types = types
        self._tables = scope.document.content
        self._records: dict[str, Record] = {}
        self._unbuilt: list[str] = []
        self._owners: dict[str, KeyPath] = {}
        self._enums: dict[str, Enumeration] = {}
        self._stock: dict[str, Stock] = {}

    def build(self) -> WireModel:
        for name, enum in self._types.enums.items():
            names = self._names(("enum", name, "dotnet"), self._scope.document.enum[name].dotnet)
            readers = generic(XNA_READER + "EnumReader`1", names or UNKNOWN)
            self._enums[name] = Enumeration(
                enum.type, names or UNKNOWN, readers, False, enum.type.integer
            )
        entries = [self._entry(name, table) for name, table in self._tables.items()]
        layouts = {}
        while self._unbuilt:
            name = self._unbuilt.pop()
            layouts[name] = self._layout(name)
        for stock in self._stock.values():
            if owner := self._owners.get(str(stock.readers[0])):
                self._scope.error(owner, f"this is the reader of {stock.type.spelling}")
        return WireModel(
            {entry.name: entry for entry in entries if entry},
            {name: layouts[name] for name in self._types.structs if name in layouts},
            {name: enum for name, enum in self._enums.items() if enum.names != UNKNOWN},
            dict(sorted(self._stock.items())),
        )

    def _names(self, path: KeyPath, given: str | list[str] | None) -> Names:
        texts = [given] if isinstance(given, str) else given or []
        if given is not None and not 1 <= len(texts) <= wire_names.MAX_NAMES:
            self._scope.error(path, f"give from 1 to {wire_names.MAX_NAMES} names")
        names: dict[str, wire_names.DotNetName] = {}
        for text in texts:
            name = wire_names.from_schema(text)
            if problem := wire_names.why_not_a_name(text):
                self._scope.error(path, f"{quote(text)} {problem}")
            elif (owner := self._owners.setdefault(name.name, path)) != path:
                other = self._scope.diagnostics.cite(owner)
                self._scope.error(path, f"{quote(name.name)} is also named at {other}")
            names.setdefault(name.name, name)
        return tuple(names.values())

    # Entries.

    def _entry(self, name: str, table: ContentTable) -> Entry | None:
        path, declared = ("content", name), self._scope.declared.get(name)
        stock = STOCK_ASSETS.get(ALIASES.get(name, name))
        shape: Shape | None = None
        if name in self._types.structs:
            shape = self._declared_entry(name, table)
        elif name in self._enums:
            self._refuse_keys(name, "an enum", "is")
            shape = self._enums[name]
            if shape.names == UNKNOWN:
                self._scope.error(path, f'enum {name} needs its .NET name, as dotnet = "..."')
        elif table.is_ is not None:
            self._refuse_keys(name, "an entry with 'is'")
            if declared and self._scope.namer.check_spelling(name, path):
                shape = self._root(name, declared)
        elif stock:
            self._refuse_keys(name, "a stock asset")
            shape = self._shape(stock)
            if name != stock.spelling and stock.spelling in self._tables:
                self._scope.error(path, f"{stock.spelling} has two entries")
        elif not self._scope.was_dropped(*path, "is"):
            self._unknown_entry(name)
        return Entry(name, shape, tuple(dict.fromkeys(table.hooks))) if shape else None

    def _unknown_entry(self, name: str) -> None:
        path = ("content", name)
        advice = did_you_mean(name, [*self._scope.document.type, *STOCK_ASSETS])
        if name in BUILTINS or name in ALIASES:
            advice = f'; give it a name of its own, with is = "{name}"'
        if advice and name not in self._scope.document.type:
            self._scope.error(path, f"unknown type {quote(name)} in [content]{advice}")
        else:
            self._scope.struct(name, path, "[content]")

    def _refuse_keys(self, name: str, described: str, *more: str) -> None:
        given = self._tables[name].model_dump(by_alias=True, exclude_defaults=True)
        for key in ("reader", "class", "struct", "custom", *more):
            if key in given:
                self._scope.error(("content", name, key), f"{described} cannot have {quote(key)}")

    def _declared_entry(self, name: str, table: ContentTable) -> Shape:
        path = ("content", name)
        is_named = any(each is not None for each in (table.reader, table.class_, table.struct))
        if table.is_ is not None:
            self._scope.error((*path, "is"), f"{name} is a [type], so it cannot have 'is' here")
        elif table.class_ and table.struct:
            self._scope.error((*path, "struct"), f"{name} is a class or a struct, not both")
        elif not is_named and not any(
            self._scope.was_dropped(*path, key) for key in ("reader", "class", "struct")
        ):
            self._scope.error(
                path, f"content.{name} needs its .NET name, as 'class', 'struct' or 'reader'"
            )
        return self._record(name)

    def _root(self, name: str, target: FieldType) -> Shape | None:
        try:
            if target is ANY or not isinstance(target, Builtin | Collection):
                raise _UnreadableError(
                    f"'is' takes a built-in type or a collection, not {quote(target.spelling)}"
                )
            return self._shape(target)
        except _UnreadableError as error:
            self._scope.error(("content", name, "is"), f"content.{name} cannot be read: {error}")
            return None

    # Layouts.

    def _record(self, name: str) -> Record:
        if name not in self._records:
            struct_type = self._types.structs[name].type
            table = self._tables.get(name) or ContentTable.model_validate({})
            path = ("content", name)
            names = self._names((*path, "class"), table.class_)
            names += self._names((*path, "struct"), table.struct)
            readers = self._names((*path, "reader"), table.reader)
            if names and not readers:
                readers = generic(XNA_READER + "ReflectiveReader`1", names)
            elif struct_type.stands_for and not readers:
                names, readers = wire_names.builtin_names(struct_type.stands_for.spelling)
            self._records[name] = Record(
                struct_type, names or UNKNOWN, readers, struct_type.is_class
            )
            self._unbuilt.append(name)
        return self._records[name]

    def _layout(self, name: str) -> Layout:
        struct, table = self._types.structs[name], self._tables.get(name)
        hand_written, custom = bool(table and table.reader), bool(table and table.custom)
        stands_for = primitive(struct.type.stands_for) if struct.type.stands_for else None
        base = struct.base.spelling if struct.base else None
        if base:
            self._record(base)
        if struct.include and not (struct.fields or base or stands_for or custom):
            self._scope.error(
                ("type", name),
                f"content files hold {name}, so it needs fields, 'is', or custom = true",
            )
        members = []
        for field in () if custom else struct.fields:
            if field.stored and not _is_never_stored(field.type):
                try:
                    slot = self._slot(field.type, self._folder(name, field), hand_written)
                    members.append(Member(field, slot))
                except _UnreadableError as error:
                    self._scope.error(
                        field.path,
                        f"{name}.{field.name} cannot be read: {error}; "
                        "if files do not hold it, say stored = false",
                    )
        return Layout(
            self._records[name],
            struct,
            None if custom else base,
            tuple(members),
            stands_for,
            hand_written,
            custom,
        )

    def _folder(self, owner: str, field: Field) -> str | None:
        folder = self._scope.document.type[owner].fields[field.name].folder
        if folder is None:
            return None
        if not _holds_asset(field.type):
            message = f"{owner}.{field.name} holds no asset<T>, so it cannot have 'folder'"
            self._scope.error((*field.path, "folder"), message)
        elif problem := why_not_a_folder(folder):
            self._scope.error((*field.path, "folder"), f"the folder {quote(folder)} {problem}")
        return clean_folder(folder)

    # Shapes. `folder` is the field's, and holds for each asset<T> in it.

    def _slot(self, field_type: FieldType, folder: str | None, hand_written: bool = False) -> Slot:
        indexed = field_type.indexed if isinstance(field_type, Wire) else None
        held = unwrapped(field_type)
        if isinstance(held, Pointer) and held.kind != "ptr" and held.target:
            target = self._selectable(self._shape(held.target))
            if isinstance(target.type, FixedString | FixedArray):
                raise _UnreadableError(f"{held.kind}<> takes string or array<T>, not a fixed size")
            if held.kind == "asset":
                # Only a hand-written reader reads a name bare; all others call ReadObject.
                indexed = not hand_written if indexed is None else indexed
                if folder is not None:
                    return Slot("indexed_named" if indexed else "named", target, folder)
                return Slot("indexed_external" if indexed else "external", target)
            if indexed:
                raise _UnreadableError("a shared reference has no reader index")
            return Slot("shared", target)
        shape = self._shape(held, folder)
        if shape.is_reference if indexed is None else indexed:
            return Slot("indexed", self._selectable(shape))
        if held is ANY:
            raise _UnreadableError("without a reader index, nothing says what an 'any' holds")
        return Slot("raw", shape)

    def _selectable(self, shape: Shape) -> Shape:
        if not shape.readers and shape.type.spelling not in self._tables:
            name = shape.type.spelling
            raise _UnreadableError(f"an index must select {name}, which needs [content.{name}]")
        return shape

    def _shape(self, held: FieldType, folder: str | None = None) -> Shape:
        match held:
            case Builtin() if held is ANY:
                return Anything(held, *wire_names.builtin_names("any"), True)
            case Builtin():
                return primitive(held)
            case FixedString(length=length):
                return replace(primitive(STRING), type=held, capacity=length)
            case EnumType():
                return self._enums[held.spelling]
            case StructType():
                return self._record(held.spelling)
            case StockAsset():
                return self._switch_on(held)
            case Sequence(kind="list", element=element):
                item = self._slot(element, folder)
                return Items(held, *_generic_names("List`1", "ListReader`1", item), True, item)
            case Sequence(element=element) | FixedArray(element=element):
                item = self._slot(element, folder)
                readers = generic(XNA_READER + "ArrayReader`1", item.stored_shape.names)
                capacity = held.length if isinstance(held, FixedArray) else None
                names = wire_names.array_of(item.stored_shape.names)
                return Items(held, names, readers, True, item, capacity)
            case Map():
                key, value = self._slot(held.key, folder), self._slot(held.value, folder)
                both = _generic_names("Dictionary`2", "DictionaryReader`2", key, value)
                return Pairs(held, *both, True, key, value)
            case Optional():
                value = self._slot(held.value, folder)
                both = _generic_names("Nullable`1", "NullableReader`1", value)
                return Maybe(held, *both, False, value)
        raise _UnreadableError(f"a file cannot hold {quote(held.spelling)} there")

    def _switch_on(self, asset: StockAsset) -> Stock:
        name = asset.stem.pascal
        for needed in _STOCK_NEEDS.get(name, "").split():
            self._switch_on(STOCK_ASSETS[f"Gf{needed}"])
        stock = Stock(asset, *wire_names.stock_names(name), True)
        return self._stock.setdefault(asset.c_name, stock)


def _generic_names(name: str, reader: str, *slots: Slot) -> tuple[Names, Names]:
    arguments = [slot.stored_shape.names for slot in slots]
    space = "System." if name == "Nullable`1" else "System.Collections.Generic."
    return generic(space + name, *arguments), generic(XNA_READER + reader, *arguments)


def build_wire(scope: Scope, types: Types) -> WireModel:
    """Errors go to the scope; the result means something only if there were none."""
    return _Builder(scope, types).build()

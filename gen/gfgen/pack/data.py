"""Writes the values of a JSON or TOML file as the wire model lays them out."""

import re
import struct
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from gfgen.errors import quote
from gfgen.model.builtins import BYTES, I32, U8
from gfgen.model.wire import (
    Anything,
    Enumeration,
    Items,
    Layout,
    Maybe,
    Pairs,
    Primitive,
    Record,
    Shape,
    Slot,
    Stock,
)
from gfgen.pack import container, media, stock, values
from gfgen.pack.catalog import Catalog
from gfgen.pack.defaults import MISSING, Layers, as_new, layers_at
from gfgen.pack.disk import Disk
from gfgen.pack.document import expected
from gfgen.pack.dotnet import TEXTURE_READER
from gfgen.pack.errors import PackError, Problem, SourceError
from gfgen.pack.kinds import FOLDER_KINDS
from gfgen.pack.manifest import Manifest
from gfgen.pack.names import check_name
from gfgen.pack.options import Options
from gfgen.pack.places import Identities, Place, label, show_place, unbox

MAX_DEPTH = 128
MAX_PROBLEMS = 100
NULL = b"\0"


@dataclass(frozen=True)
class _Resource:
    number: int
    shape: Shape
    value: object
    place: Place


@dataclass(frozen=True)
class Surroundings:
    """What a data file's values reach outside it."""

    options: Options
    disk: Disk
    folder: Path  # Where the paths of embedded files start.
    # Takes a place, an asset's name and the field's `folder`. Gives the name to store.
    refer: Callable[[str, str, str | None], str]


class DataWriter:
    """Writes one file. A bad value is noted and passed over, so that all are reported at once."""

    def __init__(self, catalog: Catalog, manifest: Manifest, around: Surroundings) -> None:
        self._catalog = catalog
        self._manifest = manifest
        self._around = around
        self._identities = Identities()
        self._resources: list[_Resource] = []
        self._resources_by_id: dict[str, _Resource] = {}
        self._out = bytearray()
        self._place: list[str | int] = []
        self._depth = 0
        self._in_material = False
        self._problems = self._identities.problems
        self.warnings: list[Problem] = []

    def payload(self, root: object) -> bytes:
        """Raises SourceError, or PackError for a fault of the whole file."""
        listed = root.pop("$shared", {}) if isinstance(root, dict) else {}
        if not isinstance(listed, dict):
            raise expected('a table of ids and values for "$shared"', listed)
        self._identities.scan(root, ())
        for name, value in listed.items():
            self._identities.define(name, value, ("$shared", name))
            self._identities.scan(value, ("$shared", name))
        if self._problems:
            raise SourceError(self._problems)
        if unbox(root)[1] is None:
            self._out += NULL
        else:
            self._write(Slot("indexed", self._root_shape(root)), root)
        for resource in self._resources:  # It grows on the way.
            self._place = list(resource.place)
            self._write(Slot("indexed", resource.shape), resource.value)
        if self._problems:
            raise SourceError(self._problems)
        for name in listed:
            if name not in self._resources_by_id:
                where = show_place(("$shared", name))
                self.warnings.append(Problem("nothing refers to this, so it is left out", where))
        return container.payload(self._manifest.readers, len(self._resources), self._out)

    def _root_shape(self, root: object) -> Shape:
        entries = self._catalog.own_entries
        name = unbox(root)[0].get("$type", self._around.options.root_type)
        if name is None and len(entries) != 1:
            known = f"; the schema has {', '.join(entries[:12])}" if entries else ""
            raise PackError(f'say what the file holds, with a "$type" key or with --type{known}')
        return self._catalog.named(entries[0] if name is None else values.text(name))

    def _note(self, message: str, *inside: str | int) -> None:
        self._problems.append(Problem(message, show_place((*self._place, *inside))))
        if len(self._problems) >= MAX_PROBLEMS:
            raise SourceError([*self._problems, Problem(f"stopped after {MAX_PROBLEMS} errors")])

    # Slots: what comes before a value.

    def _write(self, slot: Slot, value: object, layers: Layers = (), *at: str | int) -> None:
        self._place += at
        self._depth += 1
        if self._depth > MAX_DEPTH:
            where = show_place(self._place[:6]) + "..."
            message = f'values nest more than {MAX_DEPTH} deep; a long chain fits in "$shared"'
            raise SourceError([*self._problems, Problem(message, where)])
        try:
            if value is MISSING:
                value = as_new(slot, layers)
            if slot.form in ("raw", "indexed"):
                self._in_place(slot, value, layers)
            elif slot.form == "shared":
                self._shared(slot.shape, value)
            else:
                marks, name = unbox(value)
                self._asset_name(slot, marks.get("$external", name))
        except PackError as error:
            self._note(str(error))
        self._depth -= 1
        del self._place[len(self._place) - len(at) :]

    def _in_place(self, slot: Slot, value: object, layers: Layers) -> None:
        shape, indexed = slot.shape, slot.form == "indexed"
        if isinstance(shape, Maybe):  # Any $ keys belong to the value inside.
            present = unbox(value)[1] is not None
            self._out += (self._manifest.index(shape) if indexed else b"") + bytes([present])
            if present:
                self._write(shape.value, value, layers)
            return
        marks, value = unbox(value)
        if "$ref" in marks:
            raise PackError('"$ref" needs a shared<> field; write the value out here')
        if "$id" in marks and label(marks["$id"]) in self._identities.referred_to:
            raise PackError(
                'this is stored in place, so no "$ref" can name it; move it to "$shared"'
            )
        if "$external" in marks:
            if not isinstance(shape, Anything):
                raise PackError('"$external" needs an asset<> or any field')
            # MonoGame types a material's references as textures.
            reader = TEXTURE_READER if self._in_material else None
            self._asset_name(Slot("indexed_external", shape), marks["$external"], reader)
            return
        if value is None and indexed and shape.is_reference:
            self._out += NULL
            return
        if marks or isinstance(shape, Anything):
            shape = self._shape_of(shape, marks, value, indexed)
            if isinstance(shape, Maybe):
                self._in_place(Slot("indexed", shape), value, ())
                return
        if indexed:
            self._out += self._manifest.index(shape)
        self._bare(shape, value, layers)

    def _shape_of(
        self, declared: Shape, marks: dict[str, object], value: object, indexed: bool
    ) -> Shape:
        if "$type" in marks:
            return self._catalog.choose(declared, values.text(marks["$type"]), indexed)
        if not isinstance(declared, Anything):
            return declared
        match value:
            case bool():
                return self._catalog.named("bool")
            case int():
                return self._catalog.named("i32" if value in I32.range else "i64")
            case Decimal() | float():
                return self._catalog.named("f32")
            case str():
                return self._catalog.named("string")
        raise expected('a "$type", as in {"$type": "vec2", "$value": [1, 2]}', value)

    def _shared(self, declared: Shape, value: object) -> None:
        marks, bare = unbox(value)
        place, name = tuple(self._place), marks.get("$ref", marks.get("$id"))
        if "$ref" in marks:
            value, place = self._identities.find(label(name))
            marks, bare = unbox(value)
        if "$ref" in marks or "$external" in marks:
            raise PackError("a shared value must be written out in this file")
        if bare is None:
            self._out += NULL
            return
        shape = self._shape_of(declared, marks, bare, True)
        resource = _Resource(len(self._resources) + 1, shape, bare, place)
        first = (
            resource if name is None else self._resources_by_id.setdefault(label(name), resource)
        )
        if first is resource:
            self._resources.append(resource)
        elif first.shape.type != shape.type:
            both = f"{first.shape.type.spelling} and as {shape.type.spelling}"
            raise PackError(f'{quote(name)} is used as {both}; give it a "$type"')
        self._out += container.varint(first.number)

    def _asset_name(self, slot: Slot, name: object, target_reader: str | None = None) -> None:
        if name is None or name == "":
            self._out += NULL
            return
        check_name(values.text(name))
        if slot.form == "indexed_external":
            self._out += self._manifest.external_index(target_reader or slot.shape)
        elif slot.form == "indexed_named":
            self._out += self._manifest.index(slot.stored_shape)
        stored = self._around.refer(show_place(self._place), values.text(name), slot.folder)
        self._out += container.string(stored)

    # Bare values.

    def _bare(self, shape: Shape, value: object, layers: Layers) -> None:
        match shape:
            case Primitive() if shape.builtin is BYTES:
                self._out += container.blob(self._bytes(value))
            case Primitive():
                self._out += values.encode(shape.builtin, value)
                if shape.capacity and (size := len(values.text(value).encode())) >= shape.capacity:
                    raise PackError(f"{size} bytes and a NUL do not fit in {shape.type.spelling}")
            case Enumeration():
                self._out += values.enum(shape.integer, self._catalog.constants(shape), value)
            case Record():
                self._record(self._catalog.layout(shape), value, layers)
            case Items():
                self._items(shape, value, layers)
            case Pairs():
                self._pairs(shape, value)
            case Stock():
                self._stock(shape, value)

    def _file(self, name: str, kind: str | None = None) -> bytes:
        def warn(message: str) -> None:
            self.warnings.append(Problem(f"{quote(name)}: {message}", show_place(self._place)))

        around = self._around
        try:
            path = around.disk.find(around.folder, name)
            data, any_format = around.disk.read(path), path.suffix.lower() not in FOLDER_KINDS
            return media.convert(kind, data, any_format, around.options, warn) if kind else data
        except PackError as error:
            raise PackError(f"{quote(name)}: {error}") from None

    def _bytes(self, value: object) -> bytes:
        if isinstance(value, dict) and list(value) == ["$file"]:
            return self._file(values.text(value["$file"]))
        if not isinstance(value, list):
            raise expected('a list of bytes, or {"$file": "name"}', value)
        return b"".join(values.encode(U8, each) for each in value)

    def _items(self, shape: Items, value: object, layers: Layers) -> None:
        if not isinstance(value, list):
            raise expected("a list", value)
        if shape.capacity and len(value) > shape.capacity:
            raise PackError(f"{len(value)} items do not fit in {shape.type.spelling}")
        self._out += struct.pack("<I", len(value))
        for index, item in enumerate(value):
            self._write(shape.item, item, layers and layers_at(layers, index), index)

    def _pairs(self, shape: Pairs, value: object) -> None:
        if not isinstance(value, dict | list):
            raise expected("a table, or a list of [key, value] pairs", value)
        self._out += struct.pack("<I", len(value))
        seen = set()
        for at, entry in value.items() if isinstance(value, dict) else enumerate(value):
            pair = [_key(shape.key.shape, at), entry] if isinstance(at, str) else entry
            if not isinstance(pair, list) or len(pair) != 2 or pair[0] is None:
                self._note(str(expected("a [key, value] pair whose key is not null", pair)), at)
                continue
            start, problems = len(self._out), len(self._problems)
            self._write(shape.key, pair[0], (), *([at] if isinstance(at, str) else [at, 0]))
            # Two objects of a class are two keys, however alike they are.
            by_value = not (isinstance(shape.key.shape, Record) and shape.key.shape.is_reference)
            key = bytes(self._out[start:])
            if by_value and key in seen and len(self._problems) == problems:
                self._note("the key is given more than once", at)
            seen.add(key)
            self._write(shape.value, pair[1], (), *([at] if isinstance(at, str) else [at, 1]))

    def _record(self, layout: Layout, value: object, layers: Layers) -> None:
        name = layout.shape.type.spelling
        if layout.custom:
            if not isinstance(value, dict) or list(value) != ["$file"]:
                raise PackError(f'the game reads {name} itself, so give its bytes as "$file"')
            self._out += self._bytes(value)
            return
        if layout.stands_for:
            self._bare(layout.stands_for, value, layers)
            return
        if not isinstance(value, dict):
            raise expected(f"a table of {name}'s fields", value)
        fields = {member.field.name for member in layout.members}
        rest = {key: item for key, item in value.items() if key not in fields}
        known = self._catalog.field_names(layout) if rest else {}
        for key in [key for key in rest if not known.get(key)]:
            never = "files do not store this field"
            self._note(never if key in known else values.unknown_key(key, name, known), key)
            del rest[key]
        if base := self._catalog.base(layout):
            self._manifest.list_base(layout, base)
            self._base(base, rest, layers_at(layers, "base"))
        for member in layout.members:
            field = member.field
            inner = (() if field.default is None else (field.default,)) + layers_at(
                layers, field.name
            )
            self._manifest.list_member(layout, member)
            self._write(member.slot, value.get(field.name, MISSING), inner, field.name)

    def _base(self, base: Layout, inherited: dict[str, object], layers: Layers) -> None:
        """Its fields lie beside the type's own, or in a table named "base"."""
        if "base" not in inherited:
            self._write(Slot("raw", base.shape), inherited or MISSING, layers)
        elif len(inherited) == 1:
            self._write(Slot("raw", base.shape), inherited["base"], layers, "base")
        else:
            self._note("give the inherited fields either here or beside it, not both", "base")

    def _stock(self, shape: Stock, value: object) -> None:
        name, layout = shape.type.spelling, self._catalog.stock_layout(shape)
        if name in media.MEDIA:
            if not isinstance(value, str):
                raise expected(f"the path of the {media.MEDIA[name]} file", value)
            self._out += self._file(value, media.MEDIA[name])
        elif not layout:
            raise PackError(
                f"a {name} cannot be packed; refer to a built one through asset<{name}>"
            )
        elif not isinstance(value, dict):
            raise expected(f"a table of {name}'s fields", value)
        else:
            table, outer = stock.as_stored(name, value), self._in_material
            self._in_material = name == "GfEffectMaterial"
            self._record(layout, table, ())
            self._in_material = outer


def _key(shape: Shape, written: str) -> object:
    """A table's keys are always text, whatever the map's key type."""
    kind = shape.builtin.kind if isinstance(shape, Primitive) else None
    is_number = kind in ("signed", "unsigned", "float") or isinstance(shape, Enumeration)
    if is_number and re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", written):
        return Decimal(written)
    return {"true": True, "false": False}.get(written, written) if kind == "bool" else written

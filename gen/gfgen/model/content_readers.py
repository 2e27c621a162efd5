"""Turns the wire model into C: a read function for each shape in use, and its GfiType."""

from collections import Counter
from dataclasses import dataclass

from gfgen.model.c_text import string_literal
from gfgen.model.content_facts import dotnet_literal, has_natural_layout, min_bytes, plain_word
from gfgen.model.field_types import Collection, FieldType, Named, Sequence
from gfgen.model.naming import CNames, Namer, snake_case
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
    WireModel,
)
from gfgen.model.wire_names import UNKNOWN
from gfgen.schema.positions import KeyPath


@dataclass(frozen=True)
class Function:
    name: str
    parameters: str
    body: tuple[str, ...]
    is_public: bool = False


@dataclass(frozen=True)
class Descriptor:
    """A GfiType."""

    name: str
    members: tuple[tuple[str, str], ...]
    read: Function | None  # Printed just before it, so that it needs no prototype.


def _block(opening: str, body: list[str]) -> list[str]:
    return [f"{opening} {{", *(f"    {line}" for line in body), "}"]


class Readers:
    """Writes only what is asked for, since an unused static function is a warning."""

    def __init__(
        self,
        namer: Namer,
        wire: WireModel,
        project_snake: str,
        hooks: dict[FieldType, list[CNames]],
        with_defaults: set[str],
    ) -> None:
        self._namer = namer
        self._wire = wire
        self._project_snake = project_snake
        self._hooks = hooks
        self._with_defaults = with_defaults
        self._has_custom = any(layout.custom for layout in wire.layouts.values())
        self._sizes: dict[str, int] = {}
        for name in wire.layouts:
            self._sizes[name] = self._layout_min_bytes(wire.layouts[name])
        self._stems: dict[FieldType, str] = {}
        self._stem_uses: Counter[str] = Counter()
        self._read_names: dict[FieldType, str] = {}
        self._unwritten: list[Shape] = []
        self._described: dict[FieldType, tuple[Shape, str]] = {}
        self._boxed: dict[FieldType, Function] = {}
        self._path: KeyPath = ()
        self._functions: list[Function] = []

    def finish(self) -> tuple[tuple[Function, ...], tuple[Descriptor, ...]]:
        """Each descriptor comes after those that it points to."""
        for shape in self._unwritten:  # It grows on the way.
            if isinstance(shape, Record):
                self._functions.append(self._record_function(shape))
            else:
                self._functions.append(self._collection_function(shape))
        descriptors = [self._descriptor(shape, name) for shape, name in self._described.values()]
        placed = {each.read for each in descriptors}
        late = [function for function in self._boxed.values() if function not in placed]
        return (*self._functions, *late), tuple(descriptors)

    # Names.

    def _claim(self, shape: Shape, suffix: str) -> str:
        held, path = shape.type, self._path
        if held not in self._stems:
            if isinstance(held, Sequence):
                stem = held.stem.snake.removesuffix("list") + held.kind
            elif isinstance(held, Named | Collection):
                stem = held.stem.snake
            else:
                stem = f"{self._project_snake}_{snake_case(held.word)}"
            # list<T> and list<object<T>>, for one, are the same in C and differ in a file.
            self._stem_uses[stem] += 1
            self._stems[held] = stem + (f"_{uses}" if (uses := self._stem_uses[stem]) > 1 else "")
        if isinstance(held, Named):
            path = ("enum" if isinstance(shape, Enumeration) else "type", held.spelling)
        return self._namer.claim(f"{self._stems[held]}_{suffix}", path)

    def _function(self, shape: Shape) -> str:
        if shape.type not in self._read_names:
            is_custom = isinstance(shape, Record) and self._layout(shape).custom
            self._read_names[shape.type] = self._claim(
                shape, "read_custom" if is_custom else "read"
            )
            self._unwritten.append(shape)
        return self._read_names[shape.type]

    def _layout(self, record: Shape) -> Layout:
        return self._wire.layouts[record.type.spelling]

    # Descriptors.

    def describe(self, shape: Shape, path: KeyPath | None = None, *, boxed: bool = True) -> str:
        """The address of its GfiType. Only a boxed one can be read into memory of its own."""
        self._path = path or self._path
        if isinstance(shape, Stock) and isinstance(shape.type, Named):
            return f"&gfi_type_{shape.type.stem.snake}"
        if isinstance(shape, Anything):
            return "&gfi_type_any"
        if isinstance(shape, Primitive) and not (path and shape.type in self._hooks):
            return f"&gfi_type_{shape.builtin.spelling}"
        is_new_box = boxed and shape.type not in self._boxed
        if is_new_box:
            self._boxed[shape.type] = self._box_function(shape)
            self._links(shape)
        if is_new_box or shape.type not in self._described:
            known = self._described.pop(shape.type, None)
            name = known[1] if known else self._claim(shape, "content_type")
            self._described[shape.type] = shape, name
        return f"&{self._described[shape.type][1]}"

    def _links(self, shape: Shape) -> dict[str, str]:
        if isinstance(shape, Record):
            bases = self._wire.ancestors(shape.type.spelling)
            return {"base": self.describe(self._wire.layouts[bases[0]].shape)} if bases else {}
        if isinstance(shape, Primitive) and shape.builtin.spelling == "bytes":
            return {"item": "&gfi_type_u8"}
        parts = shape.parts
        if all(has_natural_layout(slot) for slot in parts.values()):
            return {role: self.describe(slot.shape) for role, slot in parts.items()}
        return {}

    def _descriptor(self, shape: Shape, name: str) -> Descriptor:
        held = shape.type
        members = {"name": string_literal(held.spelling)}
        if shape.readers:
            members["readers"] = dotnet_literal(shape.readers)
        if held in self._boxed:
            links = self._links(shape)
            if isinstance(shape, Record | Enumeration) and shape.names != UNKNOWN:
                members["dotnet"] = dotnet_literal(shape.names)
            storage = "POINTER" if held.by_pointer else "VIEW" if shape.is_reference else "VALUE"
            members |= {
                "kind": f"GF_ANY_{self._kind(shape, 'item' in links)}",
                "storage": f"GFI_{storage}",
                "size": f"sizeof({held.specifier})",
                "align": f"_Alignof({held.specifier})",
            }
            if not shape.is_reference:
                members["min_bytes"] = str(self._min_bytes(Slot("raw", shape)))
            members |= {**links, "read": self._boxed[held].name}
        # Hooks point to the descriptor, so a function that notes them has to follow it.
        notes_hooks = isinstance(shape, Primitive | Enumeration) and held in self._hooks
        read = None if notes_hooks else self._boxed.get(held)
        return Descriptor(name, tuple(members.items()), read)

    @staticmethod
    def _kind(shape: Shape, has_items: bool) -> str:
        if isinstance(shape, Primitive):
            return shape.builtin.spelling.upper()
        return shape.type.spelling.partition("<")[0].upper() if has_items else "OBJECT"

    def _box_function(self, shape: Shape) -> Function:
        if isinstance(shape, Primitive):
            read = f"gfi_read_value(reader, &gfi_type_{shape.builtin.spelling}, out, field);"
            body = [read, *self._hook_calls(shape)]
        elif isinstance(shape, Enumeration):
            body = self._bare(shape, f"*({shape.type.specifier} *)out", "field")
        elif isinstance(shape, Record):
            body = ["(void)field;", f"{self._function(shape)}(reader, out);"]
        else:
            body = [f"{self._function(shape)}(reader, out, field);"]
        parameters = "GfReader *reader, void *out, const char *field"
        return Function(self._claim(shape, "read_boxed"), parameters, tuple(body))

    # Statements. `place` is a C lvalue, and `field` a C string.

    def _slot(self, slot: Slot, place: str, field: str, depth: int = 1) -> list[str]:
        shape = slot.shape
        if isinstance(shape, Anything):
            if slot.form == "shared":
                return [f"gf_read_shared(reader, &{place}, {field});"]
            calls = {"external": "gf_read_asset", "indexed_external": "gfi_read_any_asset_member"}
            return [f"{place} = {calls.get(slot.form, 'gf_read_any')}(reader, {field});"]
        if slot.form == "shared":
            return [f"gfi_read_shared(reader, &{place}, {self.describe(shape)}, {field});"]
        if shape.type.by_pointer or slot.form in ("external", "indexed_external"):
            calls = {"raw": "new", "indexed": "object", "external": "asset"}
            call = f"gfi_read_{calls.get(slot.form, 'asset_member')}"
            return [f"{place} = {call}(reader, {self.describe(shape)}, {field});"]
        if slot.form == "raw":
            return self._bare(shape, place, field, depth)
        if isinstance(shape, Primitive) and shape.type.spelling == "string":
            return [f"{place} = gfi_read_string_object(reader, {field});"]
        condition = f"gfi_read_index_of(reader, {self.describe(shape, boxed=False)}, {field})"
        return _block(f"if ({condition})", self._bare(shape, place, field, depth))

    def _bare(self, shape: Shape, place: str, field: str, depth: int = 1) -> list[str]:
        match shape:
            case Primitive(capacity=int(capacity)):
                return [f"gfi_read_chars(reader, {place}, {capacity}, {field});"]
            case Primitive(builtin=builtin):
                return [f"{place} = gf_read_{builtin.spelling}(reader, {field});"]
            case Enumeration(integer=integer):
                read = f"{place} = gf_read_{integer.spelling}(reader, {field});"
                return [read, *self._hook_calls(shape, f"&{place}")]
            case Record():
                return [f"{self._function(shape)}(reader, &{place});"]
            case Items(capacity=int(capacity), item=item):
                i, count = ("i", "count") if depth == 1 else (f"i{depth}", f"count{depth}")
                length = f"gfi_read_length(reader, {capacity}, {self._min_bytes(item)}, {field})"
                return _block(
                    f"for (size_t {i} = 0, {count} = {length}; {i} < {count}; {i}++)",
                    self._slot(item, f"{place}[{i}]", field, depth + 1),
                )
        return [f"{self._function(shape)}(reader, &{place}, {field});"]

    def _hook_calls(self, shape: Shape, address: str = "out") -> list[str]:
        hooks = self._hooks.get(shape.type, [])
        return [f"gfi_reader_hook(reader, &{each.hooks}, {address});" for each in hooks]

    # Functions.

    def _lineage(self, layout: Layout) -> list[Layout]:
        """The layout and its bases, nearest first."""
        return [layout, *(self._lineage(self._wire.layouts[layout.base]) if layout.base else [])]

    def _members(self, layout: Layout, address: str) -> tuple[list[str], list[str]]:
        """The statements that read the object at `address`, and those that note its hooks."""
        name = layout.shape.type.spelling
        prefix = "out->" if address == "out" else f"{address.removeprefix('&')}."
        reads: list[str] = []
        hooks: list[str] = []
        if layout.custom:
            reads.append(f"{layout.struct.type.stem.snake}_read(reader, {address});")
        elif layout.stands_for:
            place = f"{layout.stands_for.type.specifier} value"
            reads += self._bare(layout.stands_for, place, string_literal(name))
            reads.append(f"memcpy({address}, &value, sizeof value);")
        elif bases := self._lineage(layout)[1:]:
            # A base's own function would note its hooks before the subclass's children do.
            if any(base.shape.type in self._hooks for base in bases):
                reads, hooks = self._members(bases[0], f"&{prefix}base")
            else:
                reads = self._bare(bases[0].shape, f"{prefix}base", "")
        for member in layout.members:
            self._path, field = member.field.path, member.field.name
            reads += self._slot(member.slot, prefix + field, string_literal(f"{name}.{field}"))
        return reads, hooks + self._hook_calls(layout.shape, address)

    def _record_function(self, shape: Record) -> Function:
        layout, name = self._layout(shape), shape.type.spelling
        reads, hooks = self._members(layout, "out")
        body = [f"{layout.struct.set_defaults}(out);"] if name in self._with_defaults else []
        body += reads + hooks or ["(void)reader;", "(void)out;"]
        parameters = f"GfReader *reader, {shape.type.specifier} *out"
        is_public = self._has_custom and name in self._wire.entries and not layout.custom
        return Function(self._read_names[shape.type], parameters, tuple(body), is_public)

    def _collection_function(self, shape: Shape) -> Function:
        if isinstance(shape, Maybe):
            body = [
                "out->has_value = gf_read_bool(reader, field);",
                *_block("if (out->has_value)", self._slot(shape.value, "out->value", "field")),
            ]
        else:
            body = self._items(shape)
        parameters = f"GfReader *reader, {shape.type.specifier} *out, const char *field"
        return Function(self._read_names[shape.type], parameters, (*body, *self._hook_calls(shape)))

    def _items(self, shape: Shape) -> list[str]:
        slots = list(shape.parts.values())
        if isinstance(shape, Pairs):
            item_type = f"{shape.type.specifier}Entry"
            places = ["out->items[i].key", "out->items[i].value"]
        else:
            element: FieldType = vars(shape.type)["element"]
            item_type, places = element.declare("").strip(), ["out->items[i]"]
        arguments = f"reader, &out->count, sizeof *out->items, _Alignof({item_type})"
        item = slots[0].shape
        has_hooks = item.type in self._hooks and not isinstance(item, Primitive)
        if len(slots) == 1 and not has_hooks and (word := plain_word(self._wire, slots[0])):
            return [f"out->items = gfi_read_plain({arguments}, {word}, field);"]
        each = [
            line
            for slot, place in zip(slots, places, strict=True)
            for line in self._slot(slot, place, "field", 2)
        ]
        return [
            f"out->items = gfi_read_items({arguments}, {sum(map(self._min_bytes, slots))}, field);",
            *_block("for (size_t i = 0; i < out->count && gf_reader_ok(reader); i++)", each),
            "gfi_reader_leave(reader);",
        ]

    def _min_bytes(self, slot: Slot) -> int:
        return min_bytes(slot, self._sizes)

    def _layout_min_bytes(self, layout: Layout) -> int:
        slots = [member.slot for member in layout.members]
        if layout.stands_for and not layout.custom:
            slots.append(Slot("raw", layout.stands_for))
        return self._sizes.get(layout.base or "", 0) + sum(map(self._min_bytes, slots))

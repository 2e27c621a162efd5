"""Plans the readers from the wire model: a function for each shape in use, and its GfiType."""

from collections import Counter

from gfgen.model import content_steps as steps
from gfgen.model.c_text import string_literal
from gfgen.model.content_facts import dotnet_literal, has_natural_layout, min_bytes, plain_word
from gfgen.model.content_steps import Box, Descriptor, Function, Step
from gfgen.model.field_types import Collection, FieldType, Named, Sequence, StructType, innermost
from gfgen.model.naming import CNames, Namer, snake_case
from gfgen.model.own_reads import into_own_member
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
    ShapeKey,
    Slot,
    Stock,
    WireModel,
)
from gfgen.model.wire_names import UNKNOWN
from gfgen.schema.positions import KeyPath


class Readers:
    """Plans only what is asked for, since an unused static function is a warning."""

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
        self._stems: dict[ShapeKey, str] = {}
        self._stem_uses: Counter[str] = Counter()
        self._read_names: dict[ShapeKey, str] = {}
        self._unwritten: list[Shape] = []
        self._described: dict[ShapeKey, tuple[Shape, str]] = {}
        self._boxed: dict[ShapeKey, Function] = {}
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
        if shape.identity not in self._stems:
            if isinstance(held, Sequence):
                stem = held.stem.snake.removesuffix("list") + held.kind
            elif isinstance(held, Named | Collection):
                stem = held.stem.snake
            else:
                stem = f"{self._project_snake}_{snake_case(held.word)}"
            # list<T> and list<object<T>>, for one, are the same in C and differ in a file.
            self._stem_uses[stem] += 1
            uses = self._stem_uses[stem]
            self._stems[shape.identity] = f"{stem}_{uses}" if uses > 1 else stem
        if isinstance(held, Named):
            path = ("enum" if isinstance(shape, Enumeration) else "type", held.spelling)
        return self._namer.claim(f"{self._stems[shape.identity]}_{suffix}", path)

    def _function(self, shape: Shape) -> str:
        if shape.identity not in self._read_names:
            is_custom = isinstance(shape, Record) and self._layout(shape).custom
            self._read_names[shape.identity] = self._claim(
                shape, "read_custom" if is_custom else "read"
            )
            self._unwritten.append(shape)
        return self._read_names[shape.identity]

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
        is_new_box = boxed and shape.identity not in self._boxed
        if is_new_box:
            self._boxed[shape.identity] = self._box_function(shape)
            self._links(shape)
        if is_new_box or shape.identity not in self._described:
            known = self._described.pop(shape.identity, None)
            name = known[1] if known else self._claim(shape, "content_type")
            self._described[shape.identity] = shape, name
        return f"&{self._described[shape.identity][1]}"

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
        readers = dotnet_literal(shape.readers) if shape.readers else None
        # Hooks point to the descriptor, so a function that notes them has to follow it.
        notes_hooks = isinstance(shape, Primitive | Enumeration) and held in self._hooks
        read = None if notes_hooks else self._boxed.get(shape.identity)
        box = self._box(shape) if shape.identity in self._boxed else None
        return Descriptor(name, held.spelling, readers, box, read)

    def _box(self, shape: Shape) -> Box:
        held, links = shape.type, self._links(shape)
        is_named = isinstance(shape, Record | Enumeration) and shape.names != UNKNOWN
        return Box(
            dotnet=dotnet_literal(shape.names) if is_named else None,
            kind=self._kind(shape, "item" in links),
            storage="POINTER" if held.by_pointer else "VIEW" if shape.is_reference else "VALUE",
            c_type=held.specifier,
            min_bytes=None if shape.is_reference else self._min_bytes(Slot("raw", shape)),
            links=tuple(links.items()),
            read=self._boxed[shape.identity].name,
        )

    @staticmethod
    def _kind(shape: Shape, has_items: bool) -> str:
        if isinstance(shape, Primitive):
            return shape.builtin.spelling.upper()
        return shape.type.spelling.partition("<")[0].upper() if has_items else "OBJECT"

    def _box_function(self, shape: Shape) -> Function:
        c_type = shape.type.specifier
        if isinstance(shape, Primitive):
            body = [steps.BoxBuiltin(shape.builtin.spelling), *self._hook_notes(shape)]
        elif isinstance(shape, Enumeration):
            body = self._bare(shape, f"*({c_type} *)out", "field")
        elif isinstance(shape, Record):
            body = [steps.BoxRecord(self._function(shape))]
        else:
            body = [steps.BoxCollection(self._function(shape))]
        return Function(self._claim(shape, "read_boxed"), "boxed", c_type, tuple(body))

    # Steps. `place` is a C lvalue, and `field` a C string.

    def _slot(self, slot: Slot, place: str, field: str, depth: int = 1) -> list[Step]:
        shape = slot.shape
        if slot.folder is not None:
            target = None if isinstance(shape, Anything) else self.describe(shape)
            return [steps.ReadNamed(place, field, slot.form != "named", slot.folder, target)]
        if isinstance(shape, Anything):
            return [steps.ReadAny(place, field, slot.form)]
        if shape.type.by_pointer or slot.form not in ("raw", "indexed"):
            return [steps.ReadPointer(place, field, slot.form, self.describe(shape))]
        if slot.form == "raw":
            return self._bare(shape, place, field, depth)
        if isinstance(shape, Primitive) and shape.type.spelling == "string":
            return [steps.ReadIndexedString(place, field)]
        descriptor = self.describe(shape, boxed=False)
        return [steps.UnlessNull(field, descriptor, tuple(self._bare(shape, place, field, depth)))]

    def _bare(self, shape: Shape, place: str, field: str, depth: int = 1) -> list[Step]:
        match shape:
            case Primitive(capacity=int(capacity)):
                return [steps.ReadChars(place, field, capacity)]
            case Primitive(builtin=builtin):
                return [steps.ReadBuiltin(place, field, builtin.spelling)]
            case Enumeration(integer=integer):
                read = steps.ReadBuiltin(place, field, integer.spelling)
                return [read, *self._hook_notes(shape, f"&{place}")]
            case Record():
                return [steps.ReadRecord(place, self._function(shape))]
            case Items(capacity=int(capacity), item=item):
                i, count = ("i", "count") if depth == 1 else (f"i{depth}", f"count{depth}")
                each = tuple(self._slot(item, f"{place}[{i}]", field, depth + 1))
                return [steps.FillArray(field, capacity, self._min_bytes(item), i, count, each)]
        return [steps.ReadCollection(place, field, self._function(shape))]

    def _hook_notes(self, shape: Shape, address: str = "out") -> list[Step]:
        return [steps.NoteHooks(address, each.hooks) for each in self._hooks.get(shape.type, [])]

    # Functions.

    def _lineage(self, layout: Layout) -> list[Layout]:
        """The layout and its bases, nearest first."""
        return [layout, *(self._lineage(self._wire.layouts[layout.base]) if layout.base else [])]

    def _members(self, layout: Layout, address: str) -> tuple[list[Step], list[Step]]:
        """The steps that read the object at `address`, and those that note its hooks."""
        name = layout.shape.type.spelling
        prefix = "out->" if address == "out" else f"{address.removeprefix('&')}."
        reads: list[Step] = []
        hooks: list[Step] = []
        if layout.custom:
            reads.append(steps.ReadCustom(address, f"{layout.struct.type.stem.snake}_read"))
        elif layout.stands_for:
            builtin = layout.stands_for.builtin
            reads.append(
                steps.ReadStandIn(address, string_literal(name), builtin.spelling, builtin.c_name)
            )
        elif bases := self._lineage(layout)[1:]:
            # A base's own function would note its hooks before the subclass's children do.
            if any(base.shape.type in self._hooks for base in bases):
                reads, hooks = self._members(bases[0], f"&{prefix}base")
            else:
                reads = self._bare(bases[0].shape, f"{prefix}base", "")
        for member in layout.members:
            self._path, field = member.field.path, member.field.name
            read = self._slot(member.slot, prefix + field, string_literal(f"{name}.{field}"))
            if layout.struct.include:
                read = into_own_member(read, self._stand_in(innermost(member.field.type)))
            reads += read
        return reads, hooks + self._hook_notes(layout.shape, address)

    def _stand_in(self, held: FieldType) -> str | None:
        if not isinstance(held, StructType) or not held.stands_for or held in self._hooks:
            return None
        layout = self._wire.layouts.get(held.spelling)
        return held.c_name if layout and not layout.custom else None

    def _record_function(self, shape: Record) -> Function:
        layout, name = self._layout(shape), shape.type.spelling
        reads, hooks = self._members(layout, "out")
        defaults = [steps.SetDefaults(layout.struct.set_defaults)] * (name in self._with_defaults)
        return Function(
            self._read_names[shape.identity],
            "record",
            shape.type.specifier,
            (*defaults, *reads, *hooks),
            is_public=self._has_custom and name in self._wire.entries and not layout.custom,
        )

    def _collection_function(self, shape: Shape) -> Function:
        if isinstance(shape, Maybe):
            fill: Step = steps.FillOptional(tuple(self._slot(shape.value, "out->value", "field")))
        else:
            fill = self._items(shape)
        body = (fill, *self._hook_notes(shape))
        return Function(self._read_names[shape.identity], "collection", shape.type.specifier, body)

    def _items(self, shape: Shape) -> Step:
        slots = list(shape.parts.values())
        if isinstance(shape, Pairs):
            item_type = f"{shape.type.specifier}Entry"
            places = ["out->items[i].key", "out->items[i].value"]
        else:
            element: FieldType = vars(shape.type)["element"]
            item_type, places = element.declare("").strip(), ["out->items[i]"]
        item = slots[0].shape
        has_hooks = item.type in self._hooks and not isinstance(item, Primitive)
        if len(slots) == 1 and not has_hooks and (word := plain_word(self._wire, slots[0])):
            return steps.CopyItems(item_type, word)
        each = tuple(
            step
            for slot, place in zip(slots, places, strict=True)
            for step in self._slot(slot, place, "field", 2)
        )
        return steps.FillItems(item_type, sum(map(self._min_bytes, slots)), each)

    def _min_bytes(self, slot: Slot) -> int:
        return min_bytes(slot, self._sizes)

    def _layout_min_bytes(self, layout: Layout) -> int:
        slots = [member.slot for member in layout.members]
        if layout.stands_for and not layout.custom:
            slots.append(Slot("raw", layout.stands_for))
        return self._sizes.get(layout.base or "", 0) + sum(map(self._min_bytes, slots))

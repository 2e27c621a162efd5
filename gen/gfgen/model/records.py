"""The C structs of the types header, in an order that compiles."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gfgen.model.builtins import ANY, BOOL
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
    StructType,
    unwrapped,
)
from gfgen.model.scope import Scope
from gfgen.model.structs import Field, Struct
from gfgen.schema.positions import KeyPath

MAX_NESTING = 32
MAX_TYPE_BYTES = 1 << 28

_SIZE_T = Builtin("size_t", "size_t", 8, 8, "unsigned")
_POINTER_BYTES = 8
_TOO_LARGE = f"is larger than {MAX_TYPE_BYTES >> 20} MiB"


@dataclass(frozen=True)
class Member:
    declaration: str
    doc: tuple[str, ...] = ()


@dataclass(frozen=True)
class Record:
    c_name: str
    doc: tuple[str, ...]
    members: tuple[Member, ...]


@dataclass(frozen=True)
class _Draft:
    c_name: str
    shown: str
    path: KeyPath
    fields: tuple[Field, ...]
    doc: tuple[str, ...] = ()
    align: int | None = None
    is_foreign: bool = False


def declare_member(field_type: FieldType, declarator: str, member_names: set[str]) -> str:
    """In C++ a member hides a type of the same name, unless the type is written `::Type`."""
    hidden = field_type.specifier in member_names
    return field_type.declare(declarator, "GFI_GLOBAL " if hidden else "")


@dataclass(frozen=True)
class _Items(Pointer):
    """A collection's pointer to its elements, which may be pointers themselves."""

    @property
    def _is_target(self) -> bool:
        return False


def _collection_drafts(scope: Scope, collection: Collection, path: KeyPath) -> Iterator[_Draft]:
    def draft(c_name: str, doc: str, **fields: FieldType) -> _Draft:
        members = tuple(Field(name, field_type, path) for name, field_type in fields.items())
        return _Draft(scope.namer.claim(c_name, path), collection.spelling, path, members, (doc,))

    name, doc = collection.specifier, f"{collection.spelling}. `items` is NULL only for null."
    match collection:
        case Sequence(element=element):
            yield draft(name, doc, items=_Items("", "ptr", element), count=_SIZE_T)
        case Map(key=key, value=value):
            yield draft(
                collection.entry, f"An item of {collection.spelling}.", key=key, value=value
            )
            entry = StructType("", collection.entry, collection.stem, False, None)
            yield draft(name, doc, items=_Items("", "ptr", entry), count=_SIZE_T)
        case Optional(value=value):
            yield draft(name, f"{collection.spelling}.", has_value=BOOL, value=value)


class _Orderer:
    """Places each struct after those that it holds, and checks nesting and size on the way."""

    def __init__(self, scope: Scope, drafts: Iterable[_Draft]) -> None:
        self._scope = scope
        self._drafts = {draft.c_name: draft for draft in drafts}
        self._depths: dict[str, int] = {}
        self._layouts: dict[str, tuple[int, int]] = {}
        self.ordered: list[_Draft] = []
        self.is_sound = True

    def place_all(self) -> None:
        for draft in self._drafts.values():
            if draft.c_name not in self._depths:
                self._place(draft)

    def _held(self, draft: _Draft) -> Iterator[tuple[Field, _Draft]]:
        for field in draft.fields:
            for c_name in field.type.needs:
                if c_name in self._drafts:
                    yield field, self._drafts[c_name]

    def _place(self, first: _Draft) -> None:
        # A loop, since a chain of thousands of types must give an error, not a stack overflow.
        trail = {first.c_name: self._held(first)}
        while trail:
            draft = self._drafts[next(reversed(trail))]
            for field, held in trail[draft.c_name]:
                if held.c_name in trail:
                    self._report_cycle(field, list(trail), held)
                elif held.c_name not in self._depths:
                    trail[held.c_name] = self._held(held)
                    break
            else:
                trail.popitem()
                self._finish(draft)

    def _report_cycle(self, field: Field, trail: list[str], held: _Draft) -> None:
        loop = [self._drafts[name].shown for name in trail[trail.index(held.c_name) :]]
        shown = loop if len(loop) <= 8 else [*loop[:4], "...", *loop[-3:]]
        self._refuse(
            field.path,
            f"{held.shown} holds itself ({' -> '.join([*shown, held.shown])}); "
            "break the loop with a ptr<>, handle<> or list<>",
        )

    def _finish(self, draft: _Draft) -> None:
        held = [each for _, each in self._held(draft)]
        depth = 1 + max((self._depths.get(each.c_name, 0) for each in held), default=0)
        size, align = self._measure(draft)
        if depth == MAX_NESTING + 1:
            self._refuse(draft.path, f"{draft.shown} nests types more than {MAX_NESTING} deep")
        if size > MAX_TYPE_BYTES:
            self._refuse(draft.path, f"{draft.shown} {_TOO_LARGE}")
            size = 0
        self._depths[draft.c_name], self._layouts[draft.c_name] = depth, (size, align)
        self.ordered.append(draft)

    def _refuse(self, path: KeyPath, message: str) -> None:
        self.is_sound = False
        self._scope.error(path, message)

    def _measure(self, draft: _Draft) -> tuple[int, int]:
        """Its size and alignment on a 64-bit machine. The game's own struct may be larger."""
        size, align = 0, draft.align or 1
        for field in draft.fields:
            field_size, field_align = self._layout(field.type, field)
            size += -size % field_align + field_size
            align = max(align, field_align)
        return max(size + -size % align, align), align

    def _layout(self, field_type: FieldType, field: Field) -> tuple[int, int]:
        match unwrapped(field_type):
            case Pointer(target=FieldType() as target):
                if self._layout(target, field)[0] > MAX_TYPE_BYTES:
                    self._refuse(field.path, f"{target.spelling} {_TOO_LARGE}")
                return 2 * _POINTER_BYTES if target is ANY else _POINTER_BYTES, _POINTER_BYTES
            case held if held.by_pointer or isinstance(held, Pointer):
                return _POINTER_BYTES, _POINTER_BYTES
            case Handle():
                return 8, 4
            case Builtin() as builtin:
                return builtin.size, builtin.align
            case EnumType(integer=integer):
                return integer.size, integer.align
            case FixedString(length=length):
                return length, 1
            case FixedArray(element=element, length=length):
                size, align = self._layout(element, field)
                return length * size, align
            case held:
                return self._layouts.get(held.specifier, (0, 1))


def _alignment(align: int, first: FieldType | None, names: set[str]) -> str:
    """C refuses an alignment below a member's own, unless another specifier restores it."""
    if first is None or (isinstance(first, Builtin) and align >= 8):
        return f"GFI_ALIGNAS({align}) "
    own = declare_member(first, "", names).strip()
    return f"GFI_ALIGNAS({align}) GFI_ALIGNAS(GFI_ALIGNOF({own})) "


def _record(draft: _Draft) -> Record:
    names = {field.name for field in draft.fields}
    members = [
        Member(declare_member(field.type, field.name, names), field.doc) for field in draft.fields
    ] or [Member("char unused_", ("C has no empty structs.",))]
    if draft.align:
        first = draft.fields[0].type if draft.fields else None
        alignment = _alignment(draft.align, first, names)
        members[0] = Member(alignment + members[0].declaration, members[0].doc)
    return Record(draft.c_name, draft.doc, tuple(members))


def order_records(
    scope: Scope, structs: dict[str, Struct]
) -> tuple[tuple[Record, ...], dict[str, Struct]] | None:
    """The structs to define, and the schema's types with each after those that it holds.

    None, after errors, if types hold themselves or pass the limits.
    """
    drafts = [
        _Draft(
            each.type.c_name,
            name,
            ("type", name),
            each.members,
            each.doc,
            each.align,
            bool(each.include),
        )
        for name, each in structs.items()
    ]
    for collection, path in scope.collections.values():
        drafts += _collection_drafts(scope, collection, path)
    orderer = _Orderer(scope, drafts)
    orderer.place_all()
    if not orderer.is_sound:
        return None
    records = tuple(_record(draft) for draft in orderer.ordered if not draft.is_foreign)
    rank = {draft.c_name: index for index, draft in enumerate(orderer.ordered)}
    return records, dict(sorted(structs.items(), key=lambda item: rank[item[1].type.c_name]))

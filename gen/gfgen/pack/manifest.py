"""A file's list of readers, with the names and in the order that MonoGame's writer gives them."""

from gfgen.model.builtins import BYTES
from gfgen.model.wire import Enumeration, Layout, Member, Primitive, Record, Shape, Slot
from gfgen.model.wire_names import builtin_names
from gfgen.pack.catalog import Catalog
from gfgen.pack.container import varint
from gfgen.pack.dotnet import EXTERNAL_READER, faults, reader_name

# The built-ins that ContentReader has no method for.
_READ_AS_OBJECTS = frozenset(
    ("point", "rect", "plane", "ray", "box", "sphere", "frustum", "curve", "timespan", "datetime")
)


class Manifest:
    """A reader's first use lists it and then, depth first, the readers of all that it declares.

    .NET finds a value's reader only in this list, even where no index selects it.
    """

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.readers: dict[str, bytes] = {}  # Each with its index, encoded.
        self.dotnet_faults: list[str] = []
        # The same by spelling and folder, which are quicker to get.
        self._known: dict[tuple[str, str | None], bytes] = {}
        self._members_seen: set[int] = set()

    def index(self, shape: Shape) -> bytes:
        key = shape.type.spelling, shape.folder
        if key not in self._known:
            self._add(shape)
            self._known[key] = self.readers[reader_name(shape)]
        return self._known[key]

    def external_index(self, target: Shape | str) -> bytes:
        self._add(EXTERNAL_READER)
        self._add(target)
        return self.readers[EXTERNAL_READER]

    def list_base(self, layout: Layout, base: Layout) -> None:
        """Where a base has no reader, a hand-written one reads its fields itself."""
        if base.shape.readers or not layout.hand_written:
            self.index(base.shape)

    def list_member(self, layout: Layout, member: Member) -> None:
        """Lists what a hand-written reader may ask for with ReadRawObject."""
        if id(member) not in self._members_seen:
            self._members_seen.add(id(member))
            is_by_hand = layout.hand_written or not layout.shape.readers
            if is_by_hand and not self._catalog.is_stock(layout):
                self._list_raw(member.slot)

    def _list_raw(self, slot: Slot) -> None:
        shape = slot.shape
        if slot.form != "raw":
            return
        if isinstance(shape, Primitive) and shape.builtin.spelling not in _READ_AS_OBJECTS:
            return
        has_own_reader = isinstance(shape, Record) and bool(shape.readers)
        if has_own_reader or (shape.readers and not any(faults(shape, None))):
            self.index(shape)
        else:  # The reader must loop over the items itself.
            for part in shape.parts.values():
                self._list_raw(part)

    def _add(self, first: Shape | str) -> None:
        waiting = [first]
        while waiting:
            each = waiting.pop()
            name = each if isinstance(each, str) else reader_name(each)
            is_new = name not in self.readers
            if is_new:
                self.readers[name] = varint(len(self.readers) + 1)
            if not isinstance(each, str) and (is_new or each.parts):
                layout = self._catalog.layout(each) if isinstance(each, Record) else None
                self.dotnet_faults += faults(each, layout)
                waiting += reversed(_declared_by(each, layout)) if is_new else []


def _declared_by(shape: Shape, layout: Layout | None) -> list[Shape | str]:
    slots = tuple(shape.parts.values())
    match shape:
        case Enumeration():
            return [str(builtin_names(shape.integer.spelling)[1][0])]
        case Primitive() if shape.builtin is BYTES:
            return [str(builtin_names("u8")[1][0])]
        case Record() if layout and not layout.hand_written:
            slots = tuple(member.slot for member in layout.members)
    declared: list[Shape | str] = []
    for slot in slots:
        declared += [EXTERNAL_READER] if "external" in slot.form else []
        declared.append(slot.stored_shape)
    return declared

"""What generated readers need to know about a slot: sizes, fast paths and names."""

from gfgen.model.c_text import string_literal
from gfgen.model.wire import (
    Anything,
    Enumeration,
    Items,
    Maybe,
    Primitive,
    Record,
    Shape,
    Slot,
    Stock,
    WireModel,
)
from gfgen.model.wire_names import XNA_READER, Names

_COUNT_BYTES = 4
# The built-ins that do not lie in a file as they do in memory, and the least that each takes.
_ENCODED_BYTES = {
    **dict.fromkeys(("bool", "char", "string"), 1),
    **{"datetime": 8, "decimal": 16, "bytes": _COUNT_BYTES, "curve": 12, "frustum": 64},
}


def min_bytes(slot: Slot, record_bytes: dict[str, int]) -> int:
    """The least that it takes in a file. A record that is not in `record_bytes` counts as 0."""
    if slot.form != "raw":
        return 1
    match slot.shape:
        case Primitive(builtin=builtin):
            return _ENCODED_BYTES.get(builtin.spelling, builtin.size)
        case Enumeration(integer=integer):
            return integer.size
        case Record(type=held):
            return 0 if held.by_pointer else record_bytes.get(held.spelling, 0)
        case Maybe() | Stock():
            return 1
    return _COUNT_BYTES


def plain_word(wire: WireModel, slot: Slot) -> int:
    """If its bytes in a file are its bytes in memory, the size of its numbers; otherwise 0."""
    shape = slot.shape
    if slot.form != "raw" or shape.is_reference:
        return 0
    if isinstance(shape, Record):
        layout = wire.layouts[shape.type.spelling]
        shape = layout.stands_for if layout.stands_for and not layout.custom else shape
    if isinstance(shape, Primitive) and shape.builtin.spelling not in _ENCODED_BYTES:
        return shape.builtin.align
    return shape.integer.size if isinstance(shape, Enumeration) else 0


def has_natural_layout(slot: Slot) -> bool:
    """Whether C holds it as the runtime would, so that gf_any_item can find it."""
    shape = slot.shape
    if isinstance(shape, Primitive | Items) and shape.capacity:
        return False
    return slot.form in ("raw", "indexed") or shape.type.by_pointer or isinstance(shape, Anything)


def _is_standard(wire: WireModel, slot: Slot) -> bool:
    """Whether it is read, and held, as the runtime would if no schema listed it."""
    shape = slot.shape
    if isinstance(shape, Primitive | Items) and shape.capacity:
        return False
    if isinstance(shape, Record) and wire.layouts[shape.type.spelling].stands_for:
        return False
    return slot.form == ("indexed" if shape.is_reference else "raw") and all(
        _is_standard(wire, part) for part in shape.parts.values()
    )


def is_lookalike(wire: WireModel, shape: Shape) -> bool:
    """Whether an `is` entry has the reader's name of another type, or a wildcard in its own."""
    if not isinstance(shape, Primitive) and not shape.parts:
        return False
    is_standard = _is_standard(wire, Slot("indexed" if shape.is_reference else "raw", shape))
    return not is_standard or not all(reader.is_known for reader in shape.readers)


def dotnet_literal(names: Names) -> str:
    """A C string of alternatives, with the runtime's macro for XNA's long namespace."""
    texts = [str(name) + "|" for name in names]
    texts[-1] = texts[-1].removesuffix("|")
    return " ".join(
        f"GFI_XNA_READER {string_literal(text.removeprefix(XNA_READER))}"
        if text.startswith(XNA_READER)
        else string_literal(text)
        for text in texts
    )

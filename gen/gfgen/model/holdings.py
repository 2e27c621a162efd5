"""Finds the types and enums that other types hold."""

from collections.abc import Callable, Iterable

from gfgen.model.field_types import (
    Builtin,
    EnumType,
    FieldType,
    FixedArray,
    FixedString,
    Map,
    Optional,
    Pointer,
    Sequence,
    StructType,
    integer_of,
    unwrapped,
)
from gfgen.model.structs import Field, Struct


def held_types(
    roots: Iterable[FieldType],
    structs: dict[str, Struct],
    *,
    through_pointers: bool,
    follows: Callable[[Field], bool] = lambda _: True,
) -> set[str]:
    """The names of the roots, and of all that their fields, arrays and collections hold.

    A content class counts as held. `through_pointers` adds what `shared<T>` and `asset<T>` lead to.
    """
    found: set[str] = set()
    unread = list(roots)
    while unread:
        match unwrapped(unread.pop()):
            case EnumType(spelling=name):
                found.add(name)
            case StructType(spelling=name) if name not in found:
                found.add(name)
                unread += (field.type for field in structs[name].members if follows(field))
            case FixedArray(element=inner) | Sequence(element=inner) | Optional(value=inner):
                unread.append(inner)
            case Map(key=key, value=value):
                unread += (key, value)
            case Pointer(kind="shared" | "asset", target=FieldType() as inner) if through_pointers:
                unread.append(inner)
    return found


def own_holders(structs: dict[str, Struct]) -> set[str]:
    """The game's own types, and those that hold one by value. `structs` has the held ones first."""
    found: set[str] = set()
    for name, struct in structs.items():
        if struct.include or any(holds_own(field.type, found) for field in struct.members):
            found.add(name)
    return found


def holds_own(field_type: FieldType, holders: set[str]) -> bool:
    """If so, C may refuse to assign it: it may be an array, or have a const member."""
    match unwrapped(field_type):
        case StructType(is_class=False, spelling=name):
            return name in holders
        case FixedArray(element=inner) | Optional(value=inner):
            return holds_own(inner, holders)
    return False


def needs_byte_copy(struct: Struct, field: Field, holders: set[str]) -> bool:
    """Whether C may refuse to assign the field. `holders` is from `own_holders`."""
    held = unwrapped(field.type)
    if field.bits or integer_of(held) or (isinstance(held, Builtin) and held.kind == "float"):
        return False
    # The game's member may have a type of its own, with the layout of the listed one.
    is_array = isinstance(held, FixedArray | FixedString)
    return is_array or bool(struct.include) or holds_own(held, holders)

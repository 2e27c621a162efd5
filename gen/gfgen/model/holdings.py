"""Finds the types and enums that other types hold."""

from collections.abc import Callable, Iterable

from gfgen.model.field_types import (
    EnumType,
    FieldType,
    FixedArray,
    Map,
    Optional,
    Pointer,
    Sequence,
    StructType,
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

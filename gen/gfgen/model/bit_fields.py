"""What a bit-field of the game's own struct can hold."""

from gfgen.model.enums import Enum
from gfgen.model.field_types import EnumType, integer_of, unwrapped
from gfgen.model.structs import Field


def bit_range(field: Field, enums: dict[str, Enum]) -> range | None:
    """None for a bool, and for a type of the game's, whose values gfgen does not know."""
    held, integer = unwrapped(field.type), integer_of(field.type)
    if not field.bits or not integer or integer.kind == "bool":
        return None
    is_signed = integer.kind == "signed"
    if isinstance(held, EnumType):
        is_signed = any(each.value < 0 for each in enums[held.spelling].constants)
    half = 1 << (field.bits - 1)
    return range(-half, half) if is_signed else range(2 * half)

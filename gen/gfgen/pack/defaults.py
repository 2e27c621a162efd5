"""Values for the fields that a data file leaves out: those of a new object in C."""

from gfgen.model.builtins import BYTES, STRING
from gfgen.model.field_types import Builtin
from gfgen.model.wire import Enumeration, Items, Maybe, Pairs, Primitive, Record, Shape, Slot

MISSING = object()

# The schema's defaults that reach one value, weakest first: a field's own, and then those that
# outer types give it through a table.
Layers = tuple[object, ...]


def layers_at(layers: Layers, key: str | int) -> Layers:
    """Narrows the defaults of a table or a fixed array to one of its parts."""
    if isinstance(key, int):
        return tuple(each[key] for each in layers if isinstance(each, list) and key < len(each))
    return tuple(each[key] for each in layers if isinstance(each, dict) and key in each)


def as_new(slot: Slot, layers: Layers) -> object:
    """One level of the value. Its parts are MISSING, or absent, in their turn."""
    shape = slot.shape
    if layers and (builtin := _builtin(shape)):
        return [layers[-1]] if builtin.parts else layers[-1]
    is_fixed = isinstance(shape, Items | Primitive) and shape.capacity is not None
    if slot.form != "raw" and not is_fixed and (slot.form != "indexed" or shape.is_reference):
        return None
    if builtin := _builtin(shape):
        return _zero(builtin)
    match shape:
        case Enumeration():
            return layers[-1] if layers else 0
        case Maybe():
            return MISSING if layers else None
        case Items(capacity=int(capacity)):
            given = max((len(layer) for layer in layers if isinstance(layer, list)), default=0)
            return [MISSING] * (capacity if isinstance(shape.item.shape, Record | Items) else given)
        case Items() | Pairs():
            return []
    return {}


def _builtin(shape: Shape) -> Builtin | None:
    return (
        shape.builtin if isinstance(shape, Primitive) else getattr(shape.type, "stands_for", None)
    )


def _zero(builtin: Builtin) -> object:
    if builtin.parts:
        return [_zero(part) for _, part in builtin.parts]
    if builtin is STRING or builtin is BYTES:
        return "" if builtin is STRING else []
    return {"bool": False, "curve": {}, "frustum": [0] * 16}.get(builtin.spelling, 0)

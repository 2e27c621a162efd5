"""A file's list of readers, with the names and in the order that MonoGame's writer gives them."""

from gfgen.model.builtins import BYTES, XNA
from gfgen.model.wire import Enumeration, Items, Primitive, Record, Shape
from gfgen.model.wire_names import XNA_READER, DotNetName, builtin_names
from gfgen.pack.catalog import Catalog
from gfgen.pack.container import varint

_UNSIGNED = "Version=0.0.0.0, Culture=neutral, PublicKeyToken=null"
_SYSTEM = "mscorlib, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089"
_FRAMEWORK = f"MonoGame.Framework, {_UNSIGNED}"
EXTERNAL_READER = f"{XNA_READER}ExternalReferenceReader, {_FRAMEWORK}"
TEXTURE_READER = f"{XNA_READER}TextureReader"


def _qualified(name: DotNetName) -> tuple[str, str]:
    """A type's name and its assembly, which by default is the first word of its namespace."""
    if name.name == "[]":
        element, assembly = _qualified(name.arguments[0])
        return f"{element}[]", assembly
    text = name.given or name.name
    comma = text.find(",", text.rfind("]") + 1)
    if comma >= 0:
        return text[:comma], text[comma + 1 :].strip()
    if text.startswith(("System.", XNA)):
        return text, _FRAMEWORK if text.startswith(XNA) else _SYSTEM
    return text, f"{text.partition('`')[0].partition('+')[0].partition('.')[0]}, {_UNSIGNED}"


def _generic(name: str, arguments: list[tuple[str, str]]) -> str:
    return f"{name}[{','.join(f'[{text}, {assembly}]' for text, assembly in arguments)}]"


def _type_name(shape: Shape) -> tuple[str, str]:
    name = shape.names[0]
    arguments = [_type_name(slot.shape) for slot in shape.parts.values()]
    if isinstance(shape, Items) and name.name in ("[]", "*"):
        return f"{arguments[0][0]}[]", arguments[0][1]
    if arguments:
        return _generic(name.name, arguments), _SYSTEM
    # For a type that the schema gives no .NET name, a loader takes any.
    return _qualified(name if name.is_known else DotNetName(shape.type.spelling))


def reader_name(shape: Shape) -> str:
    if not shape.readers:
        return _generic(f"{XNA_READER}ReflectiveReader`1", [_type_name(shape)])
    reader = shape.readers[0]
    if reader.given:
        return ", ".join(_qualified(reader))
    if held := shape.parts.values():
        return _generic(reader.name, [_type_name(slot.shape) for slot in held])
    if shape.type is BYTES:
        return _generic(reader.name, [_qualified(reader.arguments[0])])
    return _generic(reader.name, [_type_name(shape)]) if reader.arguments else reader.name


class Manifest:
    """A reader's first use lists it and then, depth first, the readers of all that it declares."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.readers: dict[str, bytes] = {}  # Each with its index, encoded.
        self._known: dict[str, bytes] = {}  # The same by spelling, which is quicker to get.

    def index(self, shape: Shape) -> bytes:
        spelling = shape.type.spelling
        if spelling not in self._known:
            self._add(shape)
            self._known[spelling] = self.readers[reader_name(shape)]
        return self._known[spelling]

    def external_index(self, target: Shape | str) -> bytes:
        self._add(EXTERNAL_READER)
        self._add(target)
        return self.readers[EXTERNAL_READER]

    def _add(self, first: Shape | str) -> None:
        waiting = [first]
        while waiting:
            each = waiting.pop()
            name = each if isinstance(each, str) else reader_name(each)
            if name not in self.readers:
                self.readers[name] = varint(len(self.readers) + 1)
                waiting += [] if isinstance(each, str) else reversed(self._declared_by(each))

    def _declared_by(self, shape: Shape) -> list[Shape | str]:
        slots = tuple(shape.parts.values())
        match shape:
            case Enumeration():
                return [str(builtin_names(shape.integer.spelling)[1][0])]
            case Primitive() if shape.builtin is BYTES:
                return [str(builtin_names("u8")[1][0])]
            case Record() if not (layout := self._catalog.layout(shape)).hand_written:
                slots = tuple(member.slot for member in layout.members)
        declared: list[Shape | str] = []
        for slot in slots:
            declared += [EXTERNAL_READER, slot.shape] if "external" in slot.form else [slot.shape]
        return declared

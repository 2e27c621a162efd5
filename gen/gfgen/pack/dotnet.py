"""The names by which .NET finds types and readers, and what it could not read."""

import re
from collections.abc import Iterator

from gfgen.model.builtins import BYTES, XNA
from gfgen.model.wire import Enumeration, Items, Layout, Maybe, Shape, Slot
from gfgen.model.wire_names import XNA_READER, DotNetName

_UNSIGNED = "Version=0.0.0.0, Culture=neutral, PublicKeyToken=null"
_SYSTEM = "mscorlib, Version=4.0.0.0, Culture=neutral, PublicKeyToken=b77a5c561934e089"
_FRAMEWORK = f"MonoGame.Framework, {_UNSIGNED}"
EXTERNAL_READER = f"{XNA_READER}ExternalReferenceReader, {_FRAMEWORK}"
TEXTURE_READER = f"{XNA_READER}TextureReader"
_UNREADABLE = "MonoGame and FNA cannot read this"


def _assembly(text: str) -> str:
    """For a game's type, it is taken to be the first word of the namespace."""
    if text.startswith(("System.", XNA)):
        return _FRAMEWORK if text.startswith(XNA) else _SYSTEM
    return f"{re.split(r'[`+.[]', text)[0]}, {_UNSIGNED}"


def _split(text: str) -> tuple[str, str]:
    """A name as typed, and the assembly after it if there is one."""
    comma = text.find(",", text.rfind("]") + 1)
    return (text, "") if comma < 0 else (text[:comma], text[comma + 1 :].strip())


def _with_argument_assemblies(text: str) -> str:
    """.NET looks for an argument that has no assembly in its own library alone."""
    open_parts = [""]
    for letter in text:
        if letter == "[":
            open_parts.append("")
        elif letter == "]":
            inner = open_parts.pop()
            is_bare = inner.strip()[:1] not in ("", "[", ",") and not _split(inner)[1]
            is_argument = len(open_parts) % 2 == 0
            if is_argument and is_bare and not inner.strip().startswith("System."):
                inner += f", {_assembly(inner.strip())}"
            open_parts[-1] += f"[{inner}]"
        else:
            open_parts[-1] += letter
    return open_parts[0]


def _qualified(name: DotNetName) -> tuple[str, str]:
    """A type's name and its assembly."""
    if name.name == "[]":
        element, assembly = _qualified(name.arguments[0])
        return f"{element}[]", assembly
    text, assembly = _split(name.given or name.name)
    is_balanced = not re.match(r"[^\[]*\]", text)
    return _with_argument_assemblies(text) if is_balanced else text, assembly or _assembly(text)


def _generic(name: str, arguments: list[tuple[str, str]]) -> str:
    return f"{name}[{','.join(f'[{text}, {assembly}]' for text, assembly in arguments)}]"


def _type_name(shape: Shape) -> tuple[str, str]:
    name = shape.names[0]
    arguments = [_type_name(slot.stored_shape) for slot in shape.parts.values()]
    if isinstance(shape, Items) and name.name in ("[]", "*"):
        return f"{arguments[0][0]}[]", arguments[0][1]
    if arguments:
        return _generic(name.name, arguments), _SYSTEM
    # For a type that the schema gives no .NET name, gfgen's loader takes any.
    return _qualified(name if name.is_known else DotNetName(shape.type.spelling))


def reader_name(shape: Shape) -> str:
    if not shape.readers:
        return _generic(f"{XNA_READER}ReflectiveReader`1", [_type_name(shape)])
    reader = shape.readers[0]
    if reader.given:
        return ", ".join(_qualified(reader))
    if held := shape.parts.values():
        return _generic(reader.name, [_type_name(slot.stored_shape) for slot in held])
    if shape.type is BYTES:
        return _generic(reader.name, [_qualified(reader.arguments[0])])
    return _generic(reader.name, [_type_name(shape)]) if reader.arguments else reader.name


def faults(shape: Shape, layout: Layout | None) -> Iterator[str]:
    """Why .NET would fail on a file that lists this shape's reader."""
    spelling = shape.type.spelling
    if shape.readers and shape.readers[0].given:
        yield from _assembly_faults(shape.readers[0])
        return
    yield from _name_faults(shape)
    is_nullable_class = isinstance(shape, Maybe) and shape.value.stored_shape.is_reference
    if is_nullable_class or not all(map(_is_usual, shape.parts.values())):
        yield f"{_UNREADABLE}: no reader of theirs lays items out as {spelling} does"
    for member in layout.members if layout else ():
        if member.slot.form != "shared" and not _is_usual(member.slot):
            yield (
                f"{_UNREADABLE}: ReflectiveReader does not lay a field out as "
                f"{spelling}.{member.field.name} is; give [content.{spelling}] a 'reader'"
            )


def _is_usual(slot: Slot) -> bool:
    """Their readers expect an index before a class, and none before a struct."""
    if slot.stored_shape.is_reference or slot.form == "indexed_external":
        return slot.form.startswith("indexed")
    return slot.form == "raw"


def _name_faults(shape: Shape) -> Iterator[str]:
    name = shape.type.spelling
    for slot in shape.parts.values():
        yield from _name_faults(slot.stored_shape)
    if shape.parts:
        return
    if shape.names[0].is_known:
        yield from _assembly_faults(shape.names[0])
    elif isinstance(shape, Enumeration):
        yield f"{_UNREADABLE}: {name} has no .NET name; give [enum.{name}] 'dotnet'"
    else:
        key = "class" if shape.is_reference else "struct"
        yield f"{_UNREADABLE}: {name} has no .NET name; give [content.{name}] '{key}'"


def _assembly_faults(name: DotNetName) -> Iterator[str]:
    if name.given and not _split(name.given)[1] and "." not in name.given.partition("[")[0]:
        yield (
            f"{_UNREADABLE}: {name.given} has no namespace to tell its assembly by; "
            f'name that too, as in "{name.given}, MyGame"'
        )

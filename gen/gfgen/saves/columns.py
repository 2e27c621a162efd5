"""Checks the columns of a save. A column holds one field's values for all objects of a table."""

from collections.abc import Callable, Iterator

from cbor2 import CBORTag

from gfgen.errors import quote
from gfgen.saves import scalars
from gfgen.saves.entry import NUMBERS, Entry
from gfgen.saves.nodes import Leaf, Node, Optional, record, repeated

_INTEGERS = {tag: name for name, (tag, _) in NUMBERS.items() if not name.startswith("f")}
_FLOATS: dict[str, Callable[[int], str]] = {"f32": scalars.f32, "f64": scalars.f64}


def _form(*keys: str, **parts: str) -> str:
    members = parts | dict.fromkeys(keys, "%s")
    return "{" + ", ".join(f'"{key}": {form}' for key, form in members.items()) + "}"


_XYZ = _form(*"xyz")
# Each math type's numbers, and the one line that shows them.
_MATH_TYPES = {
    "vec2": ("f32", _form(*"xy")),
    "vec3": ("f32", _XYZ),
    "vec4": ("f32", _form(*"xyzw")),
    "quat": ("f32", _form(*"xyzw")),
    "mat4": ("f32", _form(m=f"[{', '.join(['%s'] * 16)}]")),
    "color": ("u8", _form(*"rgba")),
    "point": ("i32", _form(*"xy")),
    "rect": ("i32", _form("x", "y", "width", "height")),
    "plane": ("f32", _form("d", normal=_XYZ)),
    "ray": ("f32", _form(position=_XYZ, direction=_XYZ)),
    "box": ("f32", _form(min=_XYZ, max=_XYZ)),
    "sphere": ("f32", _form("radius", center=_XYZ)),
    "timespan": ("i64", _form("ticks")),
}


def number_texts(entry: Entry, key: str, type_name: str, count: int) -> Iterator[str]:
    return map(_FLOATS.get(type_name, str), entry.numbers(key, type_name, count))


def name_text(name: object) -> str | None:
    """For a name that the game chose, which is saved as bytes unless it is UTF-8."""
    name = name.encode() if isinstance(name, str) else name
    return scalars.raw_text(name) if isinstance(name, bytes) and 0 not in name else None


def _math(column: Entry, count: int, type_name: str, form: str) -> Node:
    parts = form.count("%s")
    numbers = number_texts(column, "data", type_name, count * parts)
    rows = zip(*[numbers] * parts, strict=False)
    return Leaf(map(form.__mod__, rows), len(form) + parts * scalars.NUMBER_WIDTH)


def _strings(column: Entry, count: int) -> Node:
    length, data = column.whole("length", least=1), column.get("data", bytes)
    if len(data) != count * length:
        raise column.damaged("'data' has the wrong length")
    if any(data[length - 1 :: length]):
        raise column.damaged("a text does not end in NUL")
    strings = (data[at : data.index(0, at)] for at in range(0, len(data), length))
    return Leaf(map(scalars.raw_text, strings), scalars.raw_text_width(length))


class _Names:
    """The texts that numbers stand for."""

    def __init__(self, texts: dict[int, str]) -> None:
        self.texts = texts
        self.width = max(scalars.NUMBER_WIDTH, max(map(len, texts.values()), default=0))


class Columns:
    """Reads the columns of one save, with its enums and its assets."""

    def __init__(self, root: Entry) -> None:
        enums = root.map("enums")
        self._enums = {name: self._enum_names(enums.map(name)) for name in enums.names()}
        assets = {0: "null"}
        for number, name in enumerate(root.get("assets", list), 1):
            if (text := name_text(name)) is None:
                raise root.damaged("an asset's name is malformed")
            assets[number] = text
        self._assets = _Names(assets)

    @staticmethod
    def _enum_names(enum: Entry) -> _Names:
        texts: dict[int, str] = {}
        for name in enum.names():
            texts.setdefault(enum.get(name, int), scalars.text(name))
        return _Names(texts)

    def _enum(self, column: Entry, count: int) -> Node:
        names = self._enums.get(column.get("name", str))
        if names is None:
            raise column.damaged("its enum is not listed")
        type_name = _INTEGERS.get(column.get("data", CBORTag).tag)
        if type_name is None:
            raise column.malformed("data")
        numbers, texts = column.numbers("data", type_name, count), names.texts
        return Leaf((texts.get(number) or str(number) for number in numbers), names.width)

    def _asset(self, column: Entry, count: int) -> Node:
        numbers = column.numbers("data", "u32", count)
        if max(numbers, default=0) not in self._assets.texts:
            raise column.damaged("it refers to an asset that is not listed")
        return Leaf(map(self._assets.texts.__getitem__, numbers), self._assets.width)

    def read(self, column: Entry, count: int) -> Node:
        """Checks that the column has `count` values."""
        match kind := column.get("type", str):
            case "struct" | "datetime" | "decimal":
                fields = column.map("fields")
                return record({name: self.read(fields.map(name), count) for name in fields.names()})
            case "array":
                length = column.whole("length", least=1)
                return repeated(self.read(column.map("items"), count * length), length)
            case "optional":
                fields = column.map("fields")
                flags = fields.map("has_value").bools("data", count)
                return Optional(flags, self.read(fields.map("value"), count))
            case "bool":
                return Leaf(map(scalars.boolean, column.bools("data", count)))
            case "handle":
                halves = iter(column.numbers("data", "u32", 2 * count))
                return Leaf(map(scalars.handle, halves, halves))
            case "string":
                return _strings(column, count)
            case "enum":
                return self._enum(column, count)
            case "asset":
                return self._asset(column, count)
            case _ if kind in NUMBERS:
                return Leaf(number_texts(column, "data", kind, count))
            case _ if kind in _MATH_TYPES:
                return _math(column, count, *_MATH_TYPES[kind])
        raise column.damaged(f"{quote(kind)} is not a type")

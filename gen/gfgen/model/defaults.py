"""Checks default values, and turns them into the steps that follow a memset to zero."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gfgen.errors import did_you_mean, one_of, quote
from gfgen.model.bit_fields import bit_range
from gfgen.model.builtins import CHAR, CSTRING, STRING
from gfgen.model.c_text import MAX_LITERAL_BYTES, float_literal, integer_literal, string_literal
from gfgen.model.enums import Enum
from gfgen.model.field_types import (
    Builtin,
    EnumType,
    FieldType,
    FixedArray,
    FixedString,
    Optional,
    StructType,
    innermost,
    integer_of,
    is_pointer,
    unwrapped,
)
from gfgen.model.naming import SharedName
from gfgen.model.scope import Scope
from gfgen.model.steps import (
    Assign,
    CallDefaults,
    CopyBuiltin,
    CopyExpression,
    CopyText,
    Loop,
    Step,
    Store,
)
from gfgen.model.structs import Field, Struct
from gfgen.schema.shape import show_value

_MAX_INLINED_STEPS = 256


@dataclass(frozen=True)
class Defaults:
    struct: Struct
    steps: tuple[Step, ...]
    shared: SharedName | None  # For the game's own struct.

    @property
    def statements(self) -> bool:
        return bool(self.steps)


class _BadDefaultError(Exception):
    """Completes "the default of Type.field ..."."""


def _expected(what: str, value: object) -> _BadDefaultError:
    return _BadDefaultError(f"must be {what}, not {show_value(value)}")


def _number(builtin: Builtin, value: object) -> str:
    if builtin.kind == "bool":
        if not isinstance(value, bool):
            raise _expected("true or false", value)
        return "true" if value else "false"
    if builtin.kind == "float":
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise _expected("a number", value)
        try:
            return float_literal(float(value), builtin.size)
        except OverflowError:
            raise _expected(f"within the range of {builtin.spelling}", value) from None
    if builtin.kind == "char" and isinstance(value, str):
        if len(value) != 1 or ord(value) not in builtin.range:
            raise _expected("one character, up to U+FFFF", value)
        return str(ord(value))
    if isinstance(value, bool) or not isinstance(value, int):
        raise _expected("a whole number", value)
    if value not in builtin.range:
        limits = f"{builtin.range[0]} to {builtin.range[-1]}"
        raise _expected(f"within the range of {builtin.spelling}, {limits}", value)
    return integer_literal(value)


def _flattened(value: object) -> Iterator[object]:
    if isinstance(value, list):
        for item in value:
            yield from _flattened(item)
    else:
        yield value


def _parts(builtin: Builtin, value: object) -> list[tuple[str, str]]:
    """Each number of a value: its path from the value, and its literal."""
    if not builtin.parts:
        return [("", _number(builtin, value))]
    paths = [path for path, _ in builtin.parts]
    form = f"[{', '.join(paths)}]" if len(paths) <= 6 else f"{len(paths)} numbers"
    if not isinstance(value, list) and len(paths) > 1:
        raise _expected(f"a list of {form}", value)
    numbers = list(_flattened(value))
    if len(numbers) != len(paths):
        raise _BadDefaultError(f"must be a list of {form}, not of {len(numbers)} values")
    pairs = zip(builtin.parts, numbers, strict=True)
    return [(f".{path}", _number(part, number)) for (path, part), number in pairs]


def _text(value: object, most_bytes: int) -> tuple[str, int]:
    if not isinstance(value, str):
        raise _expected("text in quotes", value)
    size, most_bytes = len(value.encode()), min(most_bytes, MAX_LITERAL_BYTES)
    if size > most_bytes:
        raise _BadDefaultError(f"takes {size} bytes as UTF-8, but at most {most_bytes} fit")
    return string_literal(value), size


def _from_c(place: str, field: Field, expression: str) -> Step:
    if is_pointer(field.type) or field.bits:
        return Assign(place, expression)
    return CopyExpression(place, field.type.specifier, expression)


def _count(steps: Iterable[Step]) -> int:
    return sum(_count(step.body) if isinstance(step, Loop) else 1 for step in steps)


class Assigner:
    def __init__(self, scope: Scope, enums: dict[str, Enum], structs: dict[str, Struct]) -> None:
        self.scope = scope
        self._enums = enums
        self._constants = {
            name: {constant.name: constant.c_name for constant in enum.constants}
            for name, enum in enums.items()
        }
        self._structs = structs
        self._members = {
            name: {field.name: field for field in struct.members}
            for name, struct in structs.items()
        }
        self.step_counts: dict[str, int] = {}  # Of each type whose defaults are known.

    def steps(
        self, owner: str, fields: Iterable[Field], prefix: str = "", depth: int = 1
    ) -> tuple[Step, ...]:
        """What gives these fields of a zeroed object their defaults. It reports bad ones."""
        steps: list[Step] = []
        for field in fields:
            place = prefix + field.name
            if field.c_default is not None:
                steps.append(_from_c(place, field, field.c_default))
                continue
            steps += self._inherited(place, field.type, depth, self._is_own(field))
            if field.default is not None:
                try:
                    steps += self._field(place, field, field.default)
                except _BadDefaultError as error:
                    message = f"the default of {owner}.{field.name} {error}"
                    self.scope.error((*field.path, "default"), message)
        return tuple(steps)

    def _is_own(self, field: Field) -> bool:
        """Whether it is a member of the game's own struct."""
        return field.path[0] == "type" and bool(self._structs[str(field.path[1])].include)

    def _inherited(
        self, place: str, field_type: FieldType, depth: int = 1, may_be_packed: bool = False
    ) -> list[Step]:
        """Gives the structs inside a field their own defaults."""
        match unwrapped(field_type):
            case StructType(is_class=False, spelling=name) if self.step_counts.get(name):
                # A pointer into a packed struct may be misaligned, so no call can take it.
                if may_be_packed and self.step_counts[name] <= _MAX_INLINED_STEPS:
                    return [*self.steps(name, self._structs[name].members, f"{place}.", depth)]
                return [CallDefaults(place, self._structs[name].set_defaults)]
            case FixedArray(element=element, length=length):
                index = "i" if depth == 1 else f"i{depth}"
                body = self._inherited(f"{place}[{index}]", element, depth + 1, may_be_packed)
                return [Loop(index, length, tuple(body))] if body else []
        return []

    def _field(self, place: str, field: Field, value: object) -> list[Step]:
        steps, held = self._assigned(place, field.type, value), innermost(field.type)
        if span := bit_range(field, self._enums):
            number = self._as_number(held, value)
            if number not in span:
                limits = f"{field.bits} bits hold {span[0]} to {span[-1]}"
                raise _BadDefaultError(f"is {number}, but {limits}")
        integer = integer_of(held)
        may_differ = held is CSTRING or (integer and integer.kind != "bool")
        if not (may_differ and self._is_own(field)):
            return steps
        # To C, a constant of the schema's enum is a stranger to the game's enum.
        cast = f"({held.c_name})" if isinstance(held, EnumType) else ""
        return [Store(each.place, cast + each.value) for each in steps if isinstance(each, Assign)]

    def _as_number(self, held: FieldType, value: object) -> object:
        if not isinstance(value, str):
            return value
        if not isinstance(held, EnumType):
            return ord(value)
        constants = self._enums[held.spelling].constants
        return next(each.value for each in constants if each.name == value)

    def _assigned(self, place: str, field_type: FieldType, value: object) -> list[Step]:
        match unwrapped(field_type):
            case Builtin() as builtin if builtin is STRING:
                literal, size = _text(value, MAX_LITERAL_BYTES)
                return [Assign(f"{place}.data", literal), Assign(f"{place}.size", str(size))]
            case text if text is CSTRING:
                literal, _ = _text(value, MAX_LITERAL_BYTES)
                if "\0" in str(value):
                    raise _BadDefaultError("holds a NUL, where a cstring would end")
                return [Assign(place, literal)]
            case Builtin() as builtin if builtin.kind not in ("class", "view"):
                return [Assign(place + path, literal) for path, literal in _parts(builtin, value)]
            case FixedString(length=length):
                literal, size = _text(value, length - 1)
                return [CopyText(place, literal, size + 1)]
            case EnumType(spelling=name):
                return [Assign(place, self._constant(self._enums[name], value))]
            case FixedArray() as array:
                return self._elements(place, array, value)
            case Optional(value=inner):
                return [
                    Assign(f"{place}.has_value", "true"),
                    *self._inherited(f"{place}.value", inner),
                    *self._assigned(f"{place}.value", inner, value),
                ]
            case StructType(is_class=False, stands_for=Builtin() as builtin):
                return [CopyBuiltin(place, builtin.c_name, tuple(_parts(builtin, value)))]
            case StructType(is_class=False, spelling=name):
                return self._fields(place, self._structs[name], value)
        if is_pointer(field_type):
            raise _BadDefaultError(f"cannot be given for {field_type.spelling}; use c_default")
        raise _BadDefaultError(f"cannot be given, as {field_type.spelling} always starts empty")

    def _constant(self, enum: Enum, value: object) -> str:
        if not isinstance(value, str):
            return _number(enum.type.integer, value)
        c_names = self._constants[enum.type.spelling]
        if value not in c_names:
            listed = f"; use {one_of(list(c_names)[:12])}" if c_names else ""
            advice = did_you_mean(value, c_names) or listed
            raise _BadDefaultError(f"is {quote(value)}, which {enum.type.spelling} lacks{advice}")
        return c_names[value]

    def _elements(self, place: str, array: FixedArray, value: object) -> list[Step]:
        if isinstance(value, str) and array.element is CHAR:
            raise _BadDefaultError(f"is text, which needs string<{array.length}>; char is 16 bits")
        if not isinstance(value, list):
            raise _expected("a list", value)
        if len(value) > array.length:
            raise _BadDefaultError(f"has {len(value)} values, but only {array.length} fit")
        return [
            step
            for index, item in enumerate(value)
            for step in self._assigned(f"{place}[{index}]", array.element, item)
        ]

    def _fields(self, place: str, struct: Struct, value: object) -> list[Step]:
        if not isinstance(value, dict):
            raise _expected(f"a table of {struct.type.spelling}'s fields", value)
        members = self._members[struct.type.spelling]
        steps = []
        for name, item in value.items():
            if name in members:
                steps += self._field(f"{place}.{name}", members[name], item)
            elif not self._is_faulty(struct.type.spelling, name):
                in_base = "; the base's fields go in base = {...}" if struct.base else ""
                advice = did_you_mean(name, members) or in_base
                raise _BadDefaultError(
                    f"sets {quote(name)}, which {struct.type.spelling} lacks{advice}"
                )
        return steps

    def _is_faulty(self, owner: str, field: str) -> bool:
        """Whether the schema has this field, which an error of its own kept out of the model."""
        table = self.scope.document.type[owner]
        is_listed = field in table.fields or (field == "base" and table.base is not None)
        return is_listed or self.scope.was_dropped("type", owner, "fields", field)


def _shared(struct: Struct, steps: tuple[Step, ...]) -> SharedName | None:
    if not struct.include:
        return None
    public, meaning = f"{struct.type.stem.snake}_set_defaults", (struct.type.c_name, steps)
    return SharedName.of(public, struct.set_defaults, struct.type.spelling, meaning)


def build_defaults(assigner: Assigner, structs: dict[str, Struct]) -> tuple[Defaults, ...]:
    """`structs` has each type after those that it holds."""
    built, document = [], assigner.scope.document
    made = {*document.pool, *document.cache, *document.task, *document.content}
    made |= {table.state for table in document.task.values() if table.state}
    for name, struct in structs.items():
        steps = assigner.steps(name, struct.members)
        assigner.step_counts[name] = _count(steps)
        # A struct of the game's that is only pointed to may be opaque, and so have no size.
        if not struct.include or struct.members or struct.type.stands_for or name in made:
            built.append(Defaults(struct, steps, _shared(struct, steps)))
    return tuple(built)

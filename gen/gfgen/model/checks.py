"""What the C compiler must confirm about the game's own types, which gfgen cannot see.

`templates/types/checks.j2` prints these, with the macros of `gf_checks.h`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from gfgen.model.bit_fields import bit_range
from gfgen.model.c_text import integer_literal
from gfgen.model.defaults import Defaults
from gfgen.model.enums import Enum
from gfgen.model.field_types import (
    Builtin,
    EnumType,
    FieldType,
    FixedArray,
    FixedString,
    Handle,
    Pointer,
    StructType,
    innermost,
    integer_of,
    is_pointer,
    unwrapped,
)
from gfgen.model.holdings import held_types
from gfgen.model.scope import Scope
from gfgen.model.steps import CallDefaults, Loop, Step, Store, Write
from gfgen.model.structs import Field, Struct


@dataclass(frozen=True)
class MemberCheck:
    field: Field
    conditions: tuple[str, ...]
    may_be_bit_field: bool
    extreme: str  # For `bits`: the value that needs all of them.
    aligned_as: str  # The member's C type, if generated code passes its address on.


@dataclass(frozen=True)
class StandInCheck:
    builtin: Builtin
    number: str  # For a built-in number: the flags and the size that a typedef must have.
    samples: tuple[str, ...]  # For each part, a value that only a member of its type keeps.


@dataclass(frozen=True)
class TypeCheck:
    struct: Struct
    function: str
    members: tuple[MemberCheck, ...]
    written: tuple[tuple[str, str], ...]  # What gfgen stores into, each with a value to try.
    stand_in: StandInCheck | None


def _number(builtin: Builtin) -> str:
    flag = "UNSIGNED" if builtin.kind == "char" else builtin.kind.upper()
    return f"GFI_AS_{flag}, {builtin.size}"


def _bare(literal: str) -> str:
    """Clang says nothing of a value that comes out of a system header's macro."""
    return re.sub(r"(U?)INT64_C\((.*?)\)", r"\2\1LL", literal)


def _sample(part: Builtin) -> str:
    if part.kind == "float":
        return "0.5f" if part.size == 4 else "0.1"
    if part.size == 1:  # Plain char will do, whatever its sign.
        return "1"
    return _bare(integer_literal(-part.range[-1] if part.kind == "signed" else part.range[-1]))


def _stand_in(builtin: Builtin) -> StandInCheck:
    parts = [part for _, part in builtin.parts] or [builtin]
    return StandInCheck(builtin, "" if builtin.parts else _number(builtin), (*map(_sample, parts),))


def _pointer_types(held: FieldType) -> list[str]:
    """The C types that a pointer member may have; none if any will do."""
    pointer = held if isinstance(held, Pointer) else Pointer("", "ptr", held)
    if pointer.specifier == "void" and not pointer.target:
        return []
    forms = (pointer, replace(pointer, is_const=not pointer.is_const))
    return [*(each.declare("").strip() for each in forms), "void *", "const void *"]


class _Checker:
    def __init__(self, scope: Scope, enums: dict[str, Enum], read: set[str]) -> None:
        self._scope, self._enums, self._read = scope, enums, read

    def _integer(self, held: Builtin | EnumType) -> str:
        if isinstance(held, Builtin):
            return _number(held)
        integer = held.integer
        values = (each.value for each in self._enums[held.spelling].constants)
        suits_both = all(0 <= value < 1 << (8 * integer.size - 1) for value in values)
        return f"GFI_AS_INTEGER, {integer.size}" if suits_both else _number(integer)

    def _conditions(self, owner: str, place: str, field_type: FieldType) -> Iterator[str]:
        member, held = f"object->{place}", unwrapped(field_type)
        if isinstance(held, FixedArray | FixedString):
            yield f"GFI_IS_ARRAY({member})"
            yield f"sizeof {member} == {held.constant or held.length} * sizeof {member}[0]"
        match held:
            case FixedString():
                yield f"GFI_IS_NUMBER({member}[0], GFI_AS_INTEGER, 1)"
            case FixedArray(element=element):
                yield from self._conditions(owner, f"{place}[0]", element)
            case _ if is_pointer(held):
                yield f"GFI_IS_POINTER({member})"
                if tests := [f"GFI_HAS_TYPE({member}, {each})" for each in _pointer_types(held)]:
                    yield f"({' || '.join(tests)})"
            case Builtin(kind="compound"):
                yield f"sizeof {member} == sizeof({held.c_name})"
                for path, _ in held.parts:
                    yield f"GFI_HAS_PART({owner}, {place}, {held.c_name}, {path})"
            case Builtin(kind="float"):
                yield f"GFI_IS_NUMBER({member}, {_number(held)})"
            case Builtin() | EnumType() if integer_of(held):
                yield f"GFI_IS_INTEGER({member}, {self._integer(held)})"
            case _:
                yield f"GFI_HAS_QUALIFIED_TYPE({member}, {held.specifier})"

    def _is_read(self, struct: Struct, field: Field) -> bool:
        held = innermost(field.type)
        in_files = not isinstance(held, Handle) and getattr(held, "kind", "") != "ptr"
        return struct.type.spelling in self._read and field.stored and in_files

    def _is_copied(self, held: StructType) -> bool:
        """Whether a reader fills in a copy of it, as `own_reads.py` arranges."""
        entry = self._scope.document.content.get(held.spelling)
        return bool(held.stands_for) and not (entry and (entry.hooks or entry.custom))

    def _member(self, struct: Struct, field: Field, is_passed_on: bool) -> MemberCheck:
        extreme, held = "", innermost(field.type)
        if field.bits:
            conditions = [f"GFI_IS_BITS(object->{field.name})"]
            if span := bit_range(field, self._enums):
                extreme = _bare(integer_literal(span[0] or span[-1]))
        else:
            conditions = list(self._conditions(struct.type.c_name, field.name, field.type))
        is_record = isinstance(held, StructType) and not held.is_class and not self._is_copied(held)
        is_shared = isinstance(held, Pointer) and held.kind == "shared"
        in_place = self._is_read(struct, field) and (is_record or is_shared) and not field.bits
        return MemberCheck(
            field,
            tuple(conditions),
            may_be_bit_field=bool(integer_of(field.type)) and not field.bits,
            extreme=extreme,
            aligned_as=held.declare("").strip() if in_place or is_passed_on else "",
        )

    def _tried(self, field: Field, default: str) -> str:
        """GCC sees that two members overlap only if an aggregate has its braces."""
        held = unwrapped(field.type)
        if integer_of(held):
            return _bare(default)
        if isinstance(held, StructType) and not held.is_class:
            builtin, table = held.stands_for, self._scope.document.type[held.spelling]
            has_parts = builtin and len(builtin.parts) > 1 and builtin.spelling != "color"
            return "{0}" if has_parts or table.fields or table.base else "0"
        is_float = isinstance(held, Builtin) and held.kind == "float"
        return "0" if is_float or is_pointer(held) else "{0}"

    def check(self, struct: Struct, steps: tuple[Step, ...]) -> TypeCheck:
        innermost_steps = list(_without_loops(steps))
        with_default = {_member_of(step) for step in innermost_steps}
        called = {_member_of(step) for step in innermost_steps if isinstance(step, CallDefaults)}
        stored = {step.place: step.value for step in steps if isinstance(step, Store)}
        written = tuple(
            (field.name, self._tried(field, stored.get(field.name, "0")))
            for field in struct.members
            if field.name in with_default or self._is_read(struct, field)
        )
        builtin, path = struct.type.stands_for, ("type", struct.type.spelling)
        return TypeCheck(
            struct,
            self._scope.own_name(f"check_{struct.type.stem.snake}", path),
            tuple(self._member(struct, each, each.name in called) for each in struct.members),
            written if len(written) > 1 or stored else (),
            _stand_in(builtin) if builtin else None,
        )


def _without_loops(steps: tuple[Step, ...]) -> Iterator[Write]:
    for step in steps:
        yield from _without_loops(step.body) if isinstance(step, Loop) else (step,)


def _member_of(step: Write) -> str:
    return step.place.replace("[", ".").partition(".")[0]


def _read_types(scope: Scope, structs: dict[str, Struct]) -> set[str]:
    """The types whose fields a generated reader fills in."""
    content = scope.document.content
    custom = {name for name, table in content.items() if table.custom}
    held = held_types(
        (scope.declared[name] for name in content if name in scope.declared),
        structs,
        through_pointers=True,
        follows=lambda field: field.stored and field.path[1] not in custom,
    )
    return held - custom


def build_checks(
    scope: Scope, enums: dict[str, Enum], structs: dict[str, Struct], made: tuple[Defaults, ...]
) -> tuple[TypeCheck, ...]:
    checker = _Checker(scope, enums, _read_types(scope, structs))
    return tuple(
        checker.check(each.struct, each.steps)
        for each in made
        if each.struct.include and (each.struct.members or each.struct.type.stands_for)
    )

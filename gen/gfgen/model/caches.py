"""Caches: their C names, and how an object goes back to its prefab."""

from dataclasses import dataclass
from typing import ClassVar

from gfgen.model.field_types import (
    FieldType,
    FixedArray,
    FixedString,
    Optional,
    StructType,
    integer_of,
    unwrapped,
)
from gfgen.model.holdings import holds_own, own_holders
from gfgen.model.naming import CNames
from gfgen.model.scope import Scope
from gfgen.model.structs import Struct
from gfgen.model.types import Types
from gfgen.schema.tables import CacheTable

MAX_RESET_FIELDS = 4096

_CALLS = """
    init destroy add contains find get get_by_id put remove end_scene update handle resolve stats
    list type
"""
_NAMES = {
    "cache": "{T}Cache",
    "desc": "{T}CacheDesc",
    "id": "{T}CacheId",
    "each": "{U}_EACH",
    "get_from": "{t}_cache_get_from_",
    "cursor": "{t}_cache_cursor_",
    "cursor_after": "{t}_cache_cursor_after_",
    **{call: f"{{t}}_cache_{call}" for call in _CALLS.split()},
}
_OFFERED = {
    "each_after": "{U}_EACH_AFTER",
    "list_live": "{t}_cache_list_live",
    "trim": "{t}_cache_trim",
}


# The steps of a reset, which `templates/caches/reset.j2` prints. A place is the way from the
# object, or its prefab, to a value inside it, such as `items[i].count`. "" is the whole object.


@dataclass(frozen=True)
class Copy:
    kind: ClassVar[str] = "copy"
    place: str
    by_bytes: bool = False  # C cannot assign it.


@dataclass(frozen=True)
class CopyAround:
    """Copies a struct of the game's, which may have unlisted fields, but for the `kept` places."""

    kind: ClassVar[str] = "copy_around"
    place: str
    kept: tuple[str, ...]
    kept_integers: tuple[str, ...]  # Any may be a bit-field, which has no address.


@dataclass(frozen=True)
class ForItems:
    kind: ClassVar[str] = "loop"
    index: str
    length: int
    body: tuple["ResetStep", ...]


ResetStep = Copy | CopyAround | ForItems


@dataclass(frozen=True)
class Cache:
    struct: Struct
    names: CNames
    handle: str
    max_idle: int
    hooks: tuple[str, ...]
    has_births: bool  # Whether a restore must tell an object from an earlier one in its slot.
    reset: tuple[ResetStep, ...]  # They copy the prefab into the object, but for `keep` fields.


class _Resetter:
    def __init__(self, structs: dict[str, Struct]) -> None:
        self._structs, self._own = structs, own_holders(structs)
        self.copies: dict[str, int] = {}  # For each type that holds a `keep` field.
        for name, struct in structs.items():
            if any(field.keep or self._keeps(field.type) for field in struct.members):
                self.copies[name] = sum(self._keeps(each.type) or 1 for each in struct.members)

    def _keeps(self, field_type: FieldType) -> int:
        """If it holds a `keep` field, how many fields its reset goes through; otherwise 0."""
        match unwrapped(field_type):
            case StructType(is_class=False, spelling=name):
                return self.copies.get(name, 0)
            case FixedArray(element=inner) | Optional(value=inner):
                return self._keeps(inner)
        return 0

    def whole(self, struct: Struct) -> list[ResetStep]:
        name = struct.type.spelling
        return self._struct("", struct, 1) if name in self.copies else [Copy("", name in self._own)]

    def _value(self, place: str, field_type: FieldType, depth: int) -> list[ResetStep]:
        """`depth` is 1, plus the number of loops around the value."""
        if self._keeps(field_type):
            match unwrapped(field_type):
                case StructType(spelling=name):
                    return self._struct(place, self._structs[name], depth)
                case Optional(value=inner):
                    flag = Copy(f"{place}.has_value")
                    return [flag, *self._value(f"{place}.value", inner, depth)]
                case FixedArray(element=inner, length=length):
                    index = "i" if depth == 1 else f"i{depth}"
                    body = self._value(f"{place}[{index}]", inner, depth + 1)
                    return [ForItems(index, length, tuple(body))] if body else []
        is_array = isinstance(unwrapped(field_type), FixedArray | FixedString)
        return [Copy(place, is_array or holds_own(field_type, self._own))]

    def _struct(self, place: str, struct: Struct, depth: int) -> list[ResetStep]:
        fields = {f"{place}.{each.name}" if place else each.name: each for each in struct.members}
        steps: list[ResetStep] = []
        if struct.include:
            fields = {
                at: each for at, each in fields.items() if each.keep or self._keeps(each.type)
            }
            integers = [at for at, each in fields.items() if each.bits or integer_of(each.type)]
            others = [at for at in fields if at not in integers]
            steps.append(CopyAround(place, tuple(others), tuple(integers)))
        for at, field in fields.items():
            steps += [] if field.keep else self._value(at, field.type, depth)
        return steps


def _build_cache(scope: Scope, struct: Struct, table: CacheTable, resetter: _Resetter) -> Cache:
    hooks = tuple(hook for hook in ("create", "get", "put", "destroy") if hook in table.hooks)
    patterns = _NAMES | {f"on_{hook}": f"{{t}}_on_{hook}" for hook in hooks}
    patterns |= {f"call_{hook}": f"{{t}}_cache_call_{hook}" for hook in hooks if hook != "get"}
    path, stem = ("cache", struct.type.spelling), struct.type.stem
    names = scope.namer.claim_all(path, stem, **patterns)
    scope.namer.offer_all(names, path, stem, **_OFFERED)
    owns_something = struct.type.spelling in resetter.copies or {"create", "destroy"} & set(hooks)
    return Cache(
        struct=struct,
        names=names,
        handle=stem.handle,
        max_idle=table.max_idle,
        hooks=hooks,
        has_births=bool(scope.document.state and owns_something),
        reset=tuple(resetter.whole(struct)),
    )


def build_caches(scope: Scope, types: Types) -> tuple[Cache, ...]:
    caches, resetter = [], _Resetter(types.structs if types.is_sound else {})
    for name, table in scope.document.cache.items():
        if name in scope.document.pool:
            pool = scope.diagnostics.cite(("pool", name))
            scope.error(("cache", name), f"{name} has a pool at {pool}, so it cannot have a cache")
        elif resetter.copies.get(name, 0) > MAX_RESET_FIELDS:
            message = f"{name} has 'keep' fields among more than {MAX_RESET_FIELDS} nested ones"
            scope.error(("cache", name), message)
        elif scope.struct(name, ("cache", name), f"cache.{name}"):
            caches.append(_build_cache(scope, types.structs[name], table, resetter))
    return tuple(caches)

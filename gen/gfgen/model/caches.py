"""Caches: their C names, and how an object goes back to its prefab."""

from dataclasses import dataclass

from gfgen.model.c_text import c_block, loop_index
from gfgen.model.field_types import FieldType, FixedArray, Optional, StructType, unwrapped
from gfgen.model.naming import CNames
from gfgen.model.pools import is_array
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
    "slot": "{T}CacheSlot_",
    "each": "{U}_EACH",
    "get_from": "{t}_cache_get_from_",
    "cursor": "{t}_cache_cursor_",
    **{call: f"{{t}}_cache_{call}" for call in _CALLS.split()},
}


@dataclass(frozen=True)
class Cache:
    struct: Struct
    names: CNames
    handle: str
    max_idle: int
    hooks: tuple[str, ...]
    reset: tuple[str, ...]  # Statements that copy `prefab` into the object, but for `keep` fields.


class _Resetter:
    def __init__(self, structs: dict[str, Struct]) -> None:
        self._structs = structs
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

    def whole(self, struct: Struct) -> list[str]:
        if struct.type.spelling not in self.copies:
            return [f"*{struct.variable} = *prefab;"]
        return self._struct(f"{struct.variable}->", "prefab->", struct, 1)

    def _copy(self, to: str, source: str, field_type: FieldType, depth: int) -> list[str]:
        if self._keeps(field_type):
            match unwrapped(field_type):
                case StructType(spelling=name):
                    return self._struct(f"{to}.", f"{source}.", self._structs[name], depth + 1)
                case Optional(value=inner):
                    flag = f"{to}.has_value = {source}.has_value;"
                    return [flag, *self._copy(f"{to}.value", f"{source}.value", inner, depth)]
                case FixedArray(element=inner, length=length):
                    index, loop = loop_index(depth, length)
                    return c_block(
                        loop, self._copy(f"{to}[{index}]", f"{source}[{index}]", inner, depth + 1)
                    )
        if is_array(field_type):
            return [f"memcpy({to}, {source}, sizeof {to});"]
        return [f"{to} = {source};"]

    def _struct(self, to: str, source: str, struct: Struct, depth: int) -> list[str]:
        """`to` and `source` end in `.` or `->`."""
        fields = struct.members
        if struct.include:
            fields = tuple(field for field in fields if field.keep or self._keeps(field.type))
        copies = [
            statement
            for field in fields
            if not field.keep
            for statement in self._copy(to + field.name, source + field.name, field.type, depth)
        ]
        if not struct.include:
            return copies
        # The game's own struct may have unlisted fields, so all of it is copied.
        whole_to, whole_source = (
            f"*{each[:-2]}" if each.endswith("->") else each[:-1] for each in (to, source)
        )
        kept = [(f"kept{i}_", to + field.name) for i, field in enumerate(fields)]
        swap = [
            *(f"unsigned char {name}[sizeof {place}];" for name, place in kept),
            *(f"memcpy({name}, &{place}, sizeof {name});" for name, place in kept),
            f"{whole_to} = {whole_source};",
            *(f"memcpy(&{place}, {name}, sizeof {name});" for name, place in kept),
        ]
        return [*(c_block("", swap) if copies or depth > 1 else swap), *copies]


def _build_cache(scope: Scope, struct: Struct, table: CacheTable, resetter: _Resetter) -> Cache:
    hooks = tuple(hook for hook in ("create", "get", "put", "destroy") if hook in table.hooks)
    patterns = _NAMES | {f"on_{hook}": f"{{t}}_on_{hook}" for hook in hooks}
    patterns |= {f"call_{hook}": f"{{t}}_cache_call_{hook}" for hook in hooks if hook != "get"}
    names = scope.namer.claim_all(("cache", struct.type.spelling), struct.type.stem, **patterns)
    handle = f"{struct.type.stem.pascal}Handle"
    return Cache(struct, names, handle, table.max_idle, hooks, tuple(resetter.whole(struct)))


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

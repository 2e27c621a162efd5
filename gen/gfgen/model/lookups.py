"""The lookup function of each map whose keys can be compared."""

from dataclasses import dataclass

from gfgen.model.builtins import CSTRING, STRING
from gfgen.model.field_types import Builtin, EnumType, FixedString, Map, unwrapped
from gfgen.model.scope import Scope


@dataclass(frozen=True)
class Lookup:
    function: str
    map: Map
    key_parameter: str
    key_is_text: bool  # The comparison then uses `size`, the key's length.
    comparison: str  # Of `key` with `entry->key`.


def _comparison(map_type: Map) -> tuple[str, bool, str] | None:
    match unwrapped(map_type.key):
        case key if key is STRING:
            same_bytes = "memcmp(entry->key.data, key, size) == 0"
            return (
                "const char *key",
                True,
                f"entry->key.data && entry->key.size == size && {same_bytes}",
            )
        case key if key is CSTRING:
            return "const char *key", False, "entry->key && strcmp(entry->key, key) == 0"
        case FixedString():
            return "const char *key", False, "strcmp(entry->key, key) == 0"
        case Builtin(kind="compound", parts=parts) as key:
            equal = (f"entry->key.{path} == key.{path}" for path, _ in parts)
            return key.declare("key"), False, " && ".join(equal)
        case Builtin(kind="class" | "view"):
            return None
        case Builtin() | EnumType() as key:
            return key.declare("key"), False, "entry->key == key"
    return None


def build_lookups(scope: Scope) -> tuple[Lookup, ...]:
    return tuple(
        Lookup(scope.namer.claim(f"{collection.stem.snake}_find", path), collection, *comparison)
        for collection, path in scope.collections.values()
        if isinstance(collection, Map) and (comparison := _comparison(collection))
    )

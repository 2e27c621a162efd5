"""What NAME.hpp wraps: the types that have an init call, and those that have an EACH macro."""

import re
from dataclasses import dataclass

from gfgen.model.build import Model
from gfgen.model.naming import CNames
from gfgen.model.structs import Struct


@dataclass(frozen=True)
class Life:
    owner: str
    config: str
    names: CNames  # With `init` and `destroy`.


@dataclass(frozen=True)
class Loop:
    owner: str
    object: str
    scan: str
    names: CNames  # With `cursor` and `cursor_after`.


def lives(model: Model) -> list[Life]:
    found = []
    if pools := model.pools:
        found += [Life(pool.names.pool, "GfPoolConfig", pool.names) for pool in pools.each]
        found.append(Life(pools.names.type, "GfPoolConfig", pools.names))
    found += [Life(cache.names.cache, "GfCacheConfig", cache.names) for cache in model.caches]
    found += [Life(kind.names.tasks, "GfTasksConfig", kind.names) for kind in model.tasks]
    found += [Life(state.names.type, "GfStateConfig", state.names) for state in model.state]
    return found


def _global_name(struct: Struct) -> str:
    """Within gfgen's namespace, a plain name such as Object or Range would mean gfgen's own."""
    return re.sub(r"^(struct |union )?", r"\1::", struct.type.c_name)


def loops(model: Model) -> list[Loop]:
    pools = [pool for pool in model.pools.each if not pool.is_soa] if model.pools else []
    return [
        Loop(pool.names.pool, _global_name(pool.struct), pool.engine.scan, pool.names)
        for pool in pools
    ] + [
        Loop(cache.names.cache, _global_name(cache.struct), "gfi_stable_scan", cache.names)
        for cache in model.caches
    ]

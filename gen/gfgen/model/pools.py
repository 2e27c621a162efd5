"""Pools: which runtime engine serves each, and its C names."""

from dataclasses import dataclass

from gfgen.model.field_types import integer_of
from gfgen.model.holdings import needs_byte_copy, own_holders
from gfgen.model.naming import CNames, snake_case
from gfgen.model.project import PATH, Project
from gfgen.model.records import declare_member
from gfgen.model.reserved import COMMON_MACROS, why_not_member
from gfgen.model.scope import Scope
from gfgen.model.structs import Struct
from gfgen.model.types import Types
from gfgen.schema.tables import PoolTable

DEFAULT_CAPACITY = 256

_EVERY_LAYOUT = {
    "pool": "{T}Pool",
    "type": "{t}_pool_type",
    "init": "{t}_pool_init",
    "destroy": "{t}_pool_destroy",
    "reserve": "{t}_pool_reserve",
    "trim": "{t}_pool_trim",
    "clear": "{t}_pool_clear",
    "stats": "{t}_pool_stats",
    "acquire": "{t}_acquire",
    "acquire_many": "{t}_acquire_many",
    "release_handle": "{t}_release_handle",
}
_WITH_POINTERS = {
    "release": "{t}_release",
    "handle": "{t}_handle",
    "resolve": "{t}_resolve",
    "each": "{U}_EACH",
    "release_all": "{t}_pool_release_all",
    "cursor": "{t}_pool_cursor_",
    "cursor_after": "{t}_pool_cursor_after_",
}
_OFFERED_WITH_POINTERS = {"each_after": "{U}_EACH_AFTER", "list": "{t}_pool_list"}
_WITH_DEFERRAL = {
    "release_later": "{t}_release_later",
    "flush": "{t}_pool_flush",
    "drain": "{t}_pool_drain_",
}
_WITH_COLUMNS = {
    "columns_type": "{T}Columns",
    "column_sizes": "{t}_column_sizes",
    "columns": "{t}_columns",
    "acquire_copy": "{t}_acquire_copy",
    "fill_row": "{t}_fill_row",
    "index": "{t}_index",
    "handle_at": "{t}_handle_at",
    "release_at": "{t}_release_at",
}
_AMONG_ALIASES = {
    "number_for": "{U}_POOL_NUMBER_",
    "release_for": "{t}_pools_release_",
    "release_any": "{t}_pools_release_any_",
}
_WITH_FRONTS = {
    "local": "{T}Local",
    "local_init": "{t}_local_init",
    "local_acquire": "{t}_local_acquire",
    "local_release": "{t}_local_release",
    "local_flush": "{t}_local_flush",
}


@dataclass(frozen=True)
class Engine:
    """The runtime code behind a layout."""

    header: str
    core: str  # Its struct.
    slots: str  # Starts the names of the functions that hand slots out and take them back.
    store: str  # Starts the names of the others.
    slab: str = ""  # The way from the core to what a cursor walks.
    scan: str = "gfi_stable_scan"


_ENGINES = {
    "stable": Engine("gf_stable.h", "GfiSlab", "gfi_stable", "gfi_slab"),
    "compact": Engine(
        "gf_compact.h", "GfiSlab", "gfi_compact", "gfi_slab", scan="gfi_compact_scan"
    ),
    "threads": Engine(
        "gf_shared.h", "GfiShared", "gfi_shared", "gfi_shared", ".slab", "gfi_shared_scan"
    ),
    "soa": Engine("gf_soa.h", "GfiSoa", "gfi_soa", "gfi_soa"),
}


@dataclass(frozen=True)
class Column:
    name: str
    doc: tuple[str, ...]
    member: str
    pointer_type: str
    element_type: str
    by_bytes: bool  # C cannot assign it.
    needs_cast: bool  # In the game's struct, it may be an enum or a bit-field.


@dataclass(frozen=True)
class Pool:
    struct: Struct
    names: CNames
    handle: str
    member: str  # In the struct of all pools.
    engine: Engine
    is_soa: bool
    threads: bool
    deferred: bool
    may_freeze: bool  # As the member of a state does in a restore.
    stride: str
    capacity: int
    limit: str
    hooks: tuple[str, ...]
    columns: tuple[Column, ...]

    @property
    def can_be_busy(self) -> bool:
        return self.threads or bool(self.hooks)

    @property
    def withholds_slots(self) -> bool:
        """Whether the pool can grow while a released slot waits, which hides a later peak."""
        return not self.threads and (self.deferred or "release" in self.hooks)


@dataclass(frozen=True)
class Pools:
    each: tuple[Pool, ...]
    names: CNames
    headers: tuple[str, ...]

    @property
    def have_release_hooks(self) -> bool:
        return any("release" in pool.hooks for pool in self.each)

    @property
    def deferred(self) -> tuple[Pool, ...]:
        return tuple(pool for pool in self.each if pool.deferred)


def _columns(scope: Scope, struct: Struct, holders: set[str]) -> tuple[Column, ...]:
    names = {field.name for field in struct.members}
    for field in struct.members:
        if field.name == "count":
            scope.error(
                field.path,
                f"{struct.type.spelling} has an soa pool, whose columns take the name 'count'",
            )
    if struct.include and not (struct.members or scope.document.type[struct.type.spelling].fields):
        scope.error(
            ("pool", struct.type.spelling, "layout"),
            f"soa makes a column for each listed field, and {struct.type.spelling} lists none",
        )
    return tuple(
        Column(
            name=field.name,
            doc=field.doc,
            member=declare_member(field.type, f"*{field.name}", names),
            pointer_type=field.type.declare("*"),
            element_type=field.type.declare("").strip(),
            by_bytes=needs_byte_copy(struct, field, holders),
            needs_cast=bool(struct.include and integer_of(field.type)),
        )
        for field in struct.members
    )


def _check(scope: Scope, name: str, table: PoolTable) -> None:
    path = ("pool", name)
    if table.capacity and table.limit and table.capacity > table.limit:
        message = (
            f"the capacity of pool {name}, {table.capacity}, is over its limit of {table.limit}"
        )
        scope.error((*path, "capacity"), message)
    if table.threads and table.layout != "stable":
        scope.error((*path, "threads"), f"threads need the stable layout, not {table.layout}")
    if table.hooks and table.layout == "soa":
        scope.error((*path, "hooks"), "an soa pool has no objects to pass to hooks")
    if table.deferred and table.layout == "soa":
        message = "deferred needs the stable or the compact layout, since soa rows move"
        scope.error((*path, "deferred"), message)
    elif table.deferred and table.threads:
        scope.error((*path, "deferred"), "a pool with threads cannot defer releases")


def _build_pool(
    scope: Scope, struct: Struct, table: PoolTable, member: str, holders: set[str]
) -> Pool:
    name, c_name, is_soa = struct.type.spelling, struct.type.c_name, table.layout == "soa"
    _check(scope, name, table)
    patterns = _EVERY_LAYOUT | (_WITH_COLUMNS if is_soa else _WITH_POINTERS)
    patterns |= _WITH_FRONTS if table.threads else {}
    patterns |= _WITH_DEFERRAL if table.deferred else {}
    patterns |= {f"on_{hook}": f"{{t}}_on_{hook}" for hook in table.hooks}
    engine = _ENGINES["threads" if table.threads else table.layout]
    names = scope.namer.claim_all(("pool", name), struct.type.stem, **patterns)
    if not is_soa:
        scope.namer.offer_all(names, ("pool", name), struct.type.stem, **_OFFERED_WITH_POINTERS)
    return Pool(
        struct=struct,
        names=names,
        handle=struct.type.stem.handle,
        member=member,
        engine=engine,
        is_soa=is_soa,
        threads=table.threads,
        deferred=table.deferred,
        may_freeze=bool(scope.document.state),
        stride=f"sizeof({c_name})",
        capacity=table.capacity or min(DEFAULT_CAPACITY, table.limit or DEFAULT_CAPACITY),
        limit=str(table.limit or "GFI_MAX_OBJECTS"),
        hooks=tuple(hook for hook in ("acquire", "release") if hook in table.hooks),
        columns=_columns(scope, struct, holders) if is_soa else (),
    )


def build_pools(scope: Scope, project: Project, types: Types) -> Pools | None:
    pools, holders = [], own_holders(types.structs)
    words = {snake_case(name) for name in scope.document.pool}
    for name, table in scope.document.pool.items():
        if scope.struct(name, ("pool", name), f"pool.{name}"):
            member = snake_case(name)
            if why_not_member(member) or member in COMMON_MACROS:
                member += "_pool"
                while member in words:
                    member += "_pool"
            pools.append(_build_pool(scope, types.structs[name], table, member, holders))
    if not pools:
        return None
    calls = ("init", "destroy", "clear", "stats", "acquire", "release")
    have_deferral = any(pool.deferred for pool in pools)
    may_alias = sum(bool(pool.struct.include) for pool in pools) > 1
    names = scope.namer.claim_all(
        PATH,
        project.stem,
        type="{T}Pools",
        count="{U}_POOL_COUNT",
        pool_for="{U}_POOL_FOR_",
        acquire_for="{t}_pools_acquire_",
        **{call: f"{{t}}_pools_{call}" for call in calls},
        **({"flush": "{t}_pools_flush", "drain": "{t}_pools_drain_"} if have_deferral else {}),
        **(_AMONG_ALIASES if may_alias else {}),
    )
    headers = {pool.engine.header for pool in pools}
    headers |= {"gf_cursor.h"} if "gf_stable.h" in headers else set()
    headers |= {"gf_deferred.h"} if have_deferral else set()
    return Pools(tuple(pools), names, tuple(sorted(headers)))

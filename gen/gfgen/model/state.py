"""States: their members, their C names, and the tables that all of them share."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from gfgen.errors import did_you_mean, quote
from gfgen.model.c_text import comment_lines
from gfgen.model.caches import Cache, Copy
from gfgen.model.content import Content
from gfgen.model.naming import CNames, snake_case
from gfgen.model.pools import Pool
from gfgen.model.project import Project
from gfgen.model.records import Member as Declaration
from gfgen.model.records import declare_member
from gfgen.model.renames import earlier_names
from gfgen.model.reserved import can_name_variable
from gfgen.model.scope import Scope
from gfgen.model.state_hash import Hashes
from gfgen.model.state_shapes import MAX_COLUMNS, Shape, Shapes, reached
from gfgen.model.steps import Step
from gfgen.model.structs import Struct
from gfgen.model.tasks import TaskPool
from gfgen.model.types import STATE_MEMBER, Types
from gfgen.schema.positions import KeyPath
from gfgen.schema.tables import MemberTable, StateTable

Holder = Pool | Cache | TaskPool
Kind = Literal["pool", "soa", "cache", "tasks"]

_CALLS = """
    init destroy clear flush snapshot restore snapshot_destroy checksum save load peek save_file
    load_file peek_file
"""
_INTERNAL = "state_type members enums flush_all end_objects call_check call_load"
_NAMES = {
    "type": "{T}",
    "snapshot_type": "{T}Snapshot",
    **{call: f"{{t}}_{call}" for call in _CALLS.split()},
    **{role: f"{{t}}_{role}_" for role in _INTERNAL.split()},
}
_LOCALS = "config snapshot save error data size path context host object any fields loaded"
_TABLES = {"pool": "pool", "cache": "cache", "tasks": "task"}
_NOT_FOR_MEMBERS = ("default", "c_default", "keep", "stored", "folder")


@dataclass(frozen=True)
class Store:
    """What all members of one type share."""

    kind: Kind
    holder: Holder
    c_type: str
    stem: str  # Starts the names of its tables and functions.
    shape: Shape | None  # None unless some member of this type is saved.
    agent_shape: Shape | None
    has_details: bool


@dataclass(frozen=True)
class Member:
    name: str
    store: Store
    saved: bool
    was: str
    seed: str
    capacity: int | None

    @property
    def defers(self) -> bool:
        return isinstance(self.store.holder, Pool) and self.store.holder.deferred

    @property
    def ends_one_by_one(self) -> bool:
        """Whether a clear must visit its objects."""
        holder = self.store.holder
        return not isinstance(holder, Pool) or "release" in holder.hooks


@dataclass(frozen=True)
class Tables:
    """What the states of a schema share."""

    shapes: tuple[Shape, ...]  # Each after its parts.
    hashes: Hashes
    stores: tuple[Store, ...]
    with_defaults: frozenset[str]  # The structs that have a function for them.

    @property
    def has_assets(self) -> bool:
        return any(shape.kind == "ASSET" for shape in self.shapes)

    @property
    def headers(self) -> list[str]:
        headers = {"gf_load.h", "gf_save.h", "gf_save_file.h", "gf_snapshot.h"}
        headers |= {f"gf_{store.kind}_member.h" for store in self.stores}
        return sorted(headers | ({"gf_state_assets.h"} if self.has_assets else set()))


@dataclass(frozen=True)
class State:
    names: CNames
    variable: str
    doc: tuple[str, ...]
    declarations: tuple[Declaration, ...]
    version: int
    hooks: tuple[str, ...]
    members: tuple[Member, ...]
    shape: Shape
    defaults: tuple[Step, ...]
    enums: tuple[Shape, ...]
    has_assets: bool
    tables: Tables


def _holder_key(holder: Holder) -> tuple[str, str]:
    if isinstance(holder, TaskPool):
        return "tasks", holder.payload.type.spelling if holder.payload else ""
    return "pool" if isinstance(holder, Pool) else "cache", holder.struct.type.spelling


def _member_tables(table: StateTable) -> Iterator[tuple[str, MemberTable, tuple[str, str]]]:
    for name, field in table.fields.items():
        if spelt := STATE_MEMBER.fullmatch(field.type):
            yield name, field, (spelt[1], spelt[2])


def _why_not_member(scope: Scope, kind: str, name: str) -> str | None:
    document = scope.document
    known = getattr(document, _TABLES[kind])
    if name not in known:
        others = [other for other, table in _TABLES.items() if name in getattr(document, table)]
        advice = f"; did you mean {quote(f'{others[0]}<{name}>')}?" if others else ""
        return f"needs a [{_TABLES[kind]}.{name}]{advice or did_you_mean(name, known)}"
    if kind == "pool" and known[name].threads:
        return "has threads = true, so its order depends on timing; keep it outside the state"
    if kind == "tasks" and known[name].agent:
        return "has a stock agent, whose work cannot be undone or saved; keep it outside the state"
    for hook in ("init", "shutdown"):
        if kind == "tasks" and hook in known[name].hooks:
            return (
                f"has agents with the '{hook}' hook, which a restore or a load would not run; "
                "drop the hook, or keep it outside the state"
            )
    return None


def _check_keys(scope: Scope, path: KeyPath, table: MemberTable) -> None:
    spelt, shown = STATE_MEMBER.fullmatch(table.type), f"{path[1]}.{path[-1]}"
    for key in _NOT_FOR_MEMBERS if spelt else ("keep", "stored", "folder"):
        if key in table.model_fields_set:
            scope.error((*path, key), f"{shown} is {table.type} in a state, so it takes no '{key}'")
    if path[-1] == "core_":
        scope.error(path, f"the field name 'core_' in {path[1]} is taken by the state itself")
    pool = scope.document.pool.get(spelt[2]) if spelt else None
    if table.capacity and not (spelt and spelt[1] == "pool"):
        scope.error(
            (*path, "capacity"), f"'capacity' is for a pool<T>, and {shown} is {table.type}"
        )
    elif table.capacity and pool and pool.limit and table.capacity > pool.limit:
        message = f"the capacity of {shown}, {table.capacity}, is over its limit of {pool.limit}"
        scope.error((*path, "capacity"), message)


def _check_kept(scope: Scope, shape: Shape) -> None:
    for struct in filter(None, (each.struct for each in reached([shape]))):
        for field in struct.members:
            if field.keep and field.saved:
                scope.error(
                    field.path,
                    f"{struct.type.spelling}.{field.name} is kept by the {shape.name} cache of a "
                    "state, and a load leaves it to the create hook; write saved = false",
                )


def _build_store(scope: Scope, stem: str, holder: Holder, shapes: Shapes | None) -> Store:
    """`shapes` is None if no member of this type is saved."""

    def shape_of(struct: Struct | None) -> Shape | None:
        return shapes.of_object(struct) if shapes and struct else None

    if isinstance(holder, TaskPool):
        c_type = holder.names.tasks
        stem = f"{stem}_{snake_case(c_type)}"
        return Store(
            "tasks", holder, c_type, stem, shape_of(holder.payload), shape_of(holder.state), True
        )
    shape = shape_of(holder.struct)
    c_type = holder.names.pool if isinstance(holder, Pool) else holder.names.cache
    stem = f"{stem}_{snake_case(c_type)}"
    if isinstance(holder, Pool):
        has_offsets = bool(shape and holder.columns)
        kind: Kind = "soa" if holder.is_soa else "pool"
        return Store(kind, holder, c_type, stem, shape, None, has_offsets)
    if shape:
        _check_kept(scope, shape)
    return Store("cache", holder, c_type, stem, shape, None, holder.reset != (Copy(""),))


def _build_stores(
    scope: Scope, stem: str, holders: Iterable[Holder], shapes: Shapes
) -> dict[tuple[str, str], Store]:
    by_key = {_holder_key(holder): holder for holder in holders}
    saved: dict[tuple[str, str], bool] = {}
    for state, table in scope.document.state.items():
        for name, field, key in _member_tables(table):
            if scope.was_dropped(_TABLES[key[0]], key[1]):
                continue
            if problem := _why_not_member(scope, *key):
                message = f"{state}.{name} is {field.type}, which {problem}"
                scope.error(("state", state, "fields", name), message)
            elif key in by_key:
                saved[key] = saved.get(key, False) or field.saved
    return {
        key: _build_store(scope, stem, by_key[key], shapes if is_saved else None)
        for key, is_saved in saved.items()
    }


def _declarations(
    table: StateTable, types: Types, name: str, members: tuple[Member, ...]
) -> tuple[Declaration, ...]:
    names = set(table.fields)
    declared = {
        field.name: declare_member(field.type, field.name, names)
        for field in types.plain_fields[name].fields
    }
    for member in members:
        c_type = member.store.c_type
        declared[member.name] = f"{'GFI_GLOBAL ' * (c_type in names)}{c_type} {member.name}"
    return tuple(
        Declaration(declared[field], comment_lines(table.fields[field].doc))
        for field in table.fields
        if field in declared
    )


def _variable(name: str, types: Types) -> str:
    variable = snake_case(name).split("_")[-1]
    taken = {*_LOCALS.split(), *(each.type.c_name for each in types.structs.values())}
    return variable if can_name_variable(variable) and variable not in taken else "state"


def _build_state(
    scope: Scope,
    types: Types,
    shape: Shape,
    stores: dict[tuple[str, str], Store],
    tables: Tables,
) -> State:
    name = shape.name
    path, table = ("state", name), scope.document.state[name]
    hooks = tuple(hook for hook in ("check", "load") if hook in table.hooks)
    patterns = _NAMES | {f"on_{hook}": f"{{t}}_on_{hook}" for hook in hooks}
    patterns |= {"refuse": "{t}_refuse"} if "check" in hooks else {}
    for field, field_table in table.fields.items():
        _check_keys(scope, (*path, "fields", field), field_table)
    members = tuple(
        Member(
            name=member,
            store=stores[key],
            saved=field.saved,
            was=" ".join(earlier_names(field.was)),
            seed=f"0x{zlib.crc32(member.encode()):08x}",
            capacity=field.capacity,
        )
        for member, field, key in _member_tables(table)
        if key in stores
    )
    stored = [member.store for member in members if member.saved]
    roots = [shape, *filter(None, (each for s in stored for each in (s.shape, s.agent_shape)))]
    if sum(root.columns for root in roots) > MAX_COLUMNS:
        scope.error(path, f"{name} saves more than {MAX_COLUMNS} fields, counting nested ones")
    within = reached(roots)
    return State(
        names=scope.namer.claim_all(path, scope.namer.stem(name), **patterns),
        variable=_variable(name, types),
        doc=comment_lines(table.doc),
        declarations=_declarations(table, types, name, members),
        version=table.version,
        hooks=hooks,
        members=members,
        shape=shape,
        defaults=types.plain_fields[name].defaults,
        enums=tuple(sorted((each for each in within if each.kind == "ENUM"), key=lambda e: e.name)),
        has_assets=any(each.kind == "ASSET" for each in within),
        tables=tables,
    )


def build_states(
    scope: Scope, project: Project, types: Types, holders: Iterable[Holder], content: Content | None
) -> tuple[State, ...]:
    if not scope.document.state or not types.is_sound:
        return ()
    shapes, hashes = Shapes(scope, project.stem.snake, types, content), Hashes()
    stores = _build_stores(scope, project.stem.snake, holders, shapes)
    roots = [
        shapes.of_state(
            name,
            scope.namer.stem(name).pascal,
            earlier_names(table.was),
            types.plain_fields[name].fields,
        )
        for name, table in scope.document.state.items()
        if scope.namer.check_spelling(name, ("state", name))
    ]
    objects = (shape for store in stores.values() for shape in (store.shape, store.agent_shape))
    for shape in (*roots, *filter(None, objects)):
        hashes.add(shape)
    with_defaults = frozenset(each.struct.type.spelling for each in types.defaults)
    tables = Tables(tuple(shapes.defined), hashes, tuple(stores.values()), with_defaults)
    return tuple(_build_state(scope, types, shape, stores, tables) for shape in roots)

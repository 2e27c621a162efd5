"""Task pools with the game's own agents."""

from dataclasses import dataclass

from gfgen.model.naming import CNames, Stem
from gfgen.model.scope import Scope
from gfgen.model.structs import Struct
from gfgen.model.types import Types
from gfgen.schema.tables import TaskTable

_CALLS = """
    init destroy add_agent add update set_paused paused resolve remove remove_tag remove_all list
    list_tag counts shutdown type end end_all run_working start_one
"""
_NAMES = {
    "task": "{T}Task",
    "agent": "{T}Agent",
    "tasks": "{T}Tasks",
    "status": "{t}_task_status",
    "on_start": "{t}_agent_start",
    "on_update": "{t}_agent_update",
    **{call: f"{{t}}_tasks_{call}" for call in _CALLS.split()},
}
_OPTIONAL_HOOKS = {
    "init": "{t}_agent_init",
    "reset": "{t}_agent_reset",
    "shutdown": "{t}_agent_shutdown",
    "finish": "{t}_task_on_finish",
}


@dataclass(frozen=True)
class TaskPool:
    stem: Stem
    payload: Struct
    state: Struct | None
    names: CNames
    handle: str
    agents: int
    max_agents: str
    grows: bool
    hooks: tuple[str, ...]  # The optional ones.


def _build_task_pool(scope: Scope, types: Types, payload: Struct, table: TaskTable) -> TaskPool:
    name, stem = payload.type.spelling, payload.type.stem
    path, state = ("task", name), None
    if table.state is not None and scope.struct(
        table.state, (*path, "state"), f"task.{name}.state"
    ):
        state = types.structs[table.state]
    agents = 1 if table.agents is None else table.agents
    if isinstance(table.max_agents, int) and table.max_agents < agents:
        message = (
            f"task.{name} starts with {agents} agents, so max_agents cannot be {table.max_agents}"
        )
        scope.error((*path, "max_agents"), message)
    hooks = tuple(hook for hook in _OPTIONAL_HOOKS if hook in table.hooks)
    patterns = _NAMES | {f"on_{hook}": _OPTIONAL_HOOKS[hook] for hook in hooks}
    return TaskPool(
        stem=stem,
        payload=payload,
        state=state,
        names=scope.namer.claim_all(path, stem, **patterns),
        handle=f"{stem.pascal}TaskHandle",
        agents=agents,
        max_agents="GFI_MAX_OBJECTS"
        if table.max_agents == "unlimited"
        else str(table.max_agents or 0),
        grows=table.max_agents is not None,
        hooks=hooks,
    )


def build_tasks(scope: Scope, types: Types) -> tuple[TaskPool, ...]:
    return tuple(
        _build_task_pool(scope, types, types.structs[name], table)
        for name, table in scope.document.task.items()
        if scope.struct(name, ("task", name), f"task.{name}")
    )

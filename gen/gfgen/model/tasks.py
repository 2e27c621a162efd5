"""Task pools with the game's own agents or with stock ones."""

from dataclasses import dataclass

from gfgen.model.agents import EVENTS, STOCK_AGENTS, StockAgent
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
    payload: Struct | None  # None with a stock agent.
    stock: StockAgent | None
    state: Struct | None
    names: CNames
    handle: str
    agents: int
    max_agents: str
    grows: bool
    delays: bool
    hooks: tuple[str, ...]  # The optional ones.
    events: dict[str, str]  # A stock agent's hooks, with when each is called.

    @property
    def needs_curl(self) -> bool:
        return self.stock is not None and not self.stock.loads


def _check_keys(scope: Scope, name: str, table: TaskTable) -> None:
    allowed = (*EVENTS, "finish") if table.agent else tuple(_OPTIONAL_HOOKS)
    owner = "a stock agent" if table.agent else "the game's own agent"
    for hook in table.hooks:
        if hook not in allowed:
            scope.error(
                ("task", name, "hooks"),
                f"task.{name} has {owner}, so no '{hook}' hook; use {', '.join(allowed)}",
            )
    if table.agent and table.state is not None:
        scope.error(("task", name, "state"), f"task.{name} has a stock agent, so it takes no state")
    if table.agent and table.delays:
        scope.error(
            ("task", name, "delays"),
            f"task.{name} has a stock agent, whose tasks cannot be delayed; "
            "add them from a delayed task of another kind",
        )
    if table.agent and name in scope.document.type:
        scope.error(
            ("task", name, "agent"),
            f"task.{name} has a stock agent, which brings its own payload, so it cannot use "
            f"type.{name}; rename one of them",
        )


def _build_task_pool(scope: Scope, types: Types, name: str, table: TaskTable) -> TaskPool:
    stock = STOCK_AGENTS[table.agent] if table.agent else None
    payload = None if stock else types.structs[name]
    stem = payload.type.stem if payload else scope.namer.stem(name)
    path, state = ("task", name), None
    _check_keys(scope, name, table)
    if table.state is not None and scope.struct(
        table.state, (*path, "state"), f"task.{name}.state"
    ):
        state = types.structs[table.state]
    agents = (stock.agents if stock else 1) if table.agents is None else table.agents
    if isinstance(table.max_agents, int) and table.max_agents < agents:
        message = (
            f"task.{name} starts with {agents} agents, so max_agents cannot be {table.max_agents}"
        )
        scope.error((*path, "max_agents"), message)
    hooks = tuple(hook for hook in _OPTIONAL_HOOKS if hook in table.hooks)
    patterns = _NAMES | {f"on_{hook}": _OPTIONAL_HOOKS[hook] for hook in hooks}
    events: dict[str, str] = {event: when for event, when in EVENTS.items() if event in table.hooks}
    if table.delays:
        patterns["add_delayed"] = "{t}_tasks_add_delayed"
    if stock:
        patterns |= stock.name_patterns | {f"{each}_event": f"{{t}}_on_{each}" for each in events}
    names = scope.namer.claim_all(path, stem, **patterns)
    if stock:
        scope.namer.offer_all(names, path, stem, **stock.offered_patterns)
    return TaskPool(
        stem=stem,
        payload=payload,
        stock=stock,
        state=state,
        names=names,
        handle=stem.task.handle,
        agents=agents,
        max_agents="GFI_MAX_OBJECTS"
        if table.max_agents == "unlimited"
        else str(table.max_agents or 0),
        grows=table.max_agents is not None,
        delays=table.delays,
        hooks=hooks,
        events=events,
    )


def _is_usable(scope: Scope, name: str, table: TaskTable) -> bool:
    if scope.was_dropped("task", name, "agent"):
        return False
    if table.agent:
        return scope.namer.check_spelling(name, ("task", name))
    return scope.struct(name, ("task", name), f"task.{name}") is not None


def build_tasks(scope: Scope, types: Types) -> tuple[TaskPool, ...]:
    return tuple(
        _build_task_pool(scope, types, name, table)
        for name, table in scope.document.task.items()
        if _is_usable(scope, name, table)
    )

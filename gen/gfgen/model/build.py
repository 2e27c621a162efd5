"""Builds the whole model from a schema file."""

from dataclasses import dataclass
from pathlib import Path

from gfgen.model.caches import Cache, build_caches
from gfgen.model.content import Content, build_content
from gfgen.model.pools import Pools, build_pools
from gfgen.model.project import CONCERNS, Project, build_project
from gfgen.model.reflection import Reflection, build_reflection
from gfgen.model.scope import Scope
from gfgen.model.state import Holder, State, build_states
from gfgen.model.tasks import TaskPool, build_tasks
from gfgen.model.types import Types, build_types
from gfgen.schema.source import read_schema


@dataclass(frozen=True)
class Model:
    """A member per concern, which is empty or None if the schema does not use it."""

    project: Project
    types: Types
    pools: Pools | None
    caches: tuple[Cache, ...]
    tasks: tuple[TaskPool, ...]
    content: Content | None
    reflection: Reflection | None
    state: tuple[State, ...]
    warnings: list[str]  # Finished lines for stderr.

    @property
    def concerns(self) -> list[str]:
        return [concern for concern in CONCERNS if getattr(self, concern, None)]


def load_model(path: Path) -> Model:
    """Raises InputError with all of the schema's errors."""
    schema = read_schema(path)
    project, namer = build_project(schema)
    scope = Scope(schema, namer, project.collection_stem)
    types = build_types(scope)
    pools = build_pools(scope, project, types)
    caches = build_caches(scope, types)
    tasks = build_tasks(scope, types)
    content = build_content(scope, project, types)
    holders: tuple[Holder, ...] = (*(pools.each if pools else ()), *caches, *tasks)
    model = Model(
        project=project,
        types=types,
        pools=pools,
        caches=caches,
        tasks=tasks,
        content=content,
        reflection=build_reflection(scope, types),
        state=build_states(scope, project, types, holders, content),
        warnings=schema.diagnostics.warnings,
    )
    namer.settle_offers()
    for name, table in schema.document.type.items():
        for field in table.fields:
            namer.check_member(field, ("type", name, "fields", field), name)
    for name, state in schema.document.state.items():
        for field in state.fields:
            namer.check_member(field, ("state", name, "fields", field), name)
    schema.diagnostics.raise_if_failed()
    return model

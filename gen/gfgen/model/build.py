"""Builds the whole model from a schema file."""

from dataclasses import dataclass
from pathlib import Path

from gfgen.model.caches import Cache, build_caches
from gfgen.model.content import Content, build_content
from gfgen.model.pools import Pools, build_pools
from gfgen.model.project import CONCERNS, Project, build_project
from gfgen.model.scope import Scope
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
    model = Model(
        project,
        types,
        build_pools(scope, project, types),
        build_caches(scope, types),
        build_tasks(scope, types),
        build_content(scope, project, types),
        schema.diagnostics.warnings,
    )
    namer.settle_offers()
    for name, table in schema.document.type.items():
        for field in table.fields:
            namer.check_member(field, ("type", name, "fields", field), name)
    schema.diagnostics.raise_if_failed()
    return model

"""The `[content]` entries."""

from gfgen.model.project import Project
from gfgen.model.scope import Scope
from gfgen.model.types import Types


class Content:
    """What templates/content.h.j2 and content.c.j2 print."""


def build_content(scope: Scope, project: Project, types: Types) -> Content | None:
    """None if the schema reads no content."""
    return None

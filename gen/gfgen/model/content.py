"""The `[content]` entries."""

from dataclasses import dataclass

from gfgen.model.project import Project
from gfgen.model.scope import Scope
from gfgen.model.types import Types
from gfgen.model.wire import WireModel
from gfgen.model.wire_build import build_wire


@dataclass(frozen=True)
class Content:
    """What templates/content.h.j2 and content.c.j2 print."""

    wire: WireModel


def build_content(scope: Scope, project: Project, types: Types) -> Content | None:
    """None if the schema reads no content."""
    if not scope.document.content or not types.is_sound:
        return None
    return Content(build_wire(scope, types))

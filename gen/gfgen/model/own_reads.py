"""Fits a reader's steps to a member of the game's own struct.

The member may be a bit-field, packed, or of another type that has the listed one's layout.
"""

from collections.abc import Iterable
from dataclasses import replace

from gfgen.model import content_steps as steps
from gfgen.model.builtins import BUILTINS
from gfgen.model.field_types import integer_of


def _fitted(step: steps.Step, stand_in: str | None) -> steps.Step:
    if isinstance(step, steps.UnlessNull | steps.FillArray):
        return replace(step, steps=tuple(into_own_member(step.steps, stand_in)))
    if isinstance(step, steps.ReadRecord) and stand_in:
        return steps.Aside(step.place, stand_in, (replace(step, place="value"),))
    if isinstance(step, steps.ReadBuiltin):
        builtin = BUILTINS[step.builtin]
        if builtin.parts:
            return steps.Aside(step.place, builtin.c_name, (replace(step, place="value"),))
        if integer_of(builtin) and builtin.kind != "bool" and not step.place.endswith("]"):
            return steps.ReadOwnInteger(step.place, step.field, step.builtin, builtin.c_name)
    return step


def into_own_member(reads: Iterable[steps.Step], stand_in: str | None) -> list[steps.Step]:
    """`stand_in` is the member's C type, if it has `is` and nothing keeps its address."""
    return [_fitted(step, stand_in) for step in reads]

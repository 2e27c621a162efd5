"""Carries out a plan so that no reader ever sees half a file."""

import os
import time
from contextlib import suppress
from pathlib import Path

from gfgen.emit.plan import Plan

_DRAFT_SUFFIX = ".gfgen-draft"
_ABANDONED_AFTER_SECONDS = 600


def _remove_abandoned_drafts(folder: Path) -> None:
    """Only a run that was killed outright leaves any."""
    for draft in folder.glob(f".*{_DRAFT_SUFFIX}"):
        with suppress(FileNotFoundError):
            if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                draft.unlink()


def apply_plan(plan: Plan) -> None:
    """Every file is written in full under another name before the first one is replaced."""
    plan.folder.mkdir(parents=True, exist_ok=True)
    _remove_abandoned_drafts(plan.folder)
    run = os.urandom(6).hex()
    drafts = {name: plan.folder / f".{name}.{run}{_DRAFT_SUFFIX}" for name in plan.writes}
    try:
        for name, draft in drafts.items():
            draft.write_bytes(plan.writes[name].encode())
        for name in plan.removals:
            (plan.folder / name).unlink(missing_ok=True)
        for name, draft in drafts.items():
            draft.replace(plan.folder / name)
    finally:
        for draft in drafts.values():
            with suppress(OSError):
                draft.unlink()

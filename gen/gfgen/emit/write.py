"""Carries out a plan so that no reader ever sees half a file."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from gfgen.emit.plan import Plan

_DRAFT_SUFFIX = ".gfgen-draft"
_ABANDONED_AFTER_SECONDS = 600


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Makes runs on one folder take turns, where the system can lock a folder.

    Otherwise one schema's run could remove a runtime file that another's has just come to need.
    """
    with suppress(FileExistsError):  # If it is a file, reading it gives the clearer error.
        folder.mkdir(parents=True)
    with ExitStack() as unlock:
        if sys.platform != "win32":
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            unlock.callback(os.close, descriptor)
            with suppress(OSError):
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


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

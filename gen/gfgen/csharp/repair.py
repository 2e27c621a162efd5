"""Has the generator check the draft, and mends what it refuses.

The generator knows every C name that a schema needs, so asking it keeps those rules in one place.
"""

import re
import tempfile
from pathlib import Path

from gfgen.csharp.draft import Draft, Entry, Enumerator, Field
from gfgen.csharp.names import unique
from gfgen.csharp.toml_text import Owner, to_toml
from gfgen.errors import InputError
from gfgen.model.build import load_model
from gfgen.model.naming import pascal_case, snake_case

_MAX_TRIES = 4
_ERROR = re.compile(r":(\d+):\d+: error: (.*)")
_ABOUT_A_NAME = re.compile(r"\b(?:C|field|the) name '")


def _rename(draft: Draft, entry: Entry, part: Field | Enumerator | None, message: str) -> str:
    """Gives the new name."""
    is_prefix = "starts like" in message or ("system's headers" in message and entry.tries > 1)
    if isinstance(part, Field) and "field name" in message:
        part.name += "_"
        return f"{entry.name}.{part.name}"
    if isinstance(part, Enumerator) and not is_prefix:
        taken = {snake_case(each.name) for each in entry.values or ()}
        part.name = unique(part.name + "Value", taken)
        return f"{entry.name}.{part.name}"
    # A collection is named after its items.
    named = (
        (each for each in part.type if isinstance(each, Entry)) if isinstance(part, Field) else ()
    )
    entry = next(iter(named), entry)
    name = "Game" + pascal_case(entry.name) if is_prefix else pascal_case(entry.name) + "Type"
    entry.comments.append(f"Renamed, since {entry.name} would clash with another name in C.")
    entry.name = unique(name, {snake_case(each.name) for each in draft.entries})
    return entry.name


def _mend(draft: Draft, owner: Owner, message: str) -> None:
    entry, part = owner
    if isinstance(part, Enumerator) and not entry.is_spread:
        entry.is_spread = True  # One value to a line, to learn which it is.
    elif _ABOUT_A_NAME.search(message):
        _rename(draft, entry, part, message)
    elif isinstance(part, Field) and part.default is not None:
        part.default = None
    elif entry.place:
        draft.make_custom(entry, entry.place, f"the schema cannot say it: {message}")
        left_out = [part] if isinstance(part, Field) else entry.fields
        entry.comments += (f"Left out: {each.name}." for each in left_out)
        entry.fields = [each for each in entry.fields if each not in left_out]
        entry.base = entry.base if part else None


def accepted_text(draft: Draft, file_name: str) -> str:
    """The file's name is the project's, unless the draft gives one."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, file_name)
        while True:
            text = to_toml(draft)
            path.write_text(str(text), encoding="utf-8")
            try:
                load_model(path)
            except InputError as refusal:
                lines = (line.removeprefix(str(path)) for line in refusal.args)
                errors = [line.replace(str(path), file_name) for line in lines]
            else:
                return str(text)
            found = [(text.owners.get(int(e[1])), e[2]) for e in map(_ERROR.match, errors) if e]
            if not draft.project and any(owner is None for owner, _ in found):
                draft.project = "game"
                continue
            # An entry's first error often causes the rest, except among an enum's values.
            firsts = {}
            for owner, message in reversed(found):
                if owner and owner[0].tries < _MAX_TRIES + len(owner[0].fields):
                    is_value = isinstance(owner[1], Enumerator) and owner[0].is_spread
                    key = owner if is_value and "starts like" not in message else owner[0]
                    firsts[key] = owner, message
            if not firsts:
                cause = found[0][1] if found else errors[0].removeprefix(": error: ")
                raise InputError(f"gfgen import: error: the schema would be refused: {cause}")
            for entry in {owner[0] for owner, _ in firsts.values()}:
                entry.tries += 1
            for owner, message in reversed(firsts.values()):
                _mend(draft, owner, message)

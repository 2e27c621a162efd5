"""Checks `was`, so that a name in an old save can mean only one thing."""

from collections.abc import Collection, Mapping

from gfgen.errors import did_you_mean, quote
from gfgen.model.scope import Scope
from gfgen.schema.positions import KeyPath
from gfgen.schema.tables import EnumTable, FieldTable, StateTable, TypeTable


def earlier_names(was: str | list[str] | None) -> tuple[str, ...]:
    return (was,) if isinstance(was, str) else tuple(dict.fromkeys(was or ()))


def _is_one_name(scope: Scope, path: KeyPath, old: str) -> bool:
    """No save holds any other name, so a load would give the default in silence."""
    if old.isascii() and old.isidentifier():
        return True
    advice = 'for several, write a list, as in was = ["old", "older"]'
    scope.error(path, f"'was' takes a name, and {quote(old)} is not one; {advice}")
    return False


def _check_siblings(
    scope: Scope,
    path: KeyPath,
    tables: Mapping[str, FieldTable | TypeTable | StateTable],
    current: Collection[str],
) -> None:
    renamed: dict[str, str] = {}
    for name, table in tables.items():
        for old in earlier_names(table.was):
            if not _is_one_name(scope, (*path, name, "was"), old):
                continue
            if old in current:
                problem = "that name is still in use"
            elif renamed.setdefault(old, name) != name:
                problem = f"so was {quote(renamed[old])}"
            else:
                continue
            scope.error(
                (*path, name, "was"),
                f"{quote(name)} was {quote(old)}, but {problem}; a save could mean either",
            )


def _check_values(scope: Scope, name: str, table: EnumTable) -> None:
    values = set(table.values)
    for old, new in table.was.items():
        path = ("enum", name, "was", old)
        if old in values:
            scope.error(
                path, f"{quote(old)} is still a value of enum {name}, so 'was' cannot list it"
            )
        elif new not in values:
            advice = did_you_mean(new, values) or '; write Old = "New"'
            scope.error(path, f"{quote(old)} became {quote(new)}, which enum {name} lacks{advice}")


def check_renames(scope: Scope) -> None:
    document = scope.document
    _check_siblings(scope, ("type",), document.type, {*document.type, *document.enum})
    _check_siblings(scope, ("state",), document.state, document.state)
    for name, table in document.type.items():
        members = {*table.fields, "base"} if table.base else table.fields
        _check_siblings(scope, ("type", name, "fields"), table.fields, members)
    for name, state in document.state.items():
        _check_siblings(scope, ("state", name, "fields"), state.fields, state.fields)
    for name, enum in document.enum.items():
        _check_values(scope, name, enum)

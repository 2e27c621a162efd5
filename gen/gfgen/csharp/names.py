"""Turns C# names into ones that a schema and C allow."""

import re
import unicodedata
from collections import Counter

from gfgen.csharp.draft import Entry, Field
from gfgen.csharp.source import framework
from gfgen.csharp.source.types import Type
from gfgen.model.builtins import BUILTINS
from gfgen.model.naming import pascal_case, snake_case
from gfgen.model.reserved import why_not_member
from gfgen.model.scope import GENERIC_FORMS

_MAX_LENGTH = 80


def identifier(name: str, start: str) -> str:
    """In ASCII: accents go, and other letters become their code points."""
    plain = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    spelt = "".join(c if c.isascii() else f"_u{ord(c):04x}_" for c in plain)
    spelt = re.sub(r"[^A-Za-z0-9]+", "_", spelt)[:_MAX_LENGTH].strip("_")
    return spelt if spelt[:1].isalpha() else start + spelt


def type_name(held: Type) -> str:
    """`EntryGear` for `Entry<Gear>`, and `GearList` for `List<Gear>`."""
    words = [pascal_case(type_name(each)) for each in held.arguments]
    if held.is_array:
        return words[0] + "Array"
    if held.name in (*framework.COLLECTIONS, framework.NULLABLE):
        return "".join(words) + held.simple_name
    return identifier(held.simple_name + "".join(words), "Type")


def qualifiers(held: Type) -> list[str]:
    """The types and namespaces around it, nearest first; then those around its arguments."""
    around = re.split(r"[.+]", held.name)[:-1] if held.declared else []
    own = [pascal_case(identifier(each.partition("`")[0], "N")) for each in reversed(around)]
    return [word for each in held.arguments for word in qualifiers(each)[:1]] + own


def unique(name: str, taken: set[str], separator: str = "") -> str:
    """Takes the name, or else the name with a number. Names that are one in C count as one."""
    found, number = name, 1
    while snake_case(found) in taken:
        number += 1
        found = f"{name}{separator}{number}"
    taken.add(snake_case(found))
    return found


def name_fields(fields: list[Field], has_base: bool) -> None:
    taken = {"base"} if has_base else set()
    for field in fields:
        name = unique(snake_case(identifier(field.name or "value", "value_")), taken, "_")
        field.name = name + "_" * bool(why_not_member(name))


def name_entries(entries: list[Entry]) -> None:
    """Types that share a name each get that of their class or namespace before it."""
    level = 0
    while True:
        uses = Counter(snake_case(each.name) for each in entries)
        shared = [e for e in entries if uses[snake_case(e.name)] > 1 and level < len(e.qualifiers)]
        if not shared:
            break
        for entry in shared:
            entry.name = identifier(entry.qualifiers[level] + pascal_case(entry.name), "Type")
        level += 1
    taken: set[str] = set()
    for entry in entries:
        is_builtin = entry.name in (*BUILTINS, *GENERIC_FORMS)
        entry.name = unique(pascal_case(entry.name) if is_builtin else entry.name, taken)

"""Prints a draft as TOML."""

import json
import math
import textwrap
from dataclasses import dataclass, field

from gfgen.csharp.draft import Draft, Entry, Enumerator, Field, Keys, spell
from gfgen.csharp.source.constants import Literal

_WIDTH = 100

Owner = tuple[Entry, Field | Enumerator | None]


def _value(value: Literal) -> str:
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    return (
        str(value).lower() if isinstance(value, bool) or not math.isfinite(value) else repr(value)
    )


@dataclass
class Text:
    lines: list[str] = field(default_factory=list)
    owners: dict[int, Owner] = field(default_factory=dict)  # By line number.

    def __str__(self) -> str:
        return "\n".join(self.lines) + "\n"

    def add(
        self, line: str, entry: Entry | None = None, part: Field | Enumerator | None = None
    ) -> None:
        self.lines.append(line)
        if entry:
            self.owners[len(self.lines)] = entry, part

    def comment(self, text: str, indent: str = "") -> None:
        shown = "".join(each if each.isprintable() else " " for each in text)
        width = _WIDTH - 2 - len(indent)
        wrapped = textwrap.wrap(shown, width, break_long_words=False, break_on_hyphens=False)
        self.lines += (f"{indent}# {line}" for line in wrapped)

    def table(self, header: str, keys: Keys, entry: Entry | None = None) -> None:
        self.add(f"[{header}]", entry)
        for key, value in keys.items():
            self.add(f"{key} = {_value(value)}", entry)


def _doc(doc: str) -> Keys:
    return {"doc": doc} if doc else {}


def _enum(text: Text, entry: Entry, values: list[Enumerator]) -> None:
    text.table(f"enum.{entry.name}", _doc(entry.doc) | entry.keys, entry)
    if [each.value for each in values] == list(range(len(values))):
        line = f"values = [{', '.join(_value(each.name) for each in values)}]"
        if len(line) <= _WIDTH and not entry.is_spread and not any(e.doc for e in values):
            text.add(line, entry, values[0])
            return
        text.add("values = [", entry)
        for each in values:
            text.comment(each.doc, "    ")
            text.add(f"    {_value(each.name)},", entry, each)
        text.add("]")
    else:
        text.table(f"enum.{entry.name}.values", {}, entry)
        for each in values:
            text.comment(each.doc)
            text.add(f"{each.name} = {each.value}", entry, each)


def _field(text: Text, entry: Entry, field: Field) -> None:
    keys: Keys = {"type": spell(field.type), **field.keys}
    if (default := field.default) is not None:
        keys["default"] = default.name if isinstance(default, Enumerator) else default
    keys |= _doc(field.doc)
    table = ", ".join(f"{key} = {_value(value)}" for key, value in keys.items())
    text.comment(field.comment)
    value = f"{{ {table} }}" if len(keys) > 1 else _value(keys["type"])
    text.add(f"{field.name} = {value}", entry, field)


def _entry(text: Text, entry: Entry) -> None:
    for comment in entry.comments:
        text.comment(comment)
    if entry.values is not None:
        _enum(text, entry, entry.values)
    elif entry.alias_of:
        text.table(f"content.{entry.name}", {"is": spell(entry.alias_of)}, entry)
    else:
        keys = _doc(entry.doc) | ({"base": entry.base.name} if entry.base else {})
        if keys or not entry.fields:
            text.table(f"type.{entry.name}", keys, entry)
        if entry.fields:
            text.table(f"type.{entry.name}.fields", {}, entry)
        for each in entry.fields:
            _field(text, entry, each)
    if entry.content is not None:
        text.table(f"content.{entry.name}", entry.content, entry)
    if entry.use:
        text.table(f"{entry.use}.{entry.name}", {}, entry)


def to_toml(draft: Draft) -> Text:
    text = Text()
    text.comment("Imported from C# by gfgen import. It is yours to edit.")
    if draft.project:
        text.add("")
        text.table("project", {"name": draft.project})
    if draft.stock:
        text.add("")
    for name in sorted(draft.stock):
        text.table(f"content.{name}", {})
    for entry in draft.entries:
        text.add("")
        _entry(text, entry)
    return text

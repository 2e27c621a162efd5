"""The parts of a data file that are not a type's fields: paths to values, and the $ keys."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from gfgen.errors import did_you_mean, quote
from gfgen.pack.document import expected
from gfgen.pack.errors import PackError, Problem

Place = tuple[str | int, ...]

_NOTES = ("$schema", "$comment")
DIRECTIVES = frozenset(("$type", "$value", "$id", "$ref", "$null", "$external", *_NOTES))


def show_place(place: Iterable[str | int]) -> str:
    parts = (
        f".{part}"
        if isinstance(part, str) and part.removeprefix("$").isidentifier() and len(part) < 80
        else f"[{json.dumps(part if isinstance(part, int) else part[:80], ensure_ascii=False)}]"
        for part in place
    )
    return "".join(parts).removeprefix(".")


def unbox(value: object) -> tuple[dict[str, object], object]:
    """Splits a value into its $ keys and the rest."""
    if not isinstance(value, dict) or DIRECTIVES.isdisjoint(value):
        return {}, value
    marks = {key: value[key] for key in value if key in DIRECTIVES and key not in _NOTES}
    rest = {key: value[key] for key in value if key not in DIRECTIVES}
    for alone in ("$ref", "$null", "$external"):
        if alone in marks and (rest or len(marks) > 1):
            raise PackError(f'a table with "{alone}" can have nothing else')
    if "$null" in marks:
        if marks["$null"] is not True:
            raise expected('true for "$null"', marks["$null"])
        return {}, None
    if "$value" in marks and rest:
        raise PackError(f'a table with "$value" cannot have {quote(next(iter(rest)))} too')
    return marks, marks.get("$value", rest)


def label(value: object) -> str:
    """An id, which may be written as a number."""
    if not isinstance(value, str) and not (type(value) is int and value.bit_length() <= 64):
        raise expected("a name or a whole number as an id", value)
    return str(value)


@dataclass
class Identities:
    """Every "$id" and "$ref" of a file. They are found first, as either may come first."""

    values: dict[str, tuple[object, Place]] = field(default_factory=dict)
    referred_to: set[str] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)

    def define(self, name: str, value: object, place: Place) -> None:
        _, first = self.values.setdefault(name, (value, place))
        if first != place:
            message = f"the id {quote(name)} is also at {show_place(first) or 'the root'}"
            self.problems.append(Problem(message, show_place(place)))

    def scan(self, root: object, start: Place) -> None:
        waiting = [(root, start)]
        while waiting:
            value, place = waiting.pop()
            if isinstance(value, dict):
                try:
                    if "$id" in value:
                        self.define(label(value["$id"]), value, place)
                    if "$ref" in value:
                        self.referred_to.add(label(value["$ref"]))
                except PackError as error:
                    self.problems.append(Problem(str(error), show_place(place)))
                    value.clear()
                inner: Iterable[tuple[str | int, object]] = value.items()
            else:
                inner = enumerate(value) if isinstance(value, list) else ()
            waiting += [(v, (*place, k)) for k, v in inner if isinstance(v, dict | list)][::-1]

    def find(self, name: str) -> tuple[object, Place]:
        if name not in self.values:
            raise PackError(f"nothing has the id {quote(name)}{did_you_mean(name, self.values)}")
        return self.values[name]

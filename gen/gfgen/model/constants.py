"""The `[const]` table: numbers that the schema and the game's C share."""

from dataclasses import dataclass

from gfgen.errors import quote
from gfgen.model.builtins import I64, U64
from gfgen.model.c_text import integer_literal
from gfgen.model.naming import Namer
from gfgen.schema.shape import show_value
from gfgen.schema.source import Schema


@dataclass(frozen=True)
class NamedNumber:
    c_name: str
    value: int

    @property
    def literal(self) -> str:
        literal = integer_literal(self.value)
        return f"({literal})" if literal.startswith("-") else literal


def build_constants(schema: Schema, namer: Namer) -> dict[str, NamedNumber]:
    """By their names in the schema. One with an error is left out."""
    constants = {}
    for name, value in schema.document.const.items():
        path = ("const", name)
        if value not in I64.range and value not in U64.range:
            message = f"the constant {quote(name)} must fit in 64 bits, not be {show_value(value)}"
            schema.diagnostics.error(path, message)
        elif namer.check_spelling(name, path):
            constants[name] = NamedNumber(namer.claim(namer.macro(name), path, macro=True), value)
    return constants

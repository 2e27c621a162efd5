"""Makes the draft's entries for C# types, and the enums in full."""

from gfgen.csharp.draft import Draft, Entry, Enumerator
from gfgen.csharp.names import identifier, qualifiers, type_name, unique
from gfgen.csharp.source import syntax
from gfgen.csharp.source.constants import Constants
from gfgen.csharp.source.program import Program
from gfgen.csharp.source.syntax import UnclearError
from gfgen.csharp.source.types import Type
from gfgen.model.builtins import I32


class Entries:
    def __init__(self, program: Program, constants: Constants) -> None:
        self.draft = Draft()
        self._program = program
        self._constants = constants
        self._enums: dict[Type, Entry] = {}

    def add(self, held: Type, declared_by: Type | None = None) -> Entry:
        """It is placed where `declared_by`, or else the type itself, is in the source."""
        declared = (declared_by or held).declared
        entry = Entry(type_name(held), qualifiers(held), declared.order if declared else (-1,))
        if declared:
            entry.place, entry.doc = declared.place, (held.declared or declared).doc
        self.draft.entries.append(entry)
        return entry

    def enum(self, held: Type, is_content: bool) -> Entry:
        """Raises UnclearError if its size is not known."""
        if held not in self._enums:
            integer = self._constants.integer_type(held)
            if held.declared:
                self._program.check_whole(held.declared)
                if not integer:
                    raise UnclearError(held.declared.place, f"the size of enum {held} is not known")
            self._enums[held] = entry = self.add(held)
            entry.values = self._values(held)
            if integer and integer is not I32:
                entry.keys["type"] = integer.spelling
            if not held.declared:
                entry.comments.append(
                    "The framework declares this enum, so its names are not here."
                )
                entry.values = [Enumerator("Zero", 0)]
        if is_content:
            self._enums[held].keys["dotnet"] = held.dotnet
        return self._enums[held]

    def _values(self, held: Type) -> list[Enumerator]:
        values: list[Enumerator] = []
        taken: set[str] = set()
        for name, (node, *_) in self._constants.enumerators(held).items():
            if isinstance(value := self._constants.member(held, name), int):
                spelt = unique(identifier(name, "Value"), taken)
                values.append(Enumerator(spelt, value, syntax.doc_comment(node)))
            elif held.declared:
                place = held.declared.parts[0].file.place(node)
                shown = syntax.excerpt(node)
                self.draft.warn(
                    place, f"{held}.{name} is left out; the source does not give its value: {shown}"
                )
        return values or [Enumerator("Zero", 0)]

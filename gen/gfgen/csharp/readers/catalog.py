"""Finds the readers of the source, and the type that each reads."""

from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.declarations import accessor_code
from gfgen.csharp.source.program import Program
from gfgen.csharp.source.types import Context, Type
from gfgen.model.builtins import XNA
from gfgen.model.wire_names import XNA_READER


class Catalog:
    def __init__(self, program: Program) -> None:
        self._program = program
        self.readers = [
            each
            for each in program.types
            if not each.is_abstract and self.target(each) and not self._is_the_frameworks(each)
        ]
        self._by_target: dict[str, list[tuple[Type, Type]]] = {}
        for reader in self.readers:
            # One for any T at all, such as JsonReader<T>, reads only what the pipeline gives it.
            if (target := self.target(reader)) and target.origin != "parameter":
                self._by_target.setdefault(target.name, []).append((reader, target))

    def _is_the_frameworks(self, reader: Type) -> bool:
        """A game may keep MonoGame's source beside its own, and gfgen has those readers."""
        target = self.target(reader)
        is_own_type = target and target.declared and not target.name.startswith(XNA)
        return reader.name.startswith(XNA_READER) and not is_own_type

    def target(self, reader: Type) -> Type | None:
        """None if it is not a reader."""
        lineage = self._program.lineage(reader)
        if lineage[-1].name == framework.TYPED_READER:
            return lineage[-1].arguments[0]
        if lineage[-1].name != framework.TYPE_READER:
            return None
        for each in lineage:
            for part, constructor in each.declared.methods.get("", ()) if each.declared else ():
                chained = syntax.first(constructor, "constructor_initializer")
                for node in syntax.descendants(chained) if chained else ():
                    if node.type == "typeof_expression":
                        return self._program.type(syntax.parts(node)[0], Context.inside(part, each))
        return Type(reader.simple_name.removesuffix("Reader") or "Asset", origin="missing")

    def readers_of(self, held: Type) -> list[Type]:
        found = []
        for reader, target in self._by_target.get(held.name, ()):
            bindings = target.match(held)
            if bindings is not None and not (closed := reader.given(bindings)).first_with(
                "parameter"
            ):
                found.append(closed)
        return found

    def fills_in_place(self, reader: Type) -> bool | None:
        """Its CanDeserializeIntoExistingObject; None if that is not a constant."""
        found = self._program.member(reader, "CanDeserializeIntoExistingObject")
        if not found:
            return False
        member = found[0]
        initial = [member.initial] if member.initial else []
        code = accessor_code((member.accessors or {}).get("get")) or initial
        return {"true": True, "false": False}.get(syntax.text(code[0])) if len(code) == 1 else None

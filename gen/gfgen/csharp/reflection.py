"""Which members ReflectiveReader stores, and in what order."""

from typing import Literal

from gfgen.csharp.readers.catalog import Catalog
from gfgen.csharp.readers.outline import Field, member_doc, member_name
from gfgen.csharp.readers.values import Read
from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.constants import Constants
from gfgen.csharp.source.declarations import Member
from gfgen.csharp.source.program import Program
from gfgen.csharp.source.syntax import Place, UnclearError
from gfgen.csharp.source.types import Context, Type

Pipeline = Literal["xna", "monogame"]

_NARROWER = {"private", "protected", "internal"}
_PIPELINES = {"xna": "XNA", "monogame": "MonoGame"}


class Reflection:
    def __init__(
        self, program: Program, constants: Constants, catalog: Catalog, pipeline: Pipeline | None
    ) -> None:
        self._program = program
        self._constants = constants
        self._catalog = catalog
        self._pipeline = pipeline
        self.warnings: dict[tuple[Place, str], None] = {}

    def fields(self, held: Type) -> tuple[list[Field], UnclearError | None]:
        """The type's own stored members; and why they may not be the layout, if so."""
        assert held.declared
        found, problems = [], []
        for kind, is_property in (("properties", True), ("fields", False)):
            places = []
            for member in held.declared.members:
                if (member.accessors is not None) == is_property:
                    try:
                        if read := self._read(member, Context.inside(member.part, held)):
                            found.append(Field(member_name(member), read, member_doc(member)))
                            places.append(member.place)
                    except UnclearError as problem:
                        problems.append(problem)
            if other := next((each for each in places if each.file != places[0].file), None):
                reason = f"its stored {kind} are in several files, so C# does not fix their order"
                problems.append(UnclearError(other, reason))
        return found, next(iter(problems), None)

    def _read(self, member: Member, context: Context) -> Read | None:
        attributes = syntax.attributes(member.node)
        if member.node.type == "parameter":
            attributes = syntax.attributes(member.node, "property")
        if member.is_static or "override" in member.modifiers:
            return None
        if "ContentSerializer" in syntax.attributes(member.node, "field") and member.accessors:
            raise UnclearError(member.place, f"the hidden field of {member.name} is stored")
        if "ContentSerializerIgnore" in attributes or "get" not in (member.accessors or ["get"]):
            return None
        held = self._program.type(member.type, context)
        if (mark := attributes.get("ContentSerializer")) is None:
            return Read("slot", held, member.place) if self._is_stored(member, held) else None
        is_shared: object = False
        for argument in syntax.parts(syntax.first(mark, "attribute_argument_list")):
            if syntax.simple_name(argument) == "SharedResource":
                is_shared = self._constants.value(syntax.parts(argument)[-1], context)
        if is_shared is None:
            raise UnclearError(member.place, f"SharedResource of {member.name} is not a constant")
        return Read("shared" if is_shared else "slot", held, member.place)

    def _is_stored(self, member: Member, held: Type) -> bool:
        """For a member with no attribute."""
        if "public" not in member.modifiers:
            return False
        if member.accessors is None:
            if "readonly" not in member.modifiers:
                return True
            if self._pipeline == "monogame" or self._fills_in_place(held) is False:
                return False
            return self._only_in("xna", member, "is readonly") and self._is_filled(member, held)
        narrowed = {key for key, e in member.accessors.items() if syntax.modifiers(e) & _NARROWER}
        if narrowed:
            why = "has a setter that is not public"
            return "get" not in narrowed and self._only_in("monogame", member, why)
        return "set" in member.accessors or self._is_filled(member, held)

    def _only_in(self, pipeline: Pipeline, member: Member, why: str) -> bool:
        if not self._pipeline:
            message = (
                f"{member.part.declared.simple_name}.{member.name} {why}, so it is left out; if "
                f"{_PIPELINES[pipeline]} built the files, they hold it: give --pipeline {pipeline}"
            )
            self.warnings[member.place, message] = None
        return self._pipeline == pipeline

    def _is_filled(self, member: Member, held: Type) -> bool:
        if (fills := self._fills_in_place(held)) is None:
            reason = (
                f"{member.name} cannot be set, and whether a {held} is then stored is not known"
            )
            raise UnclearError(member.place, reason)
        return fills

    def _fills_in_place(self, held: Type) -> bool | None:
        """Whether its reader fills an existing object, so that a member needs no setter."""
        if readers := self._catalog.readers_of(held):
            answers = set(map(self._catalog.fills_in_place, readers))
            return answers.pop() if len(answers) == 1 else None
        if held.name in (*framework.COLLECTIONS, framework.OBJECT) or held.kind == "class":
            return True
        is_opaque = held.name in framework.OTHER_CLASSES or held.kind == "delegate"
        is_curve = framework.VALUES.get(held.name) == "curve"
        return None if held.origin != "found" or is_opaque or is_curve else False

"""What a file holds for each type: by its hand-written reader, or else by reflection."""

from dataclasses import dataclass, field

from gfgen.csharp.readers.catalog import Catalog
from gfgen.csharp.readers.follow import follow
from gfgen.csharp.readers.outline import Field
from gfgen.csharp.readers.values import Load, Read
from gfgen.csharp.reflection import Pipeline, Reflection
from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.constants import Constants
from gfgen.csharp.source.program import Program
from gfgen.csharp.source.syntax import UnclearError
from gfgen.csharp.source.types import Context, Type
from gfgen.model.wire_names import from_schema


@dataclass(eq=False)
class Layout:
    type: Type
    reader: Type | None
    base: Type | None = None  # Its layout comes first.
    fields: list[Field] | None = None  # None if the reader could not be followed.
    problem: UnclearError | None = None
    loose_loads: list[Load] = field(default_factory=list)


class Layouts:
    def __init__(self, program: Program, pipeline: Pipeline | None) -> None:
        self.program = program
        self.constants = Constants(program)
        self.catalog = Catalog(program)
        self.reflection = Reflection(program, self.constants, self.catalog, pipeline)
        self._known: dict[tuple[Type, Type | None], Layout] = {}
        self._is_uniform: dict[Type, bool] = {}

    def of(self, held: Type) -> list[Layout]:
        """One for each reader of the type. A class or struct with none has ReflectiveReader's."""
        if readers := self.catalog.readers_of(held):
            return [self.of_reader(each) for each in readers]
        if held.kind not in ("class", "struct"):
            return []
        if (held, None) not in self._known:
            self._known[held, None] = layout = Layout(held, None)
            self._reflect(layout)
        return [self._known[held, None]]

    def of_reader(self, reader: Type) -> Layout:
        target = self.catalog.target(reader)
        assert target
        if (target, reader) not in self._known:
            self._known[target, reader] = layout = Layout(target, reader)
            self._follow(layout, reader)
        return self._known[target, reader]

    def chain(self, layout: Layout) -> list[Layout]:
        """The layout and those of its bases, nearest first."""
        return [layout, *(self.chain(self.of(layout.base)[0]) if layout.base else ())]

    def _reflect(self, layout: Layout) -> None:
        held = layout.type
        assert held.declared
        layout.fields, layout.problem = self.reflection.fields(held)
        try:
            self.program.check_whole(held.declared)
            self.program.check_has_no_lost_reader(held.declared)
            if not (base := self.program.base(held)):
                return
            if base.name in framework.COLLECTIONS:
                layout.fields.insert(0, Field("items", Read("raw", base, held.declared.place)))
            elif base.declared and base.is_settled and self._can_be_base(base, held):
                layout.base = base
            else:
                what = "has no single layout" if base.declared else "is not in the source"
                raise UnclearError(held.declared.place, f"its base class {base} {what}")
        except UnclearError as problem:
            layout.problem = problem

    def _can_be_base(self, base: Type, held: Type) -> bool:
        lineage = self.program.lineage(base)
        is_finite = held.name not in (each.name for each in lineage) and not self.program.base(
            lineage[-1]
        )
        return is_finite and base.kind == "class" and len(self.of(base)) == 1

    def _follow(self, layout: Layout, reader: Type) -> None:
        held = layout.type
        ancestors = [e for e in self.program.lineage(held)[1:] if self.catalog.readers_of(e)]
        nearest = ancestors[0] if ancestors and self._can_be_base(ancestors[0], held) else None
        try:
            followed = follow(self.program, self.constants, reader, held)
            if followed.base and not self._can_be_base(followed.base, held):
                assert reader.declared
                reason = f"its base class {followed.base} has no single layout in the source"
                raise UnclearError(reader.declared.place, reason)
        except UnclearError as problem:
            layout.base, layout.problem = nearest, problem
            return
        layout.base, layout.fields = followed.base, followed.fields
        layout.loose_loads = followed.loose_loads
        if nearest and not layout.base:
            self._adopt(layout, followed.fields, nearest)

    def _adopt(self, layout: Layout, fields: list[Field], base: Type) -> None:
        """A reader that starts with just the reads of its base's has that base."""
        chain = self.chain(self.of(base)[0])
        if not any(each.problem for each in chain):
            start = [field.signature for each in reversed(chain) for field in each.fields or ()]
            if [each.signature for each in fields[: len(start)]] == start:
                layout.base, layout.fields = base, fields[len(start) :]

    def subtypes(self, held: Type) -> list[Type]:
        """The types of the source that can stand for it."""
        found = []
        for each in self.program.subtypes(held):
            matches = (base.match(held) for base in self.program.supertypes(each)[1:])
            bindings = next((match for match in matches if match is not None), None)
            if bindings is not None and each.kind in ("class", "struct"):
                found.append(each.given(bindings))
        return found

    def is_uniform(self, held: Type) -> bool:
        """Whether every object that a file may hold for this class starts with its layout."""
        if held not in self._is_uniform:
            closed = (each for each in self.subtypes(held) if each.is_settled)
            layouts = (
                each for subtype in closed if not subtype.is_abstract for each in self.of(subtype)
            )
            self._is_uniform[held] = len(self.of(held)) == 1 and all(
                held in (link.type for link in self.chain(each)) for each in layouts
            )
        return self._is_uniform[held]

    def runtime_name(self, held: Type) -> str:
        """The .NET name in a file, which [ContentSerializerRuntimeType] may give."""
        for part in held.declared.parts if held.declared else ():
            if mark := syntax.attributes(part.node).get("ContentSerializerRuntimeType"):
                for argument in syntax.parts(syntax.first(mark, "attribute_argument_list")):
                    context = Context.inside(part, held)
                    if isinstance(
                        name := self.constants.value(syntax.parts(argument)[-1], context), str
                    ):
                        return from_schema(name).name
        return held.dotnet

    def at_run_time(self, held: Type) -> Type:
        """The game's type for one of the pipeline's, if the source has both."""
        if not held.declared or held.arguments:
            return held
        declared = self.program.declarations.types.get(self.runtime_name(held))
        return Type(declared.name, declared=declared) if declared else held

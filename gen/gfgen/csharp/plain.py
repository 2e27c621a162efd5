"""Structs that mirror a C# type's data: for pools, tasks, and what a custom reader fills."""

from collections import deque

from gfgen.csharp.content import MAX_TYPE_SIZE, Content
from gfgen.csharp.draft import Entry, Enumerator, Field, Spelling, generic
from gfgen.csharp.entries import Entries
from gfgen.csharp.layouts import Layouts
from gfgen.csharp.readers.outline import member_doc, member_name
from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.constants import Literal
from gfgen.csharp.source.declarations import Member, accessor_code
from gfgen.csharp.source.syntax import UnclearError
from gfgen.csharp.source.types import Context, Type
from gfgen.model.builtins import BUILTINS

_POINTER: Spelling = ("ptr",)
_TASK_BASE, _REFERENCE = "TaskBase", "IReference"
_FORMS = {
    **{framework.LIST: "list", "[]": "array"},
    **{framework.DICTIONARY: "map", framework.NULLABLE: "optional"},
}


class Plain:
    def __init__(self, layouts: Layouts, entries: Entries, content: Content) -> None:
        self._program = layouts.program
        self._constants = layouts.constants
        self._entries = entries
        self._content = content
        self._known: dict[Type, Entry] = {}
        self._unfilled: deque[tuple[Entry, Type, Type | None]] = deque()

    def add_all(self) -> None:
        """Call it once the content is finished, since a type has only one struct."""
        for layout, entry in self._content.by_layout.items():
            if {"class", "struct"} & set(entry.content or ()):
                self._known[layout.type] = entry
            if layout.fields is None:
                self._unfilled.append((entry, layout.type, layout.base))
        for held in self._program.types:
            if use := self._use(held):
                self._add_pooled(held, use)
        while self._unfilled:
            self._fill(*self._unfilled.popleft())

    def _use(self, held: Type) -> str | None:
        if held.kind != "class" or held.is_abstract:
            return None
        names = {each.simple_name for each in self._program.supertypes(held)[1:]}
        return "task" if _TASK_BASE in names else "pool" if _REFERENCE in names else None

    def _add_pooled(self, held: Type, use: str) -> None:
        assert held.declared
        try:
            self._program.check_whole(held.declared)
            if held.arguments:
                raise UnclearError(held.declared.place, "it is generic")
        except UnclearError as problem:
            self._entries.draft.warn(problem.place, f"{held} gets no [{use}]: {problem.reason}")
            return
        if entry := self._known.get(held):
            entry.comments.append("It has only the members that content files hold.")
        (entry or self._add(held)).use = use

    def _add(self, held: Type) -> Entry:
        self._known[held] = entry = self._entries.add(held)
        self._unfilled.append((entry, held, None))
        return entry

    def _fill(self, entry: Entry, held: Type, base: Type | None) -> None:
        lineage = self._program.lineage(held)
        ends = (
            n for n, each in enumerate(lineage) if each == base or each.simple_name == _TASK_BASE
        )
        for owner in reversed(lineage[: next(ends, None)]):
            if not owner.declared:
                if owner.simple_name not in (
                    "EventArgs",
                    "GameEventArgs",
                    "GameFrameworkEventArgs",
                ):
                    entry.comments.append(f"The members of {owner} are not in the source.")
                continue
            for member in owner.declared.members:
                if member.holds_data and not member.is_static:
                    entry.fields.append(self._field(member, Context.inside(member.part, owner)))

    def _field(self, member: Member, context: Context) -> Field:
        held = self._program.type(member.type, context)
        field = Field(member_name(member), self._spelling(held), doc=member_doc(member))
        if "ptr" in field.type and held.name != framework.OBJECT:
            field.comment = f"In C#: {held}."
        field.default = self._default(field.type, self._initial(member, context), held)
        return field

    def _initial(self, member: Member, context: Context) -> Literal | None:
        """From its declaration, or from an assignment in the constructor with no parameters."""
        written, declared = member.initial, member.part.declared
        names = (member.name, declared.shown_by.get(member.name, member).name)
        for _, constructor in declared.methods.get("", ()):
            if not syntax.parts(constructor.child_by_field_name("parameters")):
                for code in accessor_code(constructor):
                    if code.type == "assignment_expression" and syntax.operator(code) == "=":
                        target = syntax.text(code.child_by_field_name("left")).removeprefix("this.")
                        written = syntax.field(code, "right") if target in names else written
        return self._constants.value(written, context) if written else None

    def _default(
        self, spelling: Spelling, value: Literal | None, held: Type
    ) -> Literal | Enumerator | None:
        if not (value := self._constants.convert(value, held)):
            return None
        if isinstance(enum := spelling[0], Entry):
            return (
                next((e for e in enum.values if e.value == value), value) if enum.values else None
            )
        builtin = BUILTINS.get(enum)
        if isinstance(value, str):
            return value if enum == "string" and value.isprintable() else None
        return (
            value
            if builtin and builtin.kind in ("bool", "signed", "unsigned", "float", "char")
            else None
        )

    def _spelling(self, held: Type) -> Spelling:
        if held.name == framework.OBJECT or held.size > MAX_TYPE_SIZE:
            return _POINTER
        if name := framework.VALUES.get(held.name) or framework.STOCK.get(held.name):
            return (name,)
        if held.dotnet == "System.Byte[]":
            return ("bytes",)
        if form := _FORMS.get(held.name):
            return generic(form, *map(self._spelling, held.arguments))
        if held.kind == "enum":
            try:
                return (self._entries.enum(held, False),)
            except UnclearError:
                return _POINTER
        if held.kind == "struct":
            return (self._known.get(held) or self._add(held),)
        if entry := self._known.get(held):
            is_loaded = entry.content is not None
            return (entry,) if is_loaded else generic("handle", (entry,))
        return _POINTER

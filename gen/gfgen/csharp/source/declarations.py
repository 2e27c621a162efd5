"""The types that the source declares, and their members."""

from dataclasses import dataclass, field
from functools import cached_property

from tree_sitter import Node

from gfgen.csharp.source import syntax
from gfgen.csharp.source.files import File
from gfgen.csharp.source.framework import KNOWN
from gfgen.csharp.source.syntax import Place, first, parts, parts_of_type, simple_name, text

_KINDS = ("class", "struct", "interface", "enum", "record", "delegate")
_TYPE_NODES = {f"{kind}_declaration": kind for kind in _KINDS}


@dataclass(eq=False)
class Namespace:
    """One level of the namespaces around a declaration, with the `using` lines written there."""

    name: str
    outer: "Namespace | None"
    usings: list[Node] = field(default_factory=list)

    def qualify(self, name: str) -> str:
        return f"{self.name}.{name}" if self.name else name


@dataclass(eq=False)
class Part:
    """A declaration, of which a partial type has several."""

    declared: "Declared"
    node: Node
    file: File
    namespace: Namespace
    outer: "Part | None"

    @property
    def body(self) -> list[Node]:
        return parts(self.node.child_by_field_name("body"))


@dataclass(eq=False)
class Member:
    """A field, a constant or a property."""

    name: str
    part: Part
    node: Node  # The declaration, which may declare other fields too.
    type: Node
    modifiers: frozenset[str]
    initial: Node | None
    accessors: dict[str, Node] | None  # None for a field. `init` counts as `set`.

    @property
    def place(self) -> Place:
        return self.part.file.place(self.node)

    @property
    def is_static(self) -> bool:
        return not self.modifiers.isdisjoint(("static", "const"))

    @property
    def holds_data(self) -> bool:
        """Whether it is a field or an automatic property."""
        has_code = any(map(accessor_code, (self.accessors or {}).values()))
        return not has_code and "abstract" not in self.modifiers

    @cached_property
    def shows(self) -> str | None:
        """The field that a property's getter returns, if that is all it does."""
        code = accessor_code((self.accessors or {}).get("get"))
        return _own_field(code[0]) if len(code) == 1 else None

    @cached_property
    def storage(self) -> str | None:
        """Where its value is kept, if it gives back just what it was given."""
        if self.holds_data:
            return self.name
        match accessor_code((self.accessors or {}).get("set")):
            case []:
                return self.shows
            case [code] if code.type == "assignment_expression" and syntax.operator(code) == "=":
                left, right = parts(code)
                return (
                    self.shows if (_own_field(left), text(right)) == (self.shows, "value") else None
                )
        return None


def accessor_code(accessor: Node | None) -> list[Node]:
    """Its statements, with the expression in place of one that only holds an expression."""
    if accessor and accessor.type != "arrow_expression_clause":
        accessor = accessor.child_by_field_name("body")
    holders = ("return_statement", "expression_statement")
    return [
        (parts(each) or [each])[0] if each.type in holders else each for each in parts(accessor)
    ]


def _own_field(node: Node) -> str | None:
    is_own = node.type == "identifier" or text(node.child_by_field_name("expression")) == "this"
    return simple_name(node) if is_own else None


def _members(part: Part) -> list[Member]:
    found = []
    if part.node.type == "record_declaration":
        for each in parts_of_type(first(part.node, "parameter_list"), "parameter"):
            held, both = syntax.field(each, "type"), {"get": each, "set": each}
            found.append(
                Member(simple_name(each), part, each, held, frozenset({"public"}), None, both)
            )
    for node in part.body:
        if node.type == "field_declaration" and (fields := first(node, "variable_declaration")):
            held, modifiers = syntax.field(fields, "type"), syntax.modifiers(node)
            for each in parts_of_type(fields, "variable_declarator"):
                initial = syntax.after_equals(each)
                found.append(Member(simple_name(each), part, node, held, modifiers, initial, None))
        elif node.type == "property_declaration":
            accessors = {
                "get" if syntax.has_token(each, "get") else "set": each
                for each in parts(node.child_by_field_name("accessors"))
            }
            if arrow := first(node, "arrow_expression_clause"):
                accessors["get"] = arrow
            held, modifiers = syntax.field(node, "type"), syntax.modifiers(node)
            initial = syntax.after_equals(node)
            found.append(Member(simple_name(node), part, node, held, modifiers, initial, accessors))
    return found


@dataclass(eq=False)
class Declared:
    """A type of the source."""

    name: str  # As .NET has it: Game.Outer`1+Inner.
    simple_name: str
    kind: str  # class, struct, interface, enum or delegate.
    parameters: tuple[str, ...]  # Those of the types around it come first.
    parts: list[Part] = field(default_factory=list)
    rival: Place | None = None  # Of another declaration, with the same name and other text.

    @property
    def place(self) -> Place:
        return self.parts[0].file.place(self.parts[0].node)

    @property
    def order(self) -> tuple[int, int]:
        return self.parts[0].file.order, self.parts[0].node.start_byte

    @property
    def doc(self) -> str:
        return next(filter(None, (syntax.doc_comment(each.node) for each in self.parts)), "")

    @cached_property
    def modifiers(self) -> frozenset[str]:
        return frozenset().union(*(syntax.modifiers(each.node) for each in self.parts))

    @cached_property
    def members(self) -> list[Member]:
        return [member for part in self.parts for member in _members(part)]

    @cached_property
    def members_by_name(self) -> dict[str, Member]:
        own = (m for m in self.members if not first(m.node, "explicit_interface_specifier"))
        return {member.name: member for member in own}

    @cached_property
    def shown_by(self) -> dict[str, Member]:
        """For a field's name, the first property that returns it."""
        return {member.shows: member for member in reversed(self.members) if member.shows}

    @cached_property
    def methods(self) -> dict[str, list[tuple[Part, Node]]]:
        """By name. Constructors are under the empty name."""
        found: dict[str, list[tuple[Part, Node]]] = {}
        for part in self.parts:
            for node in part.body:
                if node.type == "method_declaration":
                    found.setdefault(simple_name(node), []).append((part, node))
                elif node.type == "constructor_declaration" and "static" not in syntax.modifiers(
                    node
                ):
                    found.setdefault("", []).append((part, node))
        return found


def with_arity(name: str, arity: int) -> str:
    return f"{name}`{arity}" if arity else name


def _tokens(node: Node) -> list[str]:
    return text(node).split()


class Declarations:
    def __init__(self, files: list[File]) -> None:
        self.types: dict[str, Declared] = {}
        self.namespaces: set[str] = set()
        self.global_usings: dict[str, Node] = {}
        self._parts: dict[tuple[File, int], Part] = {}
        self.top_levels = {file: Namespace("", None) for file in files}
        for file, namespace in self.top_levels.items():
            self._add_all(parts(file.root), file, namespace, None)

    def part_around(self, file: File, node: Node) -> Part | None:
        around: Node | None = node
        while around and around.type not in _TYPE_NODES:
            around = around.parent
        return self._parts.get((file, around.start_byte)) if around else None

    def _add_all(self, nodes: list[Node], file: File, space: Namespace, outer: Part | None) -> None:
        for node in nodes:
            if node.type == "using_directive":
                if syntax.has_token(node, "global"):
                    self.global_usings[text(node)] = node
                else:
                    space.usings.append(node)
            elif node.type.endswith("namespace_declaration"):
                inner = space
                for name in text(node.child_by_field_name("name")).split("."):
                    inner = Namespace(inner.qualify(name.strip().removeprefix("@")), inner)
                    self.namespaces.add(inner.name)
                self._add_all(parts(node.child_by_field_name("body") or node), file, inner, None)
            elif node.type in _TYPE_NODES:
                self._add(node, file, space, outer)
            elif node.is_error:
                self._add_all(parts(node), file, space, outer)

    def _add(self, node: Node, file: File, space: Namespace, outer: Part | None) -> None:
        own, short = syntax.type_parameters(node), simple_name(node)
        name = with_arity(short, len(own))
        name = f"{outer.declared.name}+{name}" if outer else space.qualify(name)
        if name in KNOWN:
            return
        kind = _TYPE_NODES[node.type]
        if kind == "record":
            kind = "struct" if syntax.has_token(node, "struct") else "class"
        parameters = (*(outer.declared.parameters if outer else ()), *own)
        declared = self.types.setdefault(name, Declared(name, short, kind, parameters))
        part = self._parts[file, node.start_byte] = Part(declared, node, file, space, outer)
        earlier = declared.parts[0].node if declared.parts else None
        if not earlier or "partial" in syntax.modifiers(node) & syntax.modifiers(earlier):
            declared.parts.append(part)
        elif _tokens(node) != _tokens(earlier):
            declared.rival = declared.rival or file.place(node)
        self._add_all(part.body, file, space, part)

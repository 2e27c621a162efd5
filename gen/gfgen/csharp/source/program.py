"""Looks names up by C#'s rules: nested and inherited types, namespaces, aliases and `using`."""

import re
from collections.abc import Iterator
from functools import cached_property

from tree_sitter import Node

from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.declarations import Declarations, Declared, Member, Namespace, with_arity
from gfgen.csharp.source.files import File
from gfgen.csharp.source.syntax import UnclearError, first, parts, simple_name, text
from gfgen.csharp.source.types import Context, Type, open_type

_MAX_BASES = 64
_FRAMEWORK_NAMESPACES = {
    name[:end] for name in framework.KNOWN for end, char in enumerate(name) if char == "."
}
_WELL_KNOWN = ("System", "Microsoft.Xna", "GameFramework")
# These have types with XNA's names and other layouts.
_LOOKALIKES = ("System.Drawing", "System.Numerics", "System.Windows")
_GLOBAL = Context(Namespace("", None))


def _is_like_interface(held: Type) -> bool:
    return held.origin == "missing" and bool(re.match(r"I[A-Z][a-z]", held.name))


class Program:
    """All of the source. A lookup gives a Type, a namespace's name, or None."""

    def __init__(self, files: list[File]) -> None:
        self.files = files
        self.declarations = Declarations(files)
        self._types = self.declarations.types
        self._namespaces = self.declarations.namespaces | _FRAMEWORK_NAMESPACES
        self._bases: dict[Type, list[Type]] = {}
        self._usings: dict[Namespace, tuple[dict[str, Type | str], list[Type | str]]] = {}
        self._broken = [file for file in files if file.bad_line]

    @property
    def types(self) -> list[Type]:
        return [open_type(each) for each in self._types.values()]

    def type(self, node: Node, context: Context) -> Type:
        match node.type:
            case "array_type":
                return self._array(node, context)
            case "nullable_type":
                held = self.type(syntax.field(node, "type"), context)
                # On a class, and on a parameter that may be one, ? is only a remark.
                is_plain = held.is_reference or self._is_loose_parameter(node, context)
                if is_plain or held.is_reference is None:
                    return held
                return Type(framework.NULLABLE, (held,))
        found = self.lookup(node, context)
        if isinstance(found, Type):
            return found
        arguments = tuple(self.type(each, context) for each in syntax.type_arguments(node))
        name = simple_name(node) if node.type.endswith("name") else syntax.excerpt(node)
        return Type(with_arity(name, len(arguments)), arguments, "missing")

    def _array(self, node: Node, context: Context) -> Type:
        """`int[][,]` is a plain array of `int[,]`."""
        ranks = []
        while node.type == "array_type":
            commas = [each for each in syntax.field(node, "rank").children if each.type == ","]
            ranks.append(f"[{',' * len(commas)}]")
            node = syntax.field(node, "type")
        held = self.type(node, context)
        for rank in ranks:
            held = Type(rank, (held,))
        return held

    def _is_loose_parameter(self, nullable: Node, context: Context) -> bool:
        name, around = text(syntax.field(nullable, "type")), nullable.parent
        if name not in dict(context.bindings):
            return False
        while around:
            for clause in syntax.parts_of_type(around, "type_parameter_constraints_clause"):
                given = [text(each) for each in parts(clause)]
                if given[0] == name and {"struct", "unmanaged"} & set(given):
                    return False
            around = around.parent
        return True

    def lookup(self, node: Node, context: Context) -> Type | str | None:
        """Takes a type's name, or an expression that may be one."""
        if node.type == "predefined_type":
            name = framework.KEYWORDS.get(text(node))
            return Type(name) if name else None
        if node.type not in ("identifier", "member_access_expression") and "name" not in node.type:
            return None
        arguments = tuple(self.type(each, context) for each in syntax.type_arguments(node))
        name = with_arity(simple_name(node), len(arguments))
        if node.type in ("identifier", "generic_name"):
            return self._unqualified(name, arguments, context)
        left = node.children[0]
        holder = "" if text(left) == "global" else self.lookup(left, context)
        return None if holder is None else self._within(holder, name, arguments)

    def _within(self, holder: Type | str, name: str, given: tuple[Type, ...]) -> Type | str | None:
        if isinstance(holder, Type):
            for owner in self.lineage(holder):
                if nested := self._types.get(f"{owner.name}+{name}"):
                    return Type(nested.name, owner.arguments + given, declared=nested)
            return None
        full = f"{holder}.{name}" if holder else name
        if full in self._types or full in framework.KNOWN:
            return Type(full, given, declared=self._types.get(full))
        return full if full in self._namespaces else None

    def _unqualified(
        self, name: str, given: tuple[Type, ...], context: Context
    ) -> Type | str | None:
        if bound := dict(context.bindings).get(name):
            return bound
        for owner in context.owners:
            if found := self._within(owner, name, given):
                return found
        space: Namespace | None = context.namespace
        is_all_known = True
        while space:
            aliases, used = self.usings(space)
            if found := self._within(space.name, name, given) or aliases.get(name):
                return found
            if found := self._among(used, name, given):
                return found
            is_all_known = is_all_known and all(map(self._is_known, used))
            space = space.outer
        implicit = framework.IMPLICIT_USINGS + framework.XNA_USINGS * is_all_known
        return self._among(list(implicit), name, given)

    def _among(self, used: list[Type | str], name: str, given: tuple[Type, ...]) -> Type | None:
        found = (self._within(each, name, given) for each in used)
        return next((each for each in found if isinstance(each, Type)), None)

    def _is_known(self, used: Type | str) -> bool:
        if isinstance(used, Type) or used in self.declarations.namespaces:
            return True
        return used.startswith(_WELL_KNOWN) and not used.startswith(_LOOKALIKES)

    def usings(self, space: Namespace) -> tuple[dict[str, Type | str], list[Type | str]]:
        """The aliases, and the namespaces and types whose contents need no qualifier."""
        if space not in self._usings:
            # The lines of one level do not see each other.
            self._usings[space] = {}, []
            aliases, used = self._read_usings(space.usings, Context(space))
            if not space.outer:
                aliases, used = self._global_usings[0] | aliases, used + self._global_usings[1]
            self._usings[space] = aliases, used
        return self._usings[space]

    @cached_property
    def _global_usings(self) -> tuple[dict[str, Type | str], list[Type | str]]:
        self._usings[_GLOBAL.namespace] = {}, []
        return self._read_usings(list(self.declarations.global_usings.values()), _GLOBAL)

    def _read_usings(
        self, nodes: list[Node], context: Context
    ) -> tuple[dict[str, Type | str], list[Type | str]]:
        aliases: dict[str, Type | str] = {}
        used: list[Type | str] = []
        for node in filter(parts, nodes):
            target = parts(node)[-1]
            found = self.lookup(target, context)
            if syntax.has_token(node, "="):
                aliases[simple_name(node)] = found or self.type(target, context)
            else:
                used.append(found or text(target))
        return aliases, used

    # Inheritance.

    def bases(self, held: Type) -> list[Type]:
        """The base class, if one is named, and then the interfaces."""
        if held not in self._bases:
            self._bases[held] = []
            found = [
                self.type(each.child_by_field_name("type") or each, Context.inside(part, held))
                for part in (held.declared.parts if held.declared else ())
                for each in parts(first(part.node, "base_list"))
                if each.type != "argument_list"
            ]
            self._bases[held] = sorted(found, key=lambda e: (e.kind == "interface", not e.kind))
        return self._bases[held]

    def base(self, held: Type) -> Type | None:
        """A missing type counts, unless it is named as interfaces are."""
        bases = self.bases(held) if held.kind == "class" else []
        classes = (
            each for each in bases if each.kind != "interface" and not _is_like_interface(each)
        )
        return next((each for each in classes if each.name != framework.OBJECT), None)

    def lineage(self, held: Type) -> list[Type]:
        """The type and its base classes, nearest first."""
        found = [held]
        while len(found) <= _MAX_BASES and (base := self.base(found[-1])) and base not in found:
            found.append(base)
        return found

    def supertypes(self, held: Type) -> list[Type]:
        """The type, its base classes and all of their interfaces."""
        found = [held]
        for each in found:  # It grows on the way.
            if len(found) <= 4 * _MAX_BASES and each.kind != "enum":
                found += [base for base in self.bases(each) if base not in found]
        return found

    @cached_property
    def _subtypes(self) -> dict[str, list[Type]]:
        found: dict[str, list[Type]] = {}
        for held in self.types:
            for name in dict.fromkeys(base.name for base in self.supertypes(held)[1:]):
                found.setdefault(name, []).append(held)
        return found

    def subtypes(self, held: Type) -> list[Type]:
        """Those of the source, for any arguments of `held`. Generic ones are open."""
        return self._subtypes.get(held.name, [])

    # Members.

    def member(self, held: Type | None, name: str) -> tuple[Member, Context] | None:
        for owner in self.lineage(held) if held else ():
            if owner.declared and (found := owner.declared.members_by_name.get(name)):
                return found, Context.inside(found.part, owner)
        return None

    def visible_types(self, context: Context) -> Iterator[Type]:
        """Those whose static members need no qualifier."""
        yield from context.owners
        space: Namespace | None = context.namespace
        while space:
            yield from (each for each in self.usings(space)[1] if isinstance(each, Type))
            space = space.outer

    @cached_property
    def extensions(self) -> dict[str, list[Type]]:
        """The static classes that have a method of each name."""
        found: dict[str, list[Type]] = {}
        for held in self.types:
            if held.declared and "static" in held.declared.modifiers:
                for name in held.declared.methods:
                    found.setdefault(name, []).append(held)
        return found

    def check_whole(self, declared: Declared) -> None:
        """Raises unless the source gives one complete account of the type."""
        name = declared.simple_name
        if declared.rival:
            raise UnclearError(declared.rival, f"{name} is also declared at {declared.place.short}")
        files = [part.file for part in declared.parts]
        if "partial" in declared.modifiers:
            files += [file for file in self._broken if name in file.text]
        for file in files:
            if file.bad_line:
                place = syntax.Place(file.path, file.bad_line)
                raise UnclearError(place, f"a file that declares {name} does not parse")

    def check_has_no_lost_reader(self, declared: Declared) -> None:
        """Raises if a file that does not parse names the type, and may hold its reader."""
        name = declared.simple_name
        for file in self._broken:
            if "ContentTypeReader" in file.text and re.search(rf"\b{name}\s*[>;]", file.text):
                place = syntax.Place(file.path, file.bad_line or 1)
                raise UnclearError(place, f"a file that may have a reader of {name} does not parse")

"""A C# type, with its type arguments filled in."""

import re
from dataclasses import dataclass, field, replace
from typing import Literal

from gfgen.csharp.source import framework
from gfgen.csharp.source.declarations import Declared, Namespace, Part

_KEYWORDS = {name: keyword for keyword, name in framework.KEYWORDS.items()}
_REFERENCES = {
    *(framework.OBJECT, framework.STRING, framework.LIST, framework.DICTIONARY),
    *(framework.TEXTURE, framework.EXTERNAL_REFERENCE),
    *(*framework.STOCK, *framework.INTERFACES, *framework.OTHER_CLASSES),
    *(name for name, spelling in framework.VALUES.items() if spelling in ("curve", "frustum")),
}


@dataclass(frozen=True)
class Type:
    name: str  # As .NET has it. "[]" and "[,]" are arrays of the one argument.
    arguments: tuple["Type", ...] = ()
    # A missing type is in neither the source nor the framework, and its name is as written.
    origin: Literal["found", "missing", "parameter"] = "found"
    declared: Declared | None = field(default=None, compare=False)

    @property
    def is_array(self) -> bool:
        return self.name.startswith("[")

    @property
    def is_reference(self) -> bool | None:
        """None if nothing says whether it is a class or a struct."""
        if self.declared:
            return self.declared.kind not in ("struct", "enum")
        return self.is_array or self.name in _REFERENCES if self.origin == "found" else None

    @property
    def is_abstract(self) -> bool:
        return bool(self.declared and "abstract" in self.declared.modifiers)

    @property
    def kind(self) -> str:
        """That of its declaration, for the framework's enums and interfaces too."""
        if self.declared:
            return self.declared.kind
        if self.name in framework.INTERFACES:
            return "interface"
        return "enum" if self.name in framework.ENUMS else ""

    @property
    def simple_name(self) -> str:
        return re.split(r"[.+]", self.name)[-1].partition("`")[0]

    @property
    def dotnet(self) -> str:
        """As a content file spells it, without assemblies."""
        if self.is_array:
            return self.arguments[0].dotnet + self.name
        arguments = ",".join(f"[{each.dotnet}]" for each in self.arguments)
        return f"{self.name}[{arguments}]" if arguments else self.name

    @property
    def size(self) -> int:
        """How many names it is made of."""
        return 1 + sum(each.size for each in self.arguments)

    def first_with(self, origin: str) -> "Type | None":
        """Itself or an argument, at any depth."""
        inner = (each.first_with(origin) for each in self.arguments)
        return self if self.origin == origin else next(filter(None, inner), None)

    @property
    def is_settled(self) -> bool:
        """Whether it is known in full: no part is missing, or is a type parameter."""
        return self.origin == "found" and all(each.is_settled for each in self.arguments)

    def match(self, other: "Type") -> dict[str, "Type"] | None:
        """What its type parameters must stand for, for it to be `other`."""
        if self.origin == "parameter":
            return {self.name: other}
        if (self.name, len(self.arguments)) != (other.name, len(other.arguments)):
            return None
        found: dict[str, Type] = {}
        for own, theirs in zip(self.arguments, other.arguments, strict=True):
            inner = own.match(theirs)
            if inner is None or any(found.setdefault(k, v) != v for k, v in inner.items()):
                return None
        return found

    def given(self, bindings: dict[str, "Type"]) -> "Type":
        """With these in place of its type parameters."""
        if self.origin == "parameter":
            return bindings.get(self.name, self)
        return replace(self, arguments=tuple(each.given(bindings) for each in self.arguments))

    def __str__(self) -> str:
        if self.is_array:
            return f"{self.arguments[0]}{self.name}"
        name = _KEYWORDS.get(self.name, self.simple_name)
        return f"{name}<{', '.join(map(str, self.arguments))}>" if self.arguments else name


def open_type(declared: Declared) -> Type:
    """The type as its own declaration sees it."""
    arguments = tuple(Type(name, origin="parameter") for name in declared.parameters)
    return Type(declared.name, arguments, declared=declared)


@dataclass(frozen=True)
class Context:
    """Where a name is written, and what the type parameters stand for there."""

    namespace: Namespace
    part: Part | None = None
    bindings: tuple[tuple[str, Type], ...] = ()  # A later one hides an earlier one.

    @staticmethod
    def inside(part: Part, owner: Type) -> "Context":
        bindings = zip(part.declared.parameters, owner.arguments, strict=False)
        return Context(part.namespace, part, tuple(bindings))

    @property
    def owners(self) -> list[Type]:
        """The types around the name, innermost first."""
        found, part = [], self.part
        while part:
            arguments = tuple(held for _, held in self.bindings[: len(part.declared.parameters)])
            found.append(Type(part.declared.name, arguments, declared=part.declared))
            part = part.outer
        return found

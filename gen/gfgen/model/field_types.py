"""The types that a field can have, and how C spells each."""

from dataclasses import dataclass, field
from typing import Literal

from gfgen.model.naming import Stem, pascal_case


@dataclass(frozen=True)
class FieldType:
    spelling: str  # As a schema writes it, with aliases resolved.

    @property
    def word(self) -> str:
        """Its part in a collection's C name. Types that are the same in C share it."""
        return pascal_case(self.spelling)

    @property
    def specifier(self) -> str:
        """The C type name that a declaration starts with."""
        raise NotImplementedError

    @property
    def qualifier(self) -> str:
        """What goes before the specifier: `const ` or nothing."""
        return ""

    @property
    def by_pointer(self) -> bool:
        """Whether a field holds a pointer to the value, as for a .NET class."""
        return False

    @property
    def needs(self) -> tuple[str, ...]:
        """The C types that must be complete before a field of this type."""
        return () if self.by_pointer else (self.specifier,)

    def declarator(self, name: str) -> str:
        return f"*{name}" if self.by_pointer else name

    def declare(self, name: str, lookup: str = "") -> str:
        """A C declaration, such as `Item *name[4]`. The name may start with `*`.

        `lookup` goes right before the type's name.
        """
        return f"{self.qualifier}{lookup}{self.specifier} {self.declarator(name)}"


@dataclass(frozen=True)
class Builtin(FieldType):
    """A number, a math type, `string`, `bytes` or `any`."""

    c_name: str
    size: int  # In C, on a 64-bit machine.
    align: int
    kind: Literal["bool", "signed", "unsigned", "float", "char", "compound", "class", "view"]
    dotnet: str = ""  # Its full .NET name.
    aliases: str = ""  # Besides its C name and its .NET class, with spaces between.
    parts: tuple[tuple[str, "Builtin"], ...] = ()  # Of a compound: each number and its C path.

    @property
    def specifier(self) -> str:
        return self.c_name

    @property
    def by_pointer(self) -> bool:
        return self.kind == "class"

    @property
    def dotnet_class(self) -> str:
        return self.dotnet.rpartition(".")[2]

    @property
    def range(self) -> range:
        """The values of an integer or a char."""
        half = 1 << (8 * self.size - 1)
        return range(-half, half) if self.kind == "signed" else range(2 * half)


@dataclass(frozen=True)
class Named(FieldType):
    """A type that the schema or the runtime names. Its spelling is its key in the schema."""

    c_name: str
    stem: Stem

    @property
    def specifier(self) -> str:
        return self.c_name


@dataclass(frozen=True)
class EnumType(Named):
    """See `Types.enums` for its constants."""

    integer: Builtin


@dataclass(frozen=True)
class StructType(Named):
    """See `Types.structs` for its fields."""

    is_class: bool
    stands_for: Builtin | None

    @property
    def by_pointer(self) -> bool:
        return self.is_class


@dataclass(frozen=True)
class StockAsset(Named):
    @property
    def word(self) -> str:
        return self.stem.pascal

    @property
    def by_pointer(self) -> bool:
        return True


@dataclass(frozen=True)
class Handle(FieldType):
    target: StructType | None  # None for the tasks of a stock agent.
    c_name: str

    @property
    def word(self) -> str:
        if not self.target or self.c_name.endswith("TaskHandle"):
            return self.c_name
        return f"{self.target.word}Handle"

    @property
    def specifier(self) -> str:
        return self.c_name


@dataclass(frozen=True)
class FixedString(FieldType):
    length: int  # With the NUL.
    constant: str = field(default="", compare=False)  # The C name of the length, if it has one.

    @property
    def word(self) -> str:
        return f"String{self.length}"

    @property
    def specifier(self) -> str:
        return "char"

    def declarator(self, name: str) -> str:
        return _array_declarator(name, self.constant or self.length)


@dataclass(frozen=True)
class FixedArray(FieldType):
    element: FieldType
    length: int
    constant: str = field(default="", compare=False)

    @property
    def word(self) -> str:
        return f"{self.element.word}x{self.length}"

    @property
    def specifier(self) -> str:
        return self.element.specifier

    @property
    def qualifier(self) -> str:
        return self.element.qualifier

    @property
    def needs(self) -> tuple[str, ...]:
        return self.element.needs

    def declarator(self, name: str) -> str:
        return self.element.declarator(_array_declarator(name, self.constant or self.length))


def _array_declarator(name: str, length: int | str) -> str:
    return f"({name})[{length}]" if name.startswith("*") else f"{name}[{length}]"


@dataclass(frozen=True)
class Pointer(FieldType):
    """`ptr`, `ptr<T>`, `shared<T>` or `asset<T>`. For `any`, the last two are a GfAny."""

    kind: Literal["ptr", "shared", "asset"]
    target: FieldType | None
    is_const: bool = False  # Of what it points to.

    @property
    def _is_target(self) -> bool:
        if self.target is None:
            return False
        held = unwrapped(self.target)
        is_any = isinstance(held, Builtin) and held.spelling == "any"
        return held.by_pointer or (self.kind != "ptr" and is_any)

    @property
    def word(self) -> str:
        target = self.target.word if self.target else ""
        return "Const" * self.is_const + (target if self._is_target else f"{target}Ptr")

    @property
    def _leads_to_pointers(self) -> bool:
        """Whether `const` must then follow their star, as in `Item *const *`."""
        if self.target is None or self._is_target:
            return False
        return is_pointer(innermost(self.target))

    @property
    def qualifier(self) -> str:
        if self.is_const and not self._leads_to_pointers:
            return "const "
        return self.target.qualifier if self.target else ""

    @property
    def specifier(self) -> str:
        return self.target.specifier if self.target else "void"

    @property
    def needs(self) -> tuple[str, ...]:
        return pointee_needs(self.target) if self.target else ()

    def declarator(self, name: str) -> str:
        pointer = name if self._is_target else f"*{name}"
        if not self.target:
            return pointer
        if not (self.is_const and self._leads_to_pointers):
            return self.target.declarator(pointer)
        held = unwrapped(self.target)
        while isinstance(held, FixedArray):
            pointer, held = _array_declarator(pointer, held.length), unwrapped(held.element)
        return held.declarator(f"const {pointer}")


@dataclass(frozen=True)
class CString(Pointer):
    """`cstring`: a `const char *`."""

    @property
    def word(self) -> str:
        return "Cstring"

    @property
    def specifier(self) -> str:
        return "char"


def is_pointer(field_type: FieldType) -> bool:
    """Whether it is a pointer in C."""
    held = unwrapped(field_type)
    return "*" in held.declarator("") if isinstance(held, Pointer) else held.by_pointer


def integer_of(field_type: FieldType) -> Builtin | None:
    """How a bool, an integer, a char or an enum is stored. None for any other type."""
    held = unwrapped(field_type)
    if isinstance(held, EnumType):
        return held.integer
    if isinstance(held, Builtin) and held.kind in ("bool", "signed", "unsigned", "char"):
        return held
    return None


def innermost(field_type: FieldType) -> FieldType:
    """What a fixed array holds, through all of its dimensions; for any other type, itself."""
    held = unwrapped(field_type)
    return innermost(held.element) if isinstance(held, FixedArray) else held


def pointee_needs(target: FieldType) -> tuple[str, ...]:
    """C allows a pointer to an incomplete struct, but not to an array of them."""
    return target.needs if isinstance(unwrapped(target), FixedArray | Pointer) else ()


@dataclass(frozen=True)
class Wire(FieldType):
    """`object<T>` or `raw<T>`: T in C, with or without a reader index in a file."""

    indexed: bool
    inner: FieldType

    @property
    def word(self) -> str:
        return self.inner.word

    @property
    def specifier(self) -> str:
        return self.inner.specifier

    @property
    def qualifier(self) -> str:
        return self.inner.qualifier

    @property
    def by_pointer(self) -> bool:
        return self.inner.by_pointer

    @property
    def needs(self) -> tuple[str, ...]:
        return self.inner.needs

    def declarator(self, name: str) -> str:
        return self.inner.declarator(name)


def unwrapped(field_type: FieldType) -> FieldType:
    """The type without `object<>` and `raw<>` around it."""
    while isinstance(field_type, Wire):
        field_type = field_type.inner
    return field_type


@dataclass(frozen=True)
class Collection(FieldType):
    """A type for which gfgen defines a struct, named by `stem`."""

    stem: Stem
    collection_word: str

    @property
    def word(self) -> str:
        return self.collection_word

    @property
    def specifier(self) -> str:
        return self.stem.pascal


@dataclass(frozen=True)
class Sequence(Collection):
    kind: Literal["list", "array"]
    element: FieldType


@dataclass(frozen=True)
class Map(Collection):
    key: FieldType
    value: FieldType

    @property
    def entry(self) -> str:
        """The C struct of one item."""
        return f"{self.stem.pascal}Entry"


@dataclass(frozen=True)
class Optional(Collection):
    value: FieldType

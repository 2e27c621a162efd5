"""Resolves the names and type expressions of one schema."""

import re
from collections.abc import Callable
from typing import Literal

from gfgen.errors import did_you_mean, quote
from gfgen.model.builtins import ALIASES, ANY, BUILTINS, BYTES, CSTRING, STOCK_ASSETS, U8
from gfgen.model.constants import build_constants
from gfgen.model.field_types import (
    Collection,
    FieldType,
    FixedArray,
    FixedString,
    Handle,
    Map,
    Optional,
    Pointer,
    Sequence,
    StockAsset,
    StructType,
    Wire,
)
from gfgen.model.naming import Namer, Stem, snake_case
from gfgen.model.project import project_name
from gfgen.model.reserved import POSIX_NAMES, STATE_LOCALS
from gfgen.schema.positions import KeyPath
from gfgen.schema.source import Schema
from gfgen.schema.type_syntax import MAX_TYPE_DEPTH, BadTypeError, TypeSyntax, parse_type

MAX_ARRAY_LENGTH = 1 << 24
MAX_TYPE_SPELLING = 1024

_WITH_ONE_TYPE = "list array optional handle ptr shared asset object raw"
GENERIC_FORMS = {
    "[]": "T[N]",
    "string": "string<N>",
    "map": "map<K, V>",
    **{name: f"{name}<T>" for name in _WITH_ONE_TYPE.split()},
}
_MACHINE_SIZED = ("size_t", "ssize_t", "usize", "isize", "intptr_t", "uintptr_t", "ptrdiff_t")


class _AlreadyReportedError(Exception):
    """The type depends on an entry that has an error of its own."""


class Scope:
    """What every part of the model works from: the schema, its named types and the C names."""

    def __init__(self, schema: Schema, namer: Namer, collection_stem: Stem) -> None:
        self.document = schema.document
        self.diagnostics = schema.diagnostics
        self.namer = namer
        if schema.document.project.output == "single":
            namer.reserve(POSIX_NAMES, "belongs to the system's headers, which NAME.c includes")
        if schema.document.state:
            namer.reserve(STATE_LOCALS, "is a variable in a state's code")
        self.constants = build_constants(schema, namer)
        self.declared: dict[str, FieldType] = {}
        self.collections: dict[str, tuple[Collection, KeyPath]] = {}  # By C name, with first use.
        self.stock_assets: dict[str, StockAsset] = {}  # Those that some type mentions.
        self.uses_any = False
        self._collection_stem = collection_stem
        self._project = project_name(schema)
        self._numbers = {each.c_name: str(each.value) for each in self.constants.values()}
        self._dropped = schema.dropped
        self._unusable: set[str] = set()
        self._open_roots: list[str] = []
        self._path: KeyPath = ()

    def error(self, path: KeyPath, message: str) -> None:
        self.diagnostics.error(path, message)

    def own_name(self, public: str, owner: KeyPath) -> str:
        """Claims an internal form of a name, which no other project's code has."""
        project = snake_case(self._project)
        return self.namer.claim(f"{project}_{public}_", owner)

    def was_dropped(self, *path: str) -> bool:
        """Whether this key, or a table around it, was malformed: its absence needs no error."""
        return any(path[:length] in self._dropped for length in range(1, len(path) + 1))

    def _is_unusable(self, name: str) -> bool:
        dropped = self.was_dropped("type", name) or self.was_dropped("enum", name)
        return dropped or name in self._unusable

    def mark_unusable(self, name: str) -> None:
        """Silences further errors about a name whose own entry is wrong."""
        self._unusable.add(name)

    def resolve(self, text: str, path: KeyPath, described: str) -> FieldType | None:
        """The type that `text` spells, or None after an error at `path`."""
        outer_path, self._path = self._path, path
        try:
            return self._resolve(parse_type(text))
        except BadTypeError as error:
            self.error(path, f"{error.problem} in {described}{error.advice}")
        except _AlreadyReportedError:
            pass
        finally:
            self._path = outer_path
        return None

    def struct(self, name: str, path: KeyPath, described: str) -> StructType | None:
        """The `[type]` of this name, or None after an error at `path`."""
        found = self.declared.get(name)
        if isinstance(found, StructType):
            return found
        if name in self.document.type or self._is_unusable(name):
            return None
        if found or name in BUILTINS:
            self.error(path, f"{described} needs a [type], and {quote(name)} is not one")
        else:
            advice = did_you_mean(name, self.document.type) or "; declare it under [type]"
            self.error(path, f"unknown type {quote(name)} in {described}{advice}")
        return None

    def root(self, name: str) -> FieldType | None:
        """What `[content.name]` says with `is`, or None after an error."""
        path = ("content", name, "is")
        if name in self._open_roots or len(self._open_roots) > MAX_TYPE_DEPTH:
            self.error(path, f"content.{name} is defined by itself, or through too many names")
            self._unusable.add(name)
        if name not in self.declared and name not in self._unusable:
            self._open_roots.append(name)
            target = self.resolve(self.document.content[name].is_ or "", path, f"content.{name}")
            self._open_roots.pop()
            if target:
                self.declared[name] = target
            else:
                self._unusable.add(name)
        return self.declared.get(name)

    def _resolve(self, syntax: TypeSyntax) -> FieldType:
        resolved = self._generic(syntax) if syntax.arguments else self._named(syntax.name)
        if len(resolved.spelling) > MAX_TYPE_SPELLING:
            raise BadTypeError(f"type longer than {MAX_TYPE_SPELLING} characters")
        if isinstance(resolved, StockAsset):
            self.stock_assets[resolved.c_name] = resolved
        self.uses_any |= resolved is ANY
        return resolved

    def _named(self, name: str) -> FieldType:
        content = self.document.content.get(name)
        if content and content.is_ is not None and name not in self.declared:
            self.root(name)
        if name in self.declared:
            return self.declared[name]
        if self._is_unusable(name) or self.was_dropped("content", name, "is"):
            raise _AlreadyReportedError
        canonical = "any" if name == "object" else ALIASES.get(name, name)
        if canonical == "ptr":
            return Pointer("ptr", "ptr", None)
        if canonical == "cstring":
            return CSTRING
        found = BUILTINS.get(canonical) or STOCK_ASSETS.get(canonical)
        if found:
            return found
        if canonical in GENERIC_FORMS:
            raise BadTypeError(
                f"incomplete type {quote(name)}", f"; write {GENERIC_FORMS[canonical]}"
            )
        if name in _MACHINE_SIZED:
            raise BadTypeError(f"unknown type {quote(name)}", "; use a fixed size, such as u64")
        known = [*self.declared, *BUILTINS, "cstring", *STOCK_ASSETS, *ALIASES]
        raise BadTypeError(f"unknown type {quote(name)}", did_you_mean(name, known))

    def _length(self, given: TypeSyntax | int) -> tuple[int, str]:
        """The number, and its name in C if a constant gave it."""
        if isinstance(given, int):
            return _checked_length(given, str(given)), ""
        if constant := self.constants.get(given.name):
            shown = f"{given.name} = {constant.value}"
            return _checked_length(constant.value, shown), constant.c_name
        if given.name in self.document.const or self.was_dropped("const", given.name):
            raise _AlreadyReportedError
        advice = did_you_mean(given.name, self.constants) or "; write a number, or a [const]"
        raise BadTypeError(f"unknown constant {quote(given.name)}", advice)

    @staticmethod
    def _array(element: FieldType, length: int, constant: str) -> FixedArray:
        inner, bracket, lengths = element.spelling.rpartition(">")
        head, first_bracket, rest = lengths.partition("[")
        spelling = f"{inner}{bracket}{head}[{length}]{first_bracket}{rest}"
        return FixedArray(spelling, element, length, constant)

    def _pointer(self, syntax: TypeSyntax) -> Pointer:
        is_const = syntax.name == "const" and len(syntax.arguments) == 1
        if is_const and isinstance(syntax.arguments[0], TypeSyntax):
            syntax = syntax.arguments[0]
        if syntax == TypeSyntax("void"):
            return Pointer("ptr<const void>" if is_const else "ptr", "ptr", None, is_const)
        target = self._resolve(syntax)
        return Pointer(f"ptr<{'const ' * is_const}{target.spelling}>", "ptr", target, is_const)

    def _generic(self, syntax: TypeSyntax) -> FieldType:
        name = ALIASES.get(syntax.name, syntax.name)
        if name == "const":
            raise BadTypeError("misplaced 'const'", "; only ptr<const T> takes it")
        if name not in GENERIC_FORMS:
            advice = did_you_mean(name, GENERIC_FORMS)
            raise BadTypeError(f"unknown generic type {quote(syntax.name)}", advice)
        match name, syntax.arguments:
            case "handle", [TypeSyntax(task, ())] if self._is_stock_task(task):
                return Handle(f"handle<{task}>", None, self.namer.stem(task).task.handle)
            case "handle", [TypeSyntax(task, ())] if self.was_dropped("task", task, "agent"):
                raise _AlreadyReportedError
            case "[]", [TypeSyntax() as item, count]:
                return self._array(self._resolve(item), *self._length(count))
            case "string", [int() | TypeSyntax(_, ()) as count]:
                length, constant = self._length(count)
                return FixedString(f"string<{length}>", length, constant)
            case "ptr", [TypeSyntax() as pointee]:
                return self._pointer(pointee)
        arguments = [
            each if isinstance(each, int) else self._resolve(each) for each in syntax.arguments
        ]
        shown = [str(each) if isinstance(each, int) else each.spelling for each in arguments]
        spelling = f"{name}<{', '.join(shown)}>"
        match name, arguments:
            case "array", [element] if element is U8:
                return BYTES
            case "list" | "array", [FieldType() as element]:
                kind: Literal["list", "array"] = "list" if name == "list" else "array"
                return self._collection(
                    [element],
                    "List",
                    lambda stem, word: Sequence(spelling, stem, word, kind, element),
                )
            case "map", [FieldType() as key, FieldType() as value]:
                return self._collection(
                    [key, value],
                    "Map",
                    lambda stem, word: Map(spelling, stem, word, key, value),
                )
            case "optional", [FieldType() as value]:
                return self._collection(
                    [value],
                    "Optional",
                    lambda stem, word: Optional(spelling, stem, word, value),
                )
            case "handle", [FieldType() as target]:
                return self._handle(spelling, target)
            case "shared", [FieldType() as target]:
                return Pointer(spelling, "shared", target)
            case "asset", [FieldType() as target]:
                return Pointer(spelling, "asset", target)
            case "object" | "raw", [FieldType() as target]:
                return Wire(spelling, name == "object", target)
        raise BadTypeError(f"malformed type {quote(spelling)}", f"; write {GENERIC_FORMS[name]}")

    def _collection(
        self, parts: list[FieldType], kind: str, make: Callable[[Stem, str], Collection]
    ) -> Collection:
        words = [*(part.word for part in parts), kind]
        word, snake = "".join(words), "_".join(map(snake_case, words))
        # The project is in the name so that two schemas can share a source file.
        project = self._collection_stem
        made = make(Stem(project.pascal + word, f"{project.snake}_{snake}"), word)
        first, first_path = self.collections.setdefault(made.specifier, (made, self._path))
        if self._c_shape(first) != self._c_shape(made):
            raise BadTypeError(
                f"{quote(made.spelling)} needs the C name {quote(made.specifier)}",
                f", and so does {quote(first.spelling)} at {self.diagnostics.cite(first_path)}",
            )
        return made

    def _c_shape(self, collection: Collection) -> list[str]:
        """How C declares its parts, with each constant as its number."""
        parts = (each for each in vars(collection).values() if isinstance(each, FieldType))
        return [
            re.sub(r"(?<=\[)\w+", lambda n: self._numbers.get(n[0], n[0]), part.declare("x"))
            for part in parts
        ]

    def _is_stock_task(self, name: str) -> bool:
        table = self.document.task.get(name)
        return bool(table and table.agent) and name not in self.document.type

    def _handle(self, spelling: str, target: FieldType) -> Handle:
        name, document = target.spelling, self.document
        if isinstance(target, StructType):
            if name in document.pool or name in document.cache:
                return Handle(spelling, target, target.stem.handle)
            if name in document.task:
                return Handle(spelling, target, target.stem.task.handle)
        if self.was_dropped("pool", name) or self.was_dropped("cache", name):
            raise _AlreadyReportedError
        raise BadTypeError(
            f"nothing issues a {quote(spelling)}", f"; {name} needs a [pool], [cache] or [task]"
        )


def _checked_length(length: int, shown: str) -> int:
    if not 1 <= length <= MAX_ARRAY_LENGTH:
        raise BadTypeError(f"length {shown} is out of range", f"; use 1 to {MAX_ARRAY_LENGTH}")
    return length

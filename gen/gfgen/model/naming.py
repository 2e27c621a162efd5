"""Spells C names, and makes sure that no two things get the same one."""

import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass

from gfgen.errors import quote
from gfgen.model.reserved import KEYWORDS, why_not_global, why_not_member
from gfgen.schema.diagnostics import Diagnostics
from gfgen.schema.positions import KeyPath
from gfgen.schema.shape import dotted

MAX_NAME_LENGTH = 128

# A digit does not end a word before a lone capital, so Texture2D gives texture2d.
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z0-9])(?=[A-Z][a-z])")


def snake_case(name: str) -> str:
    return "_".join(filter(None, _WORD_BREAK.sub("_", name).lower().split("_")))


def pascal_case(name: str) -> str:
    return "".join(word[:1].upper() + word[1:] for word in name.split("_"))


@dataclass(frozen=True)
class Stem:
    """What the C names of one thing start with, prefix included."""

    pascal: str
    snake: str

    @property
    def upper(self) -> str:
        return self.snake.upper()

    @property
    def handle(self) -> str:
        """The handle type of a pool or a cache of this thing."""
        return f"{self.pascal}Handle"

    @property
    def task(self) -> "Stem":
        """The stem of a task that carries this thing. Its `handle` is the task's."""
        return Stem(f"{self.pascal}Task", f"{self.snake}_task")

    def spell(self, pattern: str) -> str:
        """In a pattern, {T}, {t} and {U} are the stem's three cases."""
        return pattern.format(T=self.pascal, t=self.snake, U=self.upper)


@dataclass(frozen=True)
class SharedName:
    """A public name for a type of the game's, which each schema that has the type offers.

    It stands for the first schema's `own` name, unless two schemas differ in its `meaning`.
    """

    public: str
    own: str
    type: str
    meaning: str

    @classmethod
    def of(cls, public: str, own: str, type_name: str, meaning: object) -> "SharedName":
        return cls(public, own, type_name, f"0x{zlib.crc32(repr(meaning).encode()):08X}")


class CNames:
    """Claimed names by role, such as `names.acquire`. A template can print no others."""

    def __init__(self, by_role: dict[str, str]) -> None:
        self.__dict__.update(by_role)

    def __getattr__(self, role: str) -> str:
        raise AttributeError(role)


@dataclass(frozen=True)
class _Offer:
    names: CNames
    role: str
    c_name: str
    owner: KeyPath


class Namer:
    """The file scope of the generated code."""

    def __init__(self, prefix: str, diagnostics: Diagnostics) -> None:
        self._prefix = prefix
        self._diagnostics = diagnostics
        self._owners: dict[str, KeyPath] = {}
        self._macros: set[str] = set()
        self._reported: set[frozenset[str | int]] = set()
        self._offers: list[_Offer] = []
        self._reasons: dict[str, str] = {}

    def reserve(self, names: Iterable[str], reason: str) -> None:
        """Refuses more names, for a schema that uses the feature that needs them."""
        self._reasons |= dict.fromkeys(names, reason)

    def stem(self, name: str) -> Stem:
        pascal = name if name[:1].isupper() else pascal_case(name)
        snake = "_".join(filter(None, [snake_case(self._prefix), snake_case(name)]))
        return Stem(pascal_case(self._prefix) + pascal, snake)

    def macro(self, name: str) -> str:
        """The C name of a constant. One that is in capitals already keeps its spelling."""
        words = [snake_case(self._prefix), name if name.isupper() else snake_case(name)]
        return "_".join(filter(None, words)).upper()

    def check_spelling(self, name: str, owner: KeyPath) -> bool:
        """Checks a schema's name for a thing, before C names are made from it."""
        if len(name) > MAX_NAME_LENGTH:
            problem = f"is longer than {MAX_NAME_LENGTH} characters"
        elif not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", name):
            problem = "must start with an ASCII letter, followed by letters, digits and _"
            if re.fullmatch(r"[A-Za-z][A-Za-z0-9_ -]*[A-Za-z0-9]", name):
                problem += f"; did you mean {quote(re.sub('[ -]+', '_', name))}?"
        elif name.endswith("_"):
            problem = "cannot end in _"
        elif owner[0] in ("type", "enum") and len(owner) == 2 and name in KEYWORDS:
            problem = "is a C or C++ keyword"
        else:
            return True
        self._diagnostics.error(owner, f"the name {quote(name)} {problem}")
        return False

    def claim(self, c_name: str, owner: KeyPath, *, macro: bool = False) -> str:
        """Takes a file-scope name for the schema entry at `owner`, or reports why not.

        `macro` marks a macro without arguments, which a field's name must avoid too.
        """
        reason = why_not_global(c_name) or self._reasons.get(c_name)
        if reason:
            message = f"the C name {quote(c_name)} {reason}; rename {_describe(owner)}"
            self._report_once(owner, message, owner)
        elif c_name in self._owners:
            self._report_clash(c_name, owner)
        self._owners.setdefault(c_name, owner)
        if macro:
            self._macros.add(c_name)
        return c_name

    def claim_all(self, owner: KeyPath, stem: Stem, **patterns: str) -> CNames:
        """Claims a name per role. `Stem.spell` says what a pattern is."""
        return CNames(
            {role: self.claim(stem.spell(text), owner) for role, text in patterns.items()}
        )

    def offer_all(self, names: CNames, owner: KeyPath, stem: Stem, **patterns: str) -> None:
        """Asks for more roles in `names`, for calls that no key turned on.

        A schema written before such a call existed may use its name, and must keep working. So
        `settle_offers` adds a role only if its name is still free, and templates test for it.
        """
        self._offers += (
            _Offer(names, role, stem.spell(text), owner) for role, text in patterns.items()
        )

    def settle_offers(self) -> None:
        """Call it once every other name is claimed."""
        for offer in self._offers:
            reason = why_not_global(offer.c_name)
            if holder := self._owners.get(offer.c_name):
                reason = f"is taken by {_describe(holder)} at {self._diagnostics.cite(holder)}"
            if reason:
                message = f"{_describe(offer.owner)} goes without {offer.c_name}, which {reason}"
                self._diagnostics.warning(offer.owner, message)
            else:
                self._owners[offer.c_name] = offer.owner
                setattr(offer.names, offer.role, offer.c_name)

    def note_foreign(self, c_name: str, owner: KeyPath) -> None:
        """Keeps generated names clear of one that the game's own header declares."""
        if c_name in self._owners:
            self._report_clash(c_name, owner)
        self._owners.setdefault(c_name, owner)

    def check_member(self, name: str, owner: KeyPath, described: str) -> None:
        """Call it once every macro is claimed."""
        reason = why_not_member(name)
        if name in self._macros:
            reason = f"is the macro for the entry at {self._diagnostics.cite(self._owners[name])}"
        if len(name) > MAX_NAME_LENGTH:
            reason = f"is longer than {MAX_NAME_LENGTH} characters"
        if reason:
            self._diagnostics.error(owner, f"the field name {quote(name)} in {described} {reason}")

    def _report_clash(self, c_name: str, owner: KeyPath) -> None:
        first, second = sorted([self._owners[c_name], owner], key=self._diagnostics.position)
        message = (
            f"{_describe(second)} needs the C name {quote(c_name)}, and so does "
            f"{_describe(first)} at {self._diagnostics.cite(first)}; rename one of them"
        )
        self._report_once(second, message, first, second)

    def _report_once(self, place: KeyPath, message: str, *owners: KeyPath) -> None:
        """One bad stem spoils the names of all its tables, and the first of them says enough."""
        stems = frozenset(owner[1] for owner in owners)
        if stems not in self._reported:
            self._diagnostics.error(place, message)
        if all(len(owner) == 2 for owner in owners):
            self._reported.add(stems)


def _describe(owner: KeyPath) -> str:
    if owner[0] == "project":
        return "the project"
    return f"{dotted(owner)}[{owner[-1]}]" if isinstance(owner[-1], int) else dotted(owner)

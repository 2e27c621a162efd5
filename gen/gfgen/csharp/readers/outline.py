"""Names each read after the member that its value ends up in."""

import re
from dataclasses import dataclass, field

from gfgen.csharp.readers.values import Home, Instance, Read
from gfgen.csharp.source import syntax
from gfgen.csharp.source.declarations import Member
from gfgen.csharp.source.types import Type

_MAX_HOLDERS = 8
_COUNT_WORD = re.compile(r"^(?:num(?:berOf)?|n|has)(?=[A-Z])|_?(?:[cC]ount|[lL]ength|[sS]ize)$|^n$")


@dataclass
class Field:
    name: str  # In C#'s spelling. Empty for a whole element of a collection.
    read: Read
    doc: str = ""
    inner: list["Field"] = field(default_factory=list)
    item: Type | None = None  # What C# makes of the inner fields.
    is_converted: bool = False  # C# keeps something that it computes from the value.

    @property
    def signature(self) -> tuple[object, ...]:
        inner = (each.signature for each in self.inner)
        return self.name, self.read.form, self.read.type, *inner


def public_face(member: Member) -> Member:
    """For a field that is not public, the property that shows it."""
    if "public" in member.modifiers:
        return member
    return member.part.declared.shown_by.get(member.name, member)


def member_doc(member: Member) -> str:
    behind = member.part.declared.members_by_name.get(member.shows or "", member)
    documented = (public_face(member), member, behind)
    return next(filter(None, (syntax.doc_comment(each.node) for each in documented)), "")


def member_name(member: Member) -> str:
    return re.sub(r"^[ms]?_+(?=[^\W\d])", "", public_face(member).name)


@dataclass
class _Trail:
    """The way from the asset, or from an element of a collection, down to a value."""

    words: list[str] = field(default_factory=list)
    member: Member | None = None
    collection: Instance | None = None
    element: Instance | None = None
    holder: Instance | None = None


def _trail(home: Home | None, root: Instance | None, variable: str | None = None) -> _Trail:
    trail = _Trail(holder=home.holder if home else None)
    for _ in range(_MAX_HOLDERS):
        if home is None:
            if variable and not (trail.words and trail.words[0][0].isalpha()):
                trail.words.insert(0, variable)
            break
        if home.name is None:
            trail.collection = home.holder
            break
        if home.name:
            trail.words.insert(0, member_name(home.member) if home.member else home.name)
        trail.member = trail.member or home.member
        if home.holder is None or home.holder is root:
            break
        trail.element, variable, home = home.holder, home.holder.variable, home.holder.home
    return trail


def _trail_of(made: Instance, root: Instance | None) -> _Trail:
    return _Trail() if made is root else _trail(made.home, root, made.variable)


class _Namer:
    def __init__(self, root: Instance | None) -> None:
        self._root = root

    def field(self, read: Read) -> tuple[Field, _Trail]:
        found = Field("", read)
        if read.inner:
            trail = self._group(found)
        else:
            homes = (read.asset_homes if len(set(read.loads)) == 1 else []) + read.homes
            trail = _trail(next(iter(homes or read.derived_homes), None), self._root)
            if trail.collection and read.loads and read.type.arguments:
                # Each name of a list gave one asset, so the assets' collection names the list.
                trail = _trail_of(trail.collection, self._root)
            if not homes and read.derived_homes:
                found.is_converted = bool(trail.member)
                if read.variables and len(trail.words) < 2 and not trail.member:
                    trail.words = read.variables[:1]
            if not trail.words and (read.is_key or not trail.collection):
                trail.words = read.variables[:1] or ["key"] * read.is_key
        found.name = "_".join(trail.words)
        found.doc = member_doc(trail.member) if trail.member else ""
        return found, trail

    def _group(self, found: Field) -> _Trail:
        """Fills in the inner fields, and finds where they go as a whole."""
        read = found.read
        named = [self.field(each) for each in read.inner]
        found.inner, trails = [each for each, _ in named], [trail for _, trail in named]
        variable = _COUNT_WORD.sub("", next(iter(read.variables), ""))
        if read.form == "optional":
            if len(trails) == 1:
                return trails[0]
            holders = {each.holder for each in trails}
            if len(holders) == 1 and (holder := holders.pop()) and holder is not self._root:
                found.item, whole = holder.type, _trail_of(holder, self._root)
                for each, trail in zip(found.inner, trails, strict=True):
                    each.name = "_".join(trail.words[len(whole.words) :]) or each.name
                return whole
            return _Trail([variable or "extra"])
        collections = list(dict.fromkeys(each.collection for each in trails if each.collection))
        found.item = next((e.element.type for e in trails if e.element and e.collection), None)
        if len(collections) == 1:
            whole = _trail_of(collections[0], self._root)
            if whole.words or whole.collection:
                return whole
        for each, trail in zip(found.inner, trails, strict=True):
            if trail.collection and not each.name:
                each.name = "_".join(_trail_of(trail.collection, self._root).words)
        return _Trail([variable.removesuffix("s") + "s" if variable else "items"])


def outline(reads: list[Read], root: Instance | None) -> list[Field]:
    namer = _Namer(root)
    return [namer.field(read)[0] for read in reads]

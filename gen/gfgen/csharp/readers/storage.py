"""Variables, members and elements: what they hold, and where each value of the file ends up."""

import re
from dataclasses import replace

from tree_sitter import Node

from gfgen.csharp.readers.machine import JumpError, Machine
from gfgen.csharp.readers.values import (
    NULL,
    STREAM,
    Asset,
    Constant,
    Datum,
    Function,
    Home,
    Instance,
    Reflected,
    Service,
    Static,
    Unknown,
    Value,
    blurred,
    sources,
    type_of,
)
from gfgen.csharp.source import framework
from gfgen.csharp.source.declarations import Member
from gfgen.csharp.source.syntax import descendants, simple_name
from gfgen.csharp.source.types import Type
from gfgen.model.builtins import BUILTINS

_SIZES = ("Length", "LongLength", "Capacity")


def _is_simple(held: Type | None) -> bool:
    builtin = BUILTINS.get(framework.VALUES.get(held.name, "")) if held else None
    return bool(held and held.kind == "enum") or bool(builtin and builtin.kind != "compound")


def _key(name: str, member: Member | None) -> str:
    """A property and the field behind it share one."""
    return (member.storage or member.shows or name) if member else name


def _may_change_things(computed: Member) -> bool:
    getter = (computed.accessors or {}).get("get") or computed.node
    kinds = (each.type for each in descendants(getter))
    return any(re.match("assignment|invocation|p(re|ost)fix_unary", each) for each in kinds)


def element_type(collection: Type | None) -> Type | None:
    if collection and (collection.is_array or collection.name in framework.COLLECTIONS):
        return collection.arguments[-1]
    return None


def note_home(value: Value, home: Home) -> None:
    if isinstance(value, Datum):
        value.read.homes.append(home)
    elif isinstance(value, Asset):
        value.read.asset_homes.append(home)
    elif isinstance(value, Instance):
        value.home = value.home or home
    else:
        for read in sources(value):
            read.derived_homes.append(home)


def note_variable(value: Value, name: str) -> None:
    if isinstance(value, Instance):
        value.variable = value.variable or name
    elif len(found := sources(value)) == 1:
        found[0].variables.append(name)


def forget_numbers(value: Value | None) -> None:
    """After code that was not followed has had the object, its counts and flags may be others."""
    if isinstance(value, Instance):
        for key, held in value.members.items():
            if isinstance(held, Constant) or (isinstance(held, Datum) and held.read.form == "raw"):
                is_text = type_of(held) == Type(framework.STRING)
                value.members[key] = held if is_text else blurred(held)


class Storage(Machine):
    def variable(self, node: Node) -> Value | None:
        name = simple_name(node)
        if not (found := self.frame.variables.get(name)):
            return None
        # An earlier pass of the loop may have changed it.
        may_differ = found.depth < self.depth and name in self.frame.assigned
        return (
            Unknown(found.type) if may_differ and isinstance(found.value, Constant) else found.value
        )

    def set_variable(self, node: Node, value: Value) -> None:
        found = self.frame.variables[simple_name(node)]
        note_variable(value, simple_name(node))
        value = self.converted(value, found.type)
        if found.depth < self.depth:
            for each in (found.value, value):
                self.let_go(each, node)
        found.value = self._kept(value, found.depth)

    def converted(self, value: Value, held: Type | None) -> Value:
        """A constant takes the type, and so may wrap around."""
        if not held or not isinstance(value, Constant) or value == NULL:
            return value
        converted = self.constants.convert(value.value, held)
        return Unknown(held) if converted is None else Constant(converted)

    def _kept(self, value: Value, depth: int) -> Value:
        """What a place that was made at `depth` is known to hold, once it is given the value."""
        if depth >= self.depth or (isinstance(value, Datum | Instance) and not self.doubts):
            return value
        if isinstance(value, Instance):
            value.may_be_null, value.is_new, value.length = True, False, None
            return value
        return blurred(value)

    def _member(self, owner: Type | None, name: str) -> tuple[Member | None, Type | None]:
        found = self.program.member(owner, name)
        return (found[0], self.program.type(found[0].type, found[1])) if found else (None, None)

    def member_type(self, holder: Value, name: str) -> Type | None:
        return self._member(type_of(holder), name)[1]

    def get_member(self, holder: Value, name: str, node: Node) -> Value:
        match holder:
            case Service("stream") if name == "ContentManager":
                return Service("content")
            case Service("stream") if name not in ("AssetName", "GraphicsDevice"):
                raise self.unclear(node, f"it uses ContentReader.{name}")
            case Static(Type() as owner):
                value = self.constants.member(owner, name)
                return Unknown(self._member(owner, name)[1]) if value is None else Constant(value)
            case Reflected("type", held) if name == "IsValueType" and held.is_reference is not None:
                return Constant(not held.is_reference)
            case Instance(length=length) if length and name in _SIZES:
                return length
            case Instance():
                return self._instance_member(holder, name)
        return Unknown(self.member_type(holder, name))

    def _instance_member(self, holder: Instance, name: str) -> Value:
        member, held = self._member(holder.type, name)
        if member and not (member.holds_data or member.shows) and _may_change_things(member):
            forget_numbers(holder)
        if (key := _key(name, member)) not in holder.members:
            if _is_simple(held):
                return Unknown(held)
            home = Home(holder, name, member)
            holder.members[key] = Instance(held, holder.depth, may_be_null=True, home=home)
        value = holder.members[key]
        is_stale = isinstance(value, Constant) and holder.depth < self.depth
        is_computed = member and not (member.holds_data or member.shows)
        if is_stale or (is_computed and not isinstance(value, Instance)):
            return Unknown(held, sources(value))
        return value

    def set_member(self, holder: Value | None, name: str, value: Value, node: Node) -> None:
        if value == STREAM:
            raise self.unclear(node, f"it keeps the ContentReader in {name}")
        if isinstance(value, Function):
            self.let_go(value, node)
        if holder == NULL:
            raise JumpError("throw", self.place(node))
        member, _ = self._member(type_of(holder) if holder else None, name)
        note_home(value, Home(holder if isinstance(holder, Instance) else None, name, member))
        if isinstance(holder, Instance):
            if member and not member.storage:
                forget_numbers(holder)
                value = value if isinstance(value, Instance) else blurred(value)
            key = _key(name, member)
            if key in holder.members and holder.type and holder.type.is_reference is False:
                # One Instance stands for a struct and its copies, which keep the old value.
                value = value if isinstance(value, Instance) else blurred(value)
            holder.members[key] = self._kept(value, holder.depth)

    def get_element(self, holder: Value, index: list[Value]) -> Value:
        held = element_type(type_of(holder))
        if not isinstance(holder, Instance) or _is_simple(held):
            return Unknown(held, sources(*index))
        return Instance(held, self.depth, may_be_null=True, home=self._element(holder, index))

    @staticmethod
    def _element(holder: Instance, index: list[Value]) -> Home:
        match index:
            case [Constant(int(number))]:
                return Home(holder, str(number))
            case [Datum(read)] if holder.type and holder.type.name == framework.DICTIONARY:
                read.is_key = True
                read.derived_homes.append(Home(holder))
        return Home(holder)

    def set_element(self, holder: Value, index: list[Value], value: Value, node: Node) -> None:
        self.let_go(value, node)
        if isinstance(holder, Instance):
            note_home(value, self._element(holder, index))

    def add_all(self, holder: Instance, value: Value) -> None:
        """`list.AddRange(value)`, where the list is taken to be empty."""
        if (home := holder.home) and home.holder and home.name:
            note_home(value, home)
            key = _key(home.name, home.member)
            if isinstance(value, Datum) and home.holder.members.get(key) is holder:
                home.holder.members[key] = self._kept(value, home.holder.depth)
        elif isinstance(value, Datum):
            value.read.homes.append(replace(home, member=None) if home else Home(holder, ""))

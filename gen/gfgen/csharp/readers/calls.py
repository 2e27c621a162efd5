"""Calls and `new`: finds the code that runs, and runs it."""

from dataclasses import replace
from functools import cache

from tree_sitter import Node

from gfgen.csharp.readers.machine import JumpError
from gfgen.csharp.readers.storage import forget_numbers, note_variable
from gfgen.csharp.readers.stream import Argument, Stream
from gfgen.csharp.readers.values import (
    STREAM,
    Constant,
    Datum,
    Frame,
    Function,
    Instance,
    Service,
    Unknown,
    Value,
    sources,
    type_of,
)
from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.syntax import UnclearError, first, parts, simple_name
from gfgen.csharp.source.types import Context, Type

_MAX_CALLS = 24
_MAX_CALLS_FOR_NAMES = 4
_CHANGES = ("assignment_expression", "prefix_unary_expression", "postfix_unary_expression")


@cache
def assigned_names(code: Node) -> frozenset[str]:
    changes = (
        each
        for each in syntax.descendants(code)
        if (each.type in _CHANGES and not syntax.has_token(each, "!", "-", "+", "~"))
        or (each.type == "argument" and syntax.has_token(each, "ref", "out"))
    )
    targets = (parts(each)[-1 if each.type == "argument" else 0] for each in changes)
    plain = (each for each in targets if each.type in ("identifier", "tuple_expression"))
    return frozenset(simple_name(name) for each in plain for name in syntax.descendants(each))


def parameters(code: Node) -> list[Node]:
    given = code.child_by_field_name("parameters") or first(code, "parameter_list")
    if given and given.type == "implicit_parameter":
        return [given]
    return syntax.parts_of_type(given, "parameter")


def _pair(code: Node, arguments: list[Argument]) -> dict[str, Argument] | None:
    """The argument for each parameter that has one; None if the call does not fit."""
    names = [simple_name(each) for each in parameters(code)]
    if len(arguments) > len(names):
        return None
    paired = {each.name or name: each for name, each in zip(names, arguments, strict=False)}
    needed = {simple_name(each) for each in parameters(code) if not syntax.after_equals(each)}
    return paired if needed <= set(paired) <= set(names) else None


def _needs_following(arguments: list[Argument]) -> bool:
    return any(each.value == STREAM or isinstance(each.value, Function) for each in arguments)


class Calls(Stream):
    def let_go(self, value: Value, node: Node) -> None:
        if value == STREAM:
            shown = syntax.excerpt(node)
            raise self.unclear(node, f"the ContentReader goes where it cannot be followed: {shown}")
        if isinstance(value, Function):
            with self.in_doubt("in a function that other code calls"):
                self.run(value, [Argument(Unknown(), None, node) for _ in parameters(value.node)])

    # Finding a method.

    def methods(self, owner: Type, name: str, this: Value | None) -> list[Function]:
        """Those of a type and its bases, without the overridden. Constructors have no name."""
        found: dict[tuple[str, ...], Function] = {}
        for each in self.program.lineage(owner)[: None if name else 1]:
            for part, node in each.declared.methods.get(name, ()) if each.declared else ():
                context = Context.inside(part, each)
                written = (p.child_by_field_name("type") or p for p in parameters(node))
                signature = [self.program.type(held, context).dotnet for held in written]
                frame = Frame(context, part.file, this, frozenset())
                key = (*signature, *syntax.type_parameters(node))
                found.setdefault(key, Function(node, frame))
        return list(found.values())

    def _parameter_types(self, function: Function) -> dict[str, Type]:
        return {
            simple_name(each): self.program.type(written, function.frame.context)
            for each in parameters(function.node)
            if (written := each.child_by_field_name("type"))
        }

    def _likeness(self, function: Function, arguments: list[Argument]) -> int:
        """2 if every argument has its parameter's type, 0 if one cannot be passed, and else 1."""
        if (paired := _pair(function.node, arguments)) is None:
            return 0
        wanted, likeness = self._parameter_types(function), 2
        for name, argument in paired.items():
            held = wanted.get(name)
            if argument.value == STREAM:
                if held and held.origin == "found" and held.name not in framework.STREAMS:
                    return 0
            elif held and held.name in framework.STREAMS[:-1]:
                return 0
            elif held != argument.type:
                likeness = 1
        return likeness

    def choose(self, candidates: list[Function], arguments: list[Argument]) -> Function | None:
        rated = [(self._likeness(each, arguments), each) for each in candidates]
        best = max((likeness for likeness, _ in rated), default=0)
        chosen = [each for likeness, each in rated if likeness == best > 0]
        return chosen[0] if len(chosen) == 1 else None

    def with_types(
        self, function: Function, given: list[Type], arguments: list[Argument]
    ) -> Function:
        """Binds a generic method's type parameters: as written, or else from its arguments."""
        names = syntax.type_parameters(function.node)
        if not names:
            return function

        def bound(types: dict[str, Type]) -> Function:
            context = function.frame.context
            context = replace(context, bindings=(*context.bindings, *types.items()))
            return Function(function.node, replace(function.frame, context=context))

        unbound = {name: Type(name, origin="parameter") for name in names}
        found = dict(zip(names, given, strict=False))
        wanted = self._parameter_types(bound(unbound))
        for name, argument in (_pair(function.node, arguments) or {}).items():
            if argument.type and name in wanted:
                found = (wanted[name].match(argument.type) or {}) | found
        return bound(unbound | found)

    # Running it.

    def run(self, function: Function, arguments: list[Argument]) -> Value:
        code, captured, caller = function.node, function.frame, self.frame
        if caller.depth >= _MAX_CALLS:
            raise UnclearError(captured.file.place(code), "it calls itself, or too many methods")
        if captured.context.part and captured.context.part.declared:
            self.program.check_whole(captured.context.part.declared)
        paired = _pair(code, arguments) or {}
        self.frame = replace(
            captured,
            assigned=captured.assigned | assigned_names(code),
            variables=dict(captured.variables),
            depth=caller.depth + 1,
        )
        since = len(self.exits)
        try:
            for each in parameters(code):
                self._bind(each, paired.get(simple_name(each)))
            result = self._run_body(code)
        except JumpError as jump:
            if jump.kind != "return":
                raise
            result = jump.value
        finally:
            others = self.land(since, "return")
            ended, self.frame = self.frame, caller
        for name, given in paired.items():
            value = ended.variables[name].value
            if syntax.has_token(given.node, "out") and isinstance(value, Datum) and not others:
                self.handed_back[given.node] = value
        if any(each.value != result for each in others):
            for value in (result, *(each.value for each in others)):
                self.let_go(value, code)
            return Unknown(type_of(result), sources(result))
        return result

    def _bind(self, parameter: Node, argument: Argument | None) -> None:
        held, default = (
            self.type(parameter.child_by_field_name("type")),
            syntax.after_equals(parameter),
        )
        value = argument.value if argument else self.evaluate(default) if default else Unknown(held)
        if "out" in syntax.modifiers(parameter):
            value = Unknown(held)
        note_variable(value, simple_name(parameter))
        self.declare(simple_name(parameter), held, value)

    def _run_body(self, code: Node) -> Value:
        if code.type == "constructor_declaration":
            self._chain(code)
        body = code.child_by_field_name("body") or first(code, "block", "arrow_expression_clause")
        if not body:
            raise self.unclear(code, f"{simple_name(code)} has no body here")
        if any(each.type == "yield_statement" for each in parts(body)):
            raise self.unclear(code, f"{simple_name(code)} is an iterator")
        returns = self.type(code.child_by_field_name("returns"))
        if body.type == "block":
            self.declare("return", returns, Unknown())
            self.execute(body)
            return Unknown()
        is_arrow = body.type == "arrow_expression_clause"
        return self.evaluate(parts(body)[0] if is_arrow else body, returns)

    def arguments(self, node: Node | None) -> list[Argument]:
        found = []
        for each in syntax.parts_of_type(node, "argument"):
            written, label = parts(each)[-1], each.child_by_field_name("name")
            value = self.evaluate(written)
            found.append(
                Argument(
                    value, self.static_type(written, value), each, label and simple_name(label)
                )
            )
        return found

    def static_type(self, node: Node, value: Value) -> Type | None:
        match node.type:
            case "cast_expression" | "default_expression":
                return self.type(node.child_by_field_name("type"))
            case "as_expression":
                return self.type(parts(node)[-1])
            case "identifier" if found := self.frame.variables.get(simple_name(node)):
                return found.type or type_of(value)
        return (
            Type(framework.STRING)
            if isinstance(value, Constant) and isinstance(value.value, str)
            else type_of(value)
        )

    def call(
        self, function: Function | None, arguments: list[Argument], node: Node
    ) -> Value | None:
        """None if the call was not followed, which is safe only if it cannot read."""
        if function and _needs_following(arguments):
            return self.run(function, arguments)
        for each in arguments:
            self.let_go(each.value, node)
        is_useful = any(
            sources(each.value) or isinstance(each.value, Service | Instance) for each in arguments
        )
        if function and is_useful and self.frame.depth < _MAX_CALLS_FOR_NAMES:
            since = len(self.exits)
            try:
                return self.run(function, arguments)
            except (UnclearError, JumpError):
                del self.exits[since:]
        for value in (function and function.frame.this, *(each.value for each in arguments)):
            forget_numbers(value)
        return None

    # Constructors.

    def construct(self, made: Instance, held: Type, arguments: list[Argument], node: Node) -> None:
        function = self.choose(self.methods(held, "", made), arguments)
        is_record = held.declared and held.declared.parts[0].node.type == "record_declaration"
        if self.call(function, arguments, node):
            return
        if (
            held.declared
            and is_record
            and (paired := _pair(held.declared.parts[0].node, arguments))
        ):
            for name, each in paired.items():
                self.set_member(made, name, each.value, node)

    def _chain(self, constructor: Node) -> None:
        """Runs `: base(...)` or `: this(...)`."""
        this, owner = self.frame.this, self.frame.context.owners[0]
        if (chained := first(constructor, "constructor_initializer")) and isinstance(
            this, Instance
        ):
            arguments = self.arguments(first(chained, "argument_list"))
            target = owner if syntax.has_token(chained, "this") else self.program.base(owner)
            self.construct(this, target or Type(framework.OBJECT), arguments, chained)

"""Works out what a call refers to: the ContentReader, the framework, or code of the source."""

from dataclasses import replace

from tree_sitter import Node

from gfgen.csharp.readers.calls import Calls, parameters
from gfgen.csharp.readers.storage import forget_numbers
from gfgen.csharp.readers.stream import Argument, join_text
from gfgen.csharp.readers.values import (
    STREAM,
    Constant,
    Datum,
    Function,
    Instance,
    IsFilled,
    Name,
    Reflected,
    Service,
    Static,
    Unknown,
    Value,
    sources,
    type_of,
)
from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.syntax import parts, simple_name, text
from gfgen.csharp.source.types import Type

_ADDS = ("Add", "AddLast", "Enqueue", "Push", "TryAdd")


class Invocations(Calls):
    def invoke(self, node: Node) -> Value:
        callee = syntax.field(node, "function")
        if symbol := self._symbol_needed(callee):
            with self.in_doubt(f"in a call that is made only if {symbol} is defined"):
                self._invoke(callee, node)
            return Unknown()
        return self._invoke(callee, node)

    def _symbol_needed(self, callee: Node) -> str | None:
        """C# leaves out a call of a [Conditional] method, with its arguments."""
        left, name = callee.child_by_field_name("expression"), simple_name(callee)
        owner = self.program.lookup(left, self.frame.context) if left else None
        if isinstance(owner, Type) and owner.declared:
            methods = self.methods(owner, name, None)
        elif simple_name(left) in ("Debug", "Trace"):
            return simple_name(left).upper()
        else:
            methods = [] if left else self.visible_methods(name)
        marks = (syntax.attributes(each.node).get("Conditional") for each in methods)
        mark = next(filter(None, marks), None)
        return text(syntax.first(mark, "attribute_argument_list")).strip('(")') if mark else None

    def _invoke(self, callee: Node, node: Node) -> Value:
        if text(callee) == "nameof":
            return Unknown(Type(framework.STRING))
        left = callee.child_by_field_name("expression")
        is_member = callee.type == "member_access_expression" and left
        holder = self.evaluate(left) if left and is_member else None
        is_named = is_member or callee.type in ("identifier", "generic_name")
        local = None if is_member else self.variable(callee) if is_named else self.evaluate(callee)
        name = simple_name(callee)
        given = [self.program.type(e, self.frame.context) for e in syntax.type_arguments(callee)]
        arguments = self.arguments(node.child_by_field_name("arguments"))

        if isinstance(called := holder if name == "Invoke" else local, Function):
            result = self.run(self.with_types(called, given, arguments), arguments)
        elif holder and (known := self._call_framework(holder, name, given, arguments, node)):
            result = known
        else:
            result = self._call_source(holder, callee, given, arguments, node)
        for each in arguments:
            if syntax.has_token(each.node, "ref", "out") and each.value != STREAM:
                value = self.handed_back.pop(each.node, Unknown(each.type))
                self.assign(parts(each.node)[-1], value)
        return result

    def _call_framework(
        self, holder: Value, name: str, given: list[Type], arguments: list[Argument], node: Node
    ) -> Value | None:
        values, held = [each.value for each in arguments], next(iter(given), None)
        match holder, name, values:
            case Service("stream"), "ReadSharedResource", [fixup]:
                return self._read_shared(held, fixup, node)
            case Service("stream"), "GetGraphicsDevice", []:
                return Unknown()
            case Service("stream"), _, _:
                return self.call_stream(name, held, arguments, node)
            case Service("content"), "Load", [_] if held:
                return self.load(held, arguments[0], node)
            case Service("readers"), "GetTypeReader", [Reflected("type", target)]:
                return Reflected("reader", target)
            case Static(Type(framework.PATH)), "Combine" | "Join", [_, *_]:
                return join_text(values, "/")
            case Static(Type(framework.STRING)), "Concat", [_, *_]:
                return join_text(values)
            case Static(Type(framework.STRING)), "Format", [Constant(str(form)), last]:
                is_plain = form.endswith("{0}") and not {"{", "}"} & set(form[:-3])
                return join_text([Constant(form[:-3]), last]) if is_plain else None
            case Static(Type(framework.STRING)), "IsNullOrEmpty", [Datum(read) | Name("", read)]:
                return IsFilled(read, False)
            case Static(Type("System.TimeSpan") as span), "FromTicks", _:
                return self.merge(span, values)
            case Datum(), "ToArray" | "ToList", []:
                return holder
            case Instance(type=kind) as collection, _, [*index, value] if not (
                kind and kind.declared and self.methods(kind, name, collection)
            ):
                if name in _ADDS:
                    self.set_element(collection, index, value, node)
                elif name == "AddRange":
                    self.let_go(value, node)
                    self.add_all(collection, value)
                if name in (*_ADDS, "AddRange"):
                    for each in index:
                        self.let_go(each, node)
                    return Unknown()
            case Instance(type=Type(declared=None)), "ToArray" | "ToList" | "AsReadOnly", []:
                return holder
        return None

    def _read_shared(self, held: Type | None, fixup: Value, node: Node) -> Value:
        if not held and isinstance(fixup, Function) and (given := parameters(fixup.node)):
            held = self.type(given[0].child_by_field_name("type"))
        if not held:
            raise self.unclear(node, "the type of its shared resource is not written out")
        read = self.read("shared", held, node)
        if isinstance(fixup, Function):
            with self.in_doubt("in the callback of a shared resource"):
                self.run(fixup, [Argument(Datum(read), held, node)])
            del read.variables[:1]  # The callback's parameter says nothing.
        return Unknown()

    def visible_methods(self, name: str) -> list[Function]:
        """Those that a bare name refers to."""
        this = self.frame.this
        owners = list(self.program.visible_types(self.frame.context))
        for owner in owners:
            if found := self.methods(owner, name, this if owner == owners[0] else None):
                if owner == owners[0] and isinstance(this, Instance) and this.type:
                    return self._overriding(found, this.type, name, this)
                return found
        return []

    def _overriding(
        self, found: list[Function], held: Type, name: str, this: Value
    ) -> list[Function]:
        is_virtual = any(syntax.modifiers(each.node) & framework.VIRTUAL for each in found)
        return self.methods(held, name, this) if is_virtual else found

    def _candidates(self, holder: Value | None, callee: Node) -> list[Function]:
        name, left = simple_name(callee), text(callee.child_by_field_name("expression"))
        if holder is None or left == "this":
            return self.visible_methods(name)
        owner = holder.holder if isinstance(holder, Static) else type_of(holder)
        if left == "base":
            owner = self.program.base(self.frame.context.owners[0])
        return self.methods(owner, name, holder) if isinstance(owner, Type) else []

    def _is_overridden(self, function: Function, name: str) -> bool:
        """Whether an object of a subclass may be at hand, which would run other code."""
        this = function.frame.this
        if not this or (isinstance(this, Instance) and this.is_new):
            return False
        held = type_of(this)
        is_virtual = syntax.modifiers(function.node) & framework.VIRTUAL
        subtypes = self.program.subtypes(held) if held else []
        is_open = is_virtual or (held and held.kind == "interface")
        return bool(is_open) and any(e.declared and name in e.declared.methods for e in subtypes)

    def _call_source(
        self,
        holder: Value | None,
        callee: Node,
        given: list[Type],
        arguments: list[Argument],
        node: Node,
    ) -> Value:
        name = simple_name(callee)

        def fitting(candidates: list[Function]) -> list[Function]:
            arity = (len(syntax.type_parameters(each.node)) for each in candidates)
            return [
                e for e, n in zip(candidates, arity, strict=True) if not given or n == len(given)
            ]

        candidates = fitting(self._candidates(holder, callee))
        if holder and not candidates and not isinstance(holder, Static):
            arguments = [Argument(holder, type_of(holder), callee), *arguments]
            for owner in self.program.extensions.get(name, ()):
                candidates += fitting(self.methods(owner, name, None))
        function = self.choose(candidates, arguments)
        is_base = text(callee.child_by_field_name("expression")) == "base"
        if function and not is_base and self._is_overridden(function, name):
            function = None
        if function:
            function = self.with_types(function, given, arguments)
            if "static" in syntax.modifiers(function.node):
                function = replace(function, frame=replace(function.frame, this=None))
        elif any(each.value == STREAM for each in arguments):
            why = "may be one of several methods" if candidates else "is not in the source"
            raise self.unclear(node, f"it gives the ContentReader to {name}, which {why}")
        if result := self.call(function, arguments, node):
            return result
        forget_numbers(holder)
        return Unknown(None, sources(*(each.value for each in arguments)))

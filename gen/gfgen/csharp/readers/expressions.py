"""Evaluates expressions, from left to right as C# does."""

from tree_sitter import Node

from gfgen.csharp.readers.branches import Branches
from gfgen.csharp.readers.machine import JumpError
from gfgen.csharp.readers.operators import binary, is_null, negate
from gfgen.csharp.readers.storage import element_type, note_home
from gfgen.csharp.readers.stream import Argument, join_text
from gfgen.csharp.readers.values import (
    NULL,
    STREAM,
    Constant,
    Datum,
    Function,
    Home,
    Instance,
    IsFilled,
    Reflected,
    Static,
    Unknown,
    Value,
    blurred,
    sources,
    type_of,
)
from gfgen.csharp.source import constants, framework, syntax
from gfgen.csharp.source.syntax import first, parts, simple_name, text
from gfgen.csharp.source.types import Type
from gfgen.model.builtins import I32

_COLLECTIONS = (
    "initializer_expression",
    "collection_expression",
    "implicit_array_creation_expression",
)
_WRAPPERS = (
    "parenthesized_expression",
    "checked_expression",
    "collection_element",
    "expression_element",
)


def _items(tuple_expression: Node) -> list[Node]:
    return [parts(each)[-1] for each in parts(tuple_expression)]


class Expressions(Branches):
    def evaluate(self, node: Node, expected: Type | None = None) -> Value:
        self.step(node)
        kind, inner = node.type, parts(node)
        if kind.endswith("_literal"):
            value = constants.literal(node)
            return Unknown() if value is None and kind != "null_literal" else Constant(value)
        if kind in _WRAPPERS or (
            kind == "postfix_unary_expression" and syntax.has_token(node, "!")
        ):
            return self.evaluate(inner[0], expected)
        match kind:
            case "identifier" | "generic_name" | "predefined_type" | "alias_qualified_name":
                return self._name(node)
            case "this" | "base":
                return self.frame.this or Unknown()
            case "member_access_expression":
                holder = self.evaluate(syntax.field(node, "expression"))
                if isinstance(holder, Static) and (
                    found := self.program.lookup(node, self.frame.context)
                ):
                    return Static(found)
                if isinstance(holder, Datum) and simple_name(node) == "Length":
                    is_text = holder.read.type.name == framework.STRING
                    return IsFilled(holder.read) if is_text else Unknown()
                return self.get_member(holder, simple_name(node), node)
            case "element_access_expression":
                holder = self.evaluate(syntax.field(node, "expression"))
                return self.get_element(holder, self._indices(node))
            case "invocation_expression":
                return self.invoke(node)
            case "assignment_expression":
                return self._assignment(node)
            case "binary_expression":
                return self._binary(node, expected)
            case "prefix_unary_expression" | "postfix_unary_expression":
                return self._unary(node)
            case "conditional_expression":
                return self._conditional(node, expected)
            case "cast_expression":
                held = self.type(syntax.field(node, "type"))
                return self._cast(self.evaluate(syntax.field(node, "value")), held)
            case "as_expression":
                return self._cast(self.evaluate(syntax.field(node, "left")), self.type(inner[-1]))
            case "is_pattern_expression" if text(inner[-1]).split() in (["null"], ["not", "null"]):
                found_null = is_null(self.evaluate(syntax.field(node, "expression")))
                return found_null if text(inner[-1]) == "null" else negate(found_null)
            case "typeof_expression":
                held = self.program.type(inner[0], self.frame.context)
                return Reflected("type", held) if held.is_settled else Unknown()
            case "default_expression":
                return self.default(self.type(inner[0]) if inner else expected)
            case "object_creation_expression" | "implicit_object_creation_expression":
                return self._new(node, self.type(node.child_by_field_name("type")) or expected)
            case "array_creation_expression":
                return self._new_array(node)
            case "lambda_expression" | "anonymous_method_expression":
                return Function(node, self.frame)
            case "interpolated_string_expression":
                return self._interpolate(node)
            case "switch_expression":
                self.let_go(chooser := self.evaluate(inner[0]), node)
                for arm in inner[1:]:
                    self.skim(arm, f"in a switch on {syntax.excerpt(inner[0])}")
                return Unknown(expected, sources(chooser))
            case "throw_expression":
                raise JumpError("throw", self.place(node))
            case "ref_expression":
                raise self.unclear(node, f"it gives a variable two names: {syntax.excerpt(node)}")
            case "tuple_expression":
                values = [each.value for each in self.arguments(node)]
                for each in values:
                    self.let_go(each, node)
                return Unknown(None, sources(*values))
            case "declaration_expression":
                self.declare(
                    simple_name(node), self.type(node.child_by_field_name("type")), Unknown()
                )
                return Unknown()
            case _ if kind in _COLLECTIONS:
                made = Instance(expected, self.depth, is_new=True)
                self._initialize(
                    made, first(node, "initializer_expression") if "array" in kind else node
                )
                return made
        self.skim(node, f"in {syntax.excerpt(node)}")
        return Unknown()

    def skim(self, node: Node, reason: str) -> None:
        """Goes through a construct whose flow is not known. Any part of it may run, or may not."""
        for each in parts(node):
            with self.in_doubt(reason):
                if each.type.endswith("_statement") or each.type == "block":
                    self.execute(each)
                elif each.type.endswith("_expression") or each.type == "identifier":
                    self.let_go(self.evaluate(each), node)
                else:
                    self.skim(each, reason)

    def default(self, held: Type | None) -> Value:
        if held and held.is_reference:
            return NULL
        is_struct = held and held.kind == "struct"
        return Instance(held, self.depth, is_new=True) if is_struct else Unknown(held)

    def _own_member(self, name: str) -> bool:
        found = self.program.member(next(iter(self.frame.context.owners), None), name)
        return bool(found and not found[0].is_static and self.frame.this)

    def _name(self, node: Node) -> Value:
        name, context = simple_name(node), self.frame.context
        if found := self.variable(node):
            return found
        # In `Color Color`, a static member of the type is meant as often as the member.
        if self.frame.this and self._own_member(name):
            return self.get_member(self.frame.this, name, node)
        if (value := self.constants.value(node, context)) is not None:
            return Constant(value)
        if len(methods := self.visible_methods(name)) == 1:
            return methods[0]
        named = self.program.lookup(node, context)
        return Static(named) if named else Unknown()

    def _indices(self, node: Node) -> list[Value]:
        values = [e.value for e in self.arguments(node.child_by_field_name("subscript") or node)]
        for each in values:
            self.let_go(each, node)
        return values

    # Assignment.

    def _assignment(self, node: Node) -> Value:
        target, written = syntax.field(node, "left"), syntax.field(node, "right")
        sign = syntax.operator(node)
        if target.type == written.type == "tuple_expression":
            places = [(each, *self._target(each)[:2]) for each in _items(target)]
            for place, each in zip(places, self.arguments(written), strict=False):
                self._store(*place, each.value)
            return Unknown()
        holder, index, expected = self._target(target)
        if sign == "=":
            value = self.evaluate(written, expected)
        else:
            old = self._current(target, holder, index)
            if sign == "??=":
                value = self._coalesce(old, written, expected)
            else:
                self.let_go(change := self.evaluate(written), node)
                value = binary(sign[:-1], old, change)
        self._store(target, holder, index, value)
        return value

    def assign(self, target: Node, value: Value) -> None:
        holder, index, _ = self._target(target)
        self._store(target, holder, index, value)

    def _target(self, target: Node) -> tuple[Value | None, list[Value], Type | None]:
        """The object and the indices on the left of `=`, and the type that is expected there."""
        name = simple_name(target)
        if target.type == "member_access_expression":
            holder = self.evaluate(syntax.field(target, "expression"))
            return holder, [], self.member_type(holder, name)
        if target.type == "element_access_expression":
            holder = self.evaluate(syntax.field(target, "expression"))
            return holder, self._indices(target), element_type(type_of(holder))
        if target.type != "identifier":
            self.evaluate(target)
        elif name in self.frame.variables:
            return None, [], self.frame.variables[name].type
        elif self.frame.this and self._own_member(name):
            return self.frame.this, [], self.member_type(self.frame.this, name)
        return None, [], None

    def _current(self, target: Node, holder: Value | None, index: list[Value]) -> Value:
        if holder is None:
            return self.variable(target) or Unknown()
        if target.type == "element_access_expression":
            return self.get_element(holder, index)
        return self.get_member(holder, simple_name(target), target)

    def _store(self, target: Node, holder: Value | None, index: list[Value], value: Value) -> None:
        if holder and target.type == "element_access_expression":
            self.set_element(holder, index, value, target)
        elif target.type == "tuple_expression":
            for each in _items(target):
                self.assign(each, Unknown())
        elif not holder and simple_name(target) in self.frame.variables:
            self.set_variable(target, value)
        else:
            self.set_member(holder, simple_name(target), value, target)

    # Operators.

    def _coalesce(self, left: Value, right: Node, expected: Type | None) -> Value:
        found_null = is_null(left)
        if isinstance(found_null, Constant):
            return self.evaluate(right, expected or type_of(left)) if found_null.value else left
        with self.in_doubt("only if another value is null"):
            self.let_go(self.evaluate(right, expected), right)
        if isinstance(left, Instance):
            return left
        return blurred(left)

    def _binary(self, node: Node, expected: Type | None) -> Value:
        sign, right = syntax.operator(node), syntax.field(node, "right")
        left = self.evaluate(syntax.field(node, "left"))
        if sign == "??":
            return self._coalesce(left, right, expected)
        if sign not in ("&&", "||"):
            return binary(sign, left, self.evaluate(right))
        if isinstance(left, Constant):
            return left if left.value == (sign == "||") else self.evaluate(right)
        with self.in_doubt(f"on the right of {sign}"):
            self.evaluate(right)
        return Unknown()

    def _unary(self, node: Node) -> Value:
        sign, operand = syntax.operator(node), parts(node)[0]
        if sign in ("++", "--"):
            holder, index, _ = self._target(operand)
            old = self._current(operand, holder, index)
            self._store(operand, holder, index, new := binary(sign[0], old, Constant(1)))
            return new if node.type.startswith("prefix") else old
        value = self.evaluate(operand)
        if sign == "!":
            return negate(value)
        result = constants.operate(sign, value.value) if isinstance(value, Constant) else None
        return blurred(value) if result is None else Constant(result)

    def _conditional(self, node: Node, expected: Type | None) -> Value:
        values: list[Value] = []
        yes, no = syntax.field(node, "consequence"), syntax.field(node, "alternative")

        def run(branch: Node) -> None:
            values.append(self.evaluate(branch, expected))

        is_settled = self.branch(syntax.field(node, "condition"), lambda: run(yes), lambda: run(no))
        if is_settled and values:
            return values[0]
        for each in values:
            self.let_go(each, node)
        # In `has ? input.ReadString() : null`, the value goes where the result goes.
        rest = [each for each in values if not isinstance(each, Constant)]
        if len(rest) == 1 and isinstance(rest[0], Instance):
            rest[0].may_be_null = True
        is_exact = len(rest) == 1 and not isinstance(rest[0], IsFilled | Reflected)
        is_optional = is_exact and not set(sources(rest[0])) & set(self.reads)
        return rest[0] if is_optional else Unknown(expected, sources(*values))

    def _cast(self, value: Value, target: Type | None) -> Value:
        if isinstance(value, Constant):
            return self.converted(value, target)
        if (
            target
            and isinstance(value, Datum)
            and (had := self.constants.integer_type(value.read.type))
        ):
            wanted = self.constants.integer_type(target)
            if target.kind == "enum" and value.read.form == "raw":
                value.read.cast = target
            is_whole = wanted and wanted.size >= min(had.size, I32.size)
            return value if is_whole or target.kind == "enum" else Unknown(target, (value.read,))
        return Unknown(target, value.sources) if isinstance(value, Unknown) else value

    def _interpolate(self, node: Node) -> Value:
        values: list[Value] = []
        is_verbatim = "@" in text(node.children[0])
        for each in parts(node)[1:]:
            if each.type == "interpolation":
                inner = [part for part in parts(each) if part.type != "interpolation_brace"]
                self.let_go(value := self.evaluate(inner[0]), node)
                values.append(value if len(inner) == 1 else blurred(value))
            elif {"{", "}", '"'} & set(written := text(each)):
                values.append(Unknown())
            else:
                values.append(Constant(written if is_verbatim else constants.unescape(written)))
        return join_text(values or [Constant("")])

    # New objects.

    def _new(self, node: Node, held: Type | None) -> Value:
        arguments = self.arguments(first(node, "argument_list"))
        values = [each.value for each in arguments]
        in_order = not any(each.name for each in arguments)
        if held and in_order and (merged := self.merge(held, values)):
            return merged
        made = Instance(held, self.depth, is_new=True)
        if STREAM in values and not (held and self.choose(self.methods(held, "", made), arguments)):
            raise self.unclear(
                node,
                f"it gives the ContentReader to an unknown constructor of {held or 'a type'}",
            )
        self.construct(made, held or Type(framework.OBJECT), arguments, node)
        initializer = first(node, "initializer_expression")
        if held and held.name == framework.LIST and len(values) == 1:
            if (held_list := type_of(values[0])) and held_list.is_reference and not initializer:
                return values[0]
            made.length = values[0]
        elif not (held and held.declared) and not (held and held.name == framework.DICTIONARY):
            self._name_arguments(made, arguments)
        self._initialize(made, initializer)
        return made

    @staticmethod
    def _name_arguments(made: Instance, arguments: list[Argument]) -> None:
        """With no constructor to look into, an argument is named after where the object goes."""
        names = framework.parameter_names(made.type.name if made.type else "", len(arguments))
        for each, name in zip(arguments, names, strict=True):
            note_home(
                each.value if isinstance(each.value, Instance) else blurred(each.value),
                Home(made, each.name or name),
            )

    def _new_array(self, node: Node) -> Value:
        written = syntax.field(node, "type")
        made = Instance(self.type(written), self.depth, is_new=True)
        while (inner := syntax.field(written, "type")).type == "array_type":
            written = inner
        sizes = [self.evaluate(each) for each in parts(syntax.field(written, "rank"))]
        made.length = sizes[0] if len(sizes) == 1 else None
        self._initialize(made, first(node, "initializer_expression"))
        return made

    def _initialize(self, made: Value, initializer: Node | None) -> None:
        for number, each in enumerate(parts(initializer)):
            left = (
                each.child_by_field_name("left") if each.type == "assignment_expression" else None
            )
            if not left:
                value = self.evaluate(each, element_type(type_of(made)))
                self.set_element(made, [Constant(number)], value, each)
            elif left.type != "identifier":
                index = self._indices(left)
                self.set_element(made, index, self.evaluate(syntax.field(each, "right")), each)
            elif (right := syntax.field(each, "right")).type == "initializer_expression":
                self._initialize(self.get_member(made, simple_name(left), each), right)
            else:
                value = self.evaluate(right, self.member_type(made, simple_name(left)))
                self.set_member(made, simple_name(left), value, each)

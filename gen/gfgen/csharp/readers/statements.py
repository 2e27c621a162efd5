"""Runs statements, and turns counted loops into lists and tested bools into optionals."""

from dataclasses import replace

from tree_sitter import Node

from gfgen.csharp.readers.calls import assigned_names
from gfgen.csharp.readers.expressions import Expressions
from gfgen.csharp.readers.machine import Doubt, JumpError
from gfgen.csharp.readers.storage import element_type, note_variable
from gfgen.csharp.readers.stream import MAX_UNROLLED
from gfgen.csharp.readers.values import Constant, Datum, Function, Name, Unknown, Value, type_of
from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.syntax import first, parts, simple_name, text

_JUMPS = ("return", "break", "continue", "throw")


def _squeezed(node: Node | None) -> str:
    return "".join(text(node).split())


class Statements(Expressions):
    def execute(self, node: Node) -> None:
        self.step(node)
        kind, inner = node.type.removesuffix("_statement"), parts(node)
        match kind:
            case "block":
                self._block(inner)
            case "local_declaration" | "checked" | "unsafe" | "using" | "lock":
                for each in inner:
                    self.execute(each)
            case "variable_declaration":
                self._declare_all(node)
            case "expression":
                self.evaluate(node.children[0])
            case "if":
                yes, no = syntax.field(node, "consequence"), node.child_by_field_name("alternative")
                condition = syntax.field(node, "condition")
                self.branch(
                    condition, lambda: self.execute(yes), lambda: self.execute(no) if no else None
                )
            case "for" | "while":
                self._loop(node)
            case "foreach":
                self._foreach(node)
            case "try":
                self._try(node)
            case "switch":
                self._switch(node)
            case "goto" | "yield":
                raise self.unclear(node, f"it uses {kind}")
            case "local_function" | "empty" | "modifier":
                pass
            case "return" if written := node.children[1:-1]:
                returns = self.frame.variables.get("return")
                value = self.evaluate((inner or written)[0], returns.type if returns else None)
                raise JumpError(kind, self.place(node), value)
            case _ if kind in _JUMPS:
                raise JumpError(kind, self.place(node))
            case _ if node.type.endswith("_statement"):
                since = len(self.exits)
                self.skim(node, f"in a {kind} statement")
                if kind == "do":
                    self.land(since, "break", "continue")
            case _:
                self.evaluate(node)

    def _block(self, statements: list[Node]) -> None:
        outer = self.frame
        self.frame = replace(outer, variables=dict(outer.variables))
        try:
            for each in statements:
                if each.type == "local_function_statement":
                    self.declare(simple_name(each), None, Function(each, self.frame))
            for each in statements:
                self.execute(each)
        finally:
            self.frame = outer

    def _declare_all(self, node: Node) -> None:
        held = self.type(syntax.field(node, "type"))
        for each in syntax.parts_of_type(node, "variable_declarator"):
            if initial := syntax.after_equals(each):
                value = self.evaluate(initial, held)
            else:
                value = self.default(held) if held and held.kind == "struct" else Unknown(held)
            if pattern := first(each, "tuple_pattern"):
                for name in syntax.descendants(pattern):
                    self.declare(simple_name(name), None, Unknown())
                continue
            if isinstance(value, Constant) and held and value.value is not None:
                converted = self.constants.convert(value.value, held)
                value = Unknown(held) if converted is None else Constant(converted)
            note_variable(value, simple_name(each))
            is_cast = initial and initial.type in ("cast_expression", "as_expression")
            own = held or (self.static_type(initial, value) if initial and is_cast else None)
            self.declare(simple_name(each), own, value)

    def _try(self, node: Node) -> None:
        """A file that makes the C# throw is a bad one, so only the body says what a file holds."""
        try:
            self.execute(syntax.field(node, "body"))
        finally:
            if last := first(node, "finally_clause"):
                self.execute(parts(last)[0])

    def _switch(self, node: Node) -> None:
        written, since = syntax.field(node, "value"), len(self.exits)
        self.let_go(self.evaluate(written), written)
        for section in parts(syntax.field(node, "body")):
            self.skim(section, f"in a switch on {syntax.excerpt(written)}")
            self.land(since, "break")

    # Loops.

    def _foreach(self, node: Node) -> None:
        written = syntax.field(node, "right")
        self.let_go(collection := self.evaluate(written), written)
        held = self.type(node.child_by_field_name("type")) or element_type(type_of(collection))
        item: Value = Unknown(held)
        names = collection.read if isinstance(collection, Datum) else None
        if names and [each.name for each in names.type.arguments] == [framework.STRING]:
            item = Name("", names)
        since = len(self.exits)
        with self.in_doubt(f"once for each item of {syntax.excerpt(written)}", names):
            self.declare(simple_name(syntax.field(node, "left")), held, item)
            self.execute(syntax.field(node, "body"))
        self.land(since, "break", "continue")

    def _loop(self, node: Node) -> None:
        for each in node.children_by_field_name("initializer"):
            if each.is_named:
                self.execute(each)
        condition, body = node.child_by_field_name("condition"), syntax.field(node, "body")
        updates = [each for each in node.children_by_field_name("update") if each.is_named]
        since, may_read = len(self.exits), self.may_read(node)
        counted = self._count(condition, updates, body) if condition and may_read else None
        if counted and condition and isinstance(counted[0], Constant):
            self._unroll(condition, updates, body)
        elif counted:
            self._repeat(*counted, node)
        else:
            with self.in_doubt("in a loop that does not count up to a number in the file"):
                for each in filter(None, (condition, *updates, body)):
                    self.execute(each)
        self.land(since, "break", "continue")

    def _peek(self, node: Node) -> Value:
        self.doubts.append(Doubt("in the condition of a loop"))
        try:
            return self.evaluate(node)
        finally:
            self.doubts.pop()

    def _count(
        self, condition: Node, updates: list[Node], body: Node
    ) -> tuple[Value, str, Node | None] | None:
        """How often a loop runs, its counter's name, and the bound that must stay as it is."""
        if condition.type != "binary_expression":
            return None
        left, right = syntax.field(condition, "left"), syntax.field(condition, "right")
        sign = syntax.operator(condition)
        if sign == ">" and text(right) != "0":
            left, right, sign = right, left, "<"
        steps = [_squeezed(each) for each in updates]
        if not steps and left.type == "postfix_unary_expression" and syntax.has_token(left, "--"):
            steps, left = [_squeezed(left)], parts(left)[0]
        name = simple_name(left)
        if left.type != "identifier" or name in assigned_names(body) or len(steps) != 1:
            return None
        start = self.variable(left) or Unknown()
        if steps[0] in (f"{name}++", f"++{name}", f"{name}+=1", f"{name}={name}+1"):
            bound = self._peek(right)
            is_fixed = isinstance(start, Constant) and isinstance(bound, Constant)
            if is_fixed or (start, sign) in (
                (Constant(0), "<"),
                (Constant(0), "!="),
                (Constant(1), "<="),
            ):
                return bound, name, right
        elif steps[0] in (f"{name}--", f"--{name}", f"{name}-=1"):
            if (sign, text(right)) in ((">", "0"), ("!=", "0")):
                return start, name, None
        return None

    def _unroll(self, condition: Node, updates: list[Node], body: Node) -> None:
        for _ in range(MAX_UNROLLED + 1):
            if (holds := self.evaluate(condition)) == Constant(False):
                return
            if holds != Constant(True):
                raise self.unclear(condition, "the bound of its loop changes in the loop")
            since = len(self.exits)
            try:
                self.execute(body)
            except JumpError as jump:
                if jump.kind == "break":
                    return
                if jump.kind != "continue":
                    raise
            self.land(since, "continue")
            for each in updates:
                self.evaluate(each)
        raise self.unclear(
            condition, f"a loop with no count in the file runs over {MAX_UNROLLED} times"
        )

    def _repeat(self, count: Value, counter: str, bound: Node | None, node: Node) -> None:
        since = len(self.exits)
        self.declare(counter, None, Unknown())
        with self.apart() as inner:
            self.execute(syntax.field(node, "body"))
        self.land(since, "continue")
        if not inner:
            return
        self.check_certain(node)
        if bound and self._peek(bound) != count:
            raise self.unclear(node, "the bound of its loop changes in the loop")
        self.enclose(self.check_count(count, node), "list", inner)

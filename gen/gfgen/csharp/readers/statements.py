"""Runs statements."""

from dataclasses import replace

from tree_sitter import Node

from gfgen.csharp.readers.loops import Loops
from gfgen.csharp.readers.machine import JumpError
from gfgen.csharp.readers.storage import note_variable
from gfgen.csharp.readers.values import Function, Unknown
from gfgen.csharp.source import syntax
from gfgen.csharp.source.syntax import first, parts, simple_name

_JUMPS = ("return", "break", "continue", "throw")
# What catches the end of a file. A clause with no type has no name.
_END_OF_FILE = {"", "Exception", "SystemException", "IOException", "EndOfStreamException"}


def _survived(attempt: Node) -> set[str]:
    """The exceptions that a `try` catches and does not end in another."""
    found = set()
    for clause in syntax.parts_of_type(attempt, "catch_clause"):
        kinds = [each.type for each in syntax.descendants(clause)]
        last = parts(syntax.field(clause, "body"))[-1:]
        if not last or last[0].type != "throw_statement" or "return_statement" in kinds:
            caught = first(clause, "catch_declaration")
            found.add(simple_name(caught.child_by_field_name("type")) if caught else "")
    return found


class Statements(Loops):
    def execute(self, node: Node) -> None:
        self.step(node)
        kind, inner = node.type.removesuffix("_statement"), parts(node)
        match kind:
            case "block":
                self.block(inner)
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
                self.loop(node)
            case "foreach":
                self.foreach(node)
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

    def block(self, statements: list[Node]) -> None:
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
            value = self.converted(value, held)
            note_variable(value, simple_name(each))
            is_cast = initial and initial.type in ("cast_expression", "as_expression")
            own = held or (self.static_type(initial, value) if initial and is_cast else None)
            self.declare(simple_name(each), own, value)

    def _try(self, node: Node) -> None:
        """A file that makes the C# fail is a bad one, so only the body says what a file holds."""
        body, survived, before = syntax.field(node, "body"), _survived(node), self.survives_loads
        self.survives_loads = before or bool(survived)
        try:
            if survived & _END_OF_FILE:
                with self.in_doubt("in a try, and goes on if the file ends"):
                    self.execute(body)
            else:
                self.execute(body)
        finally:
            self.survives_loads = before
            if last := first(node, "finally_clause"):
                self.execute(parts(last)[0])

    def _switch(self, node: Node) -> None:
        written, since = syntax.field(node, "value"), len(self.exits)
        self.let_go(self.evaluate(written), written)
        for section in parts(syntax.field(node, "body")):
            self.skim(section, f"in a switch on {syntax.excerpt(written)}")
            self.land(since, "break")

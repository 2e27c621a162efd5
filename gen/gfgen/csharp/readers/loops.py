"""Turns counted loops into lists, and unrolls those with a constant count."""

from collections.abc import Callable
from dataclasses import dataclass

from tree_sitter import Node

from gfgen.csharp.readers.calls import assigned_names, parameters
from gfgen.csharp.readers.expressions import Expressions
from gfgen.csharp.readers.machine import Doubt, JumpError
from gfgen.csharp.readers.storage import element_type
from gfgen.csharp.readers.stream import MAX_UNROLLED, Argument
from gfgen.csharp.readers.values import (
    Constant,
    Datum,
    Function,
    Instance,
    Name,
    Unknown,
    Value,
    type_of,
)
from gfgen.csharp.source import framework, syntax
from gfgen.csharp.source.syntax import parts, simple_name, text

_CHANGES = "the bound of its loop changes in the loop"


@dataclass(frozen=True)
class _Loop:
    node: Node
    condition: Node
    updates: list[Node]
    body: list[Node]


@dataclass(frozen=True)
class _Count:
    passes: Value
    counter: str
    bound: Node | None  # It must have the same value after a pass.


def _squeezed(node: Node | None) -> str:
    return "".join(text(node).split())


def _step(update: Node, name: str) -> int:
    """1 or -1 for an expression that moves the counter by that much, and else 0."""
    for sign, step in (("+", 1), ("-", -1)):
        twice = sign * 2
        forms = (name + twice, twice + name, f"{name}{sign}=1", f"{name}={name}{sign}1")
        if _squeezed(update) in forms:
            return step
    return 0


def _before_minus_one(node: Node | None) -> Node | None:
    """`count` for `count - 1`."""
    is_difference = node and node.type == "binary_expression" and syntax.operator(node) == "-"
    return parts(node)[0] if is_difference and text(parts(node)[1]) == "1" else None


def _start_of(loop: Node, name: str) -> Node | None:
    """What a `for` that declares just the counter starts it at."""
    declared = syntax.parts_of_type(loop.child_by_field_name("initializer"), "variable_declarator")
    is_alone = [simple_name(each) for each in declared] == [name]
    return syntax.after_equals(declared[0]) if is_alone else None


def _with_last_step(loop: _Loop) -> _Loop:
    """Makes `while (...) { ...; i++; }` into a `for`."""
    inner = parts(loop.body[0]) if loop.body[0].type == "block" else []
    kinds = (each.type for each in syntax.descendants(loop.body[0]))
    if loop.updates or not inner or "continue_statement" in kinds:
        return loop
    last = parts(inner[-1]) if inner[-1].type == "expression_statement" else []
    if last and any(_step(last[0], simple_name(each)) for each in parts(loop.condition)):
        return _Loop(loop.node, loop.condition, last, inner[:-1])
    return loop


def _method_call(node: Node | None, *names: str) -> tuple[Node, list[Node]] | None:
    """The object and the arguments, if it calls a method of one of the names."""
    callee = node.child_by_field_name("function") if node else None
    if not node or not callee or simple_name(callee) not in names:
        return None
    holder = callee.child_by_field_name("expression")
    given = parts(node.child_by_field_name("arguments"))
    is_in_order = not any(each.child_by_field_name("name") for each in given)
    return (holder, [parts(each)[-1] for each in given]) if holder and is_in_order else None


def _range_count(node: Node) -> Node | None:
    """`count` for `Enumerable.Range(0, count)`."""
    match _method_call(node, "Range"):
        case holder, [start, count] if simple_name(holder) == "Enumerable" and text(start) == "0":
            return count
    return None


class Loops(Expressions):
    def invoke(self, node: Node) -> Value:
        """`Enumerable.Range(0, count).Select(...).ToList()` is a loop too."""
        query = _method_call(node, "ToList", "ToArray")
        select = _method_call(query[0], "Select") if query else None
        count = _range_count(select[0]) if select else None
        if not select or not count or [each.type for each in select[1]] != ["lambda_expression"]:
            return super().invoke(node)
        passes, made = self.evaluate(count), Instance(None, self.depth, is_new=True)
        make_item = Function(select[1][0], self.frame)
        given = [Argument(Unknown(), None, node) for _ in parameters(make_item.node)]
        self._repeat(
            passes, node, lambda: self.set_element(made, [], self.run(make_item, given), node)
        )
        return made

    def foreach(self, node: Node) -> None:
        written, body = syntax.field(node, "right"), syntax.field(node, "body")
        variable, since = simple_name(syntax.field(node, "left")), len(self.exits)
        if count := _range_count(written):
            passes = self.evaluate(count)
            self.declare(variable, None, Unknown())
            self._repeat(passes, node, lambda: self.execute(body))
        else:
            self.let_go(collection := self.evaluate(written), written)
            held = self.type(node.child_by_field_name("type")) or element_type(type_of(collection))
            item: Value = Unknown(held)
            names = collection.read if isinstance(collection, Datum) else None
            if names and [each.name for each in names.type.arguments] == [framework.STRING]:
                item = Name("", names)
            with self.in_doubt(f"once for each item of {syntax.excerpt(written)}", names):
                self.declare(variable, held, item)
                self.execute(body)
        self.land(since, "break", "continue")

    def loop(self, node: Node) -> None:
        """A `for` or a `while`."""
        for each in node.children_by_field_name("initializer"):
            if each.is_named:
                self.execute(each)
        condition, body = node.child_by_field_name("condition"), syntax.field(node, "body")
        updates = [each for each in node.children_by_field_name("update") if each.is_named]
        since = len(self.exits)
        loop = _with_last_step(_Loop(node, condition, updates, [body])) if condition else None
        count = self._count(loop) if loop and self.may_read(node) else None
        if not loop or not count:
            with self.in_doubt("in a loop that does not count up to a number in the file"):
                for each in filter(None, (condition, *updates, body)):
                    self.execute(each)
        elif isinstance(count.passes, Constant):
            self._unroll(loop)
        else:
            self._run_counted(loop, count)
        self.land(since, "break", "continue")

    def _peek(self, node: Node) -> Value:
        self.doubts.append(Doubt("in the condition of a loop"))
        try:
            return self.evaluate(node)
        finally:
            self.doubts.pop()

    def _count(self, loop: _Loop) -> _Count | None:
        if loop.condition.type != "binary_expression":
            return None
        left, right = syntax.field(loop.condition, "left"), syntax.field(loop.condition, "right")
        sign, updates = syntax.operator(loop.condition), loop.updates
        if sign == ">" and text(right) != "0":
            left, right, sign = right, left, "<"
        if not updates and left.type == "postfix_unary_expression" and syntax.has_token(left, "--"):
            updates, left = [left], parts(left)[0]
        name = simple_name(left)
        is_changed = any(name in assigned_names(each) for each in loop.body)
        if left.type != "identifier" or is_changed or len(updates) != 1:
            return None
        if not (start := self.variable(left)):
            return None
        match _step(updates[0], name), sign, text(right):
            case 1, "<=", _ if start == Constant(0) and (count := _before_minus_one(right)):
                return _Count(self._peek(count), name, count)
            case 1, _, _:
                bound = self._peek(right)
                is_fixed = isinstance(start, Constant) and isinstance(bound, Constant)
                whole = ((Constant(0), "<"), (Constant(0), "!="), (Constant(1), "<="))
                return _Count(bound, name, right) if is_fixed or (start, sign) in whole else None
            case -1, ">" | "!=", "0":
                return _Count(start, name, None)
            case -1, ">=", "0" if count := _before_minus_one(_start_of(loop.node, name)):
                return _Count(self._peek(count), name, None)
        return None

    def _unroll(self, loop: _Loop) -> None:
        for _ in range(MAX_UNROLLED + 1):
            if (holds := self.evaluate(loop.condition)) == Constant(False):
                return
            if holds != Constant(True):
                raise self.unclear(loop.condition, _CHANGES)
            since = len(self.exits)
            try:
                self.block(loop.body)
            except JumpError as jump:
                if jump.kind == "break":
                    return
                if jump.kind != "continue":
                    raise
            self.land(since, "continue")
            for each in loop.updates:
                self.evaluate(each)
        raise self.unclear(
            loop.condition, f"a loop with no count in the file runs over {MAX_UNROLLED} times"
        )

    def _run_counted(self, loop: _Loop, count: _Count) -> None:
        counter = self.frame.variables[count.counter]
        counter.value = position = Unknown()
        if self._repeat(count.passes, loop.node, lambda: self.block(loop.body)):
            # A local function can change either without naming it in the loop.
            is_moved = count.bound and self._peek(count.bound) != count.passes
            if is_moved or counter.value is not position:
                raise self.unclear(loop.node, _CHANGES)

    def _repeat(self, passes: Value, node: Node, one_pass: Callable[[], None]) -> bool:
        """False if a pass reads nothing."""
        since = len(self.exits)
        with self.apart() as inner:
            one_pass()
        self.land(since, "continue")
        if inner:
            self.check_certain(node)
            self.enclose(self.check_count(passes, node), "list", inner)
        return bool(inner)

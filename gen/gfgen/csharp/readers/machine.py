"""The state of a run: the reads so far, and whether the code at hand is certain to run.

A layout is sound if every use of the ContentReader is accounted for. So a read in code that may not
run, and any use that the interpreter does not know, raises UnclearError. Code that leaves the
ContentReader alone can only affect the names of fields, and is followed as far as that is easy.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from tree_sitter import Node

from gfgen.csharp.readers.values import (
    STREAM,
    Form,
    Frame,
    Function,
    Load,
    Read,
    Unknown,
    Value,
    Variable,
)
from gfgen.csharp.source import syntax
from gfgen.csharp.source.constants import Constants
from gfgen.csharp.source.program import Program
from gfgen.csharp.source.syntax import Place, UnclearError
from gfgen.csharp.source.types import Type

MAX_STEPS = 200_000


class JumpError(Exception):
    """A return, break, continue or throw."""

    def __init__(self, kind: str, place: Place, value: Value | None = None) -> None:
        super().__init__(kind)
        self.kind = kind
        self.place = place
        self.value = value or Unknown()


@dataclass(frozen=True)
class Doubt:
    """Why code may not run, or may run many times."""

    reason: str  # It completes "it reads ...".
    about: Read | None = None  # The code runs for each name in this read that is not empty.


class Machine(ABC):
    def __init__(self, program: Program, constants: Constants, frame: Frame) -> None:
        self.program = program
        self.constants = constants
        self.frame = frame
        self.reads: list[Read] = []  # Those of the innermost counted loop, if one is open.
        self.loose_loads: list[Load] = []  # Those that no field can stand for.
        self.doubts: list[Doubt] = []
        self.exits: list[JumpError] = []  # Jumps that may have been taken, and have not landed.
        self.survives_loads = False  # A catch lets the reader go on without an asset.
        self.handed_back: dict[Node, Value] = {}  # By `out` argument, of the call that just ended.
        self.depth = 0
        self._steps = 0

    @abstractmethod
    def evaluate(self, node: Node, expected: Type | None = None) -> Value: ...

    @abstractmethod
    def execute(self, node: Node) -> None: ...

    @abstractmethod
    def block(self, statements: list[Node]) -> None: ...

    @abstractmethod
    def assign(self, target: Node, value: Value) -> None: ...

    @abstractmethod
    def let_go(self, value: Value, node: Node) -> None:
        """Checks a value that goes where the interpreter cannot follow it."""

    def place(self, node: Node) -> Place:
        return self.frame.file.place(node)

    def unclear(self, node: Node, reason: str) -> UnclearError:
        return UnclearError(self.place(node), reason)

    def step(self, node: Node) -> None:
        self._steps += 1
        if self._steps > MAX_STEPS:
            raise self.unclear(node, f"it takes more than {MAX_STEPS:,} steps to follow")

    def type(self, node: Node | None) -> Type | None:
        """None for `var`."""
        if node is None or node.type == "implicit_type":
            return None
        return self.program.type(node, self.frame.context)

    def declare(self, name: str, held: Type | None, value: Value) -> None:
        self.frame.variables[name] = Variable(held, value, self.depth)

    def check_certain(self, node: Node) -> None:
        if self.doubts:
            raise self.unclear(node, f"it reads {self.doubts[-1].reason}")
        if self.exits:
            jump = self.exits[0]
            raise self.unclear(node, f"the {jump.kind} on line {jump.place.line} may skip a read")

    def read(self, form: Form, held: Type, node: Node) -> Read:
        self.check_certain(node)
        self.reads.append(Read(form, held, self.place(node)))
        return self.reads[-1]

    def is_last(self, read: Read, *types: str) -> bool:
        """Whether it is a bare value of one of the types, and nothing has been read since."""
        return self.reads[-1:] == [read] and read.form == "raw" and read.type.name in types

    @contextmanager
    def deeper(self) -> Iterator[None]:
        """For code that may not run exactly once. Its jumps are noted, and not taken."""
        self.depth += 1
        try:
            yield
        except JumpError as jump:
            if jump.kind != "throw":
                self.exits.append(jump)
        finally:
            self.depth -= 1

    @contextmanager
    def in_doubt(self, reason: str, about: Read | None = None) -> Iterator[None]:
        self.doubts.append(Doubt(reason, about))
        try:
            with self.deeper():
                yield
        finally:
            self.doubts.pop()

    @contextmanager
    def apart(self) -> Iterator[list[Read]]:
        """Collects the reads of a loop's body or of a branch."""
        outer, self.reads = self.reads, []
        try:
            with self.deeper():
                yield self.reads
        finally:
            self.reads = outer

    def land(self, since: int, *kinds: str) -> list[JumpError]:
        """Takes the jumps that end here out of those noted after the first `since`."""
        landed = [each for each in self.exits[since:] if each.kind in kinds]
        self.exits[since:] = [each for each in self.exits[since:] if each.kind not in kinds]
        return landed

    def may_read(self, node: Node) -> bool:
        """Whether the code names the ContentReader, or a function that may have captured it."""
        names = (syntax.simple_name(e) for e in syntax.descendants(node) if e.type == "identifier")
        found = (self.frame.variables.get(name) for name in names)
        return any(e and (e.value == STREAM or isinstance(e.value, Function)) for e in found)

"""`if` and `?:`."""

from collections.abc import Callable

from tree_sitter import Node

from gfgen.csharp.readers.invocations import Invocations
from gfgen.csharp.readers.stream import COUNTS
from gfgen.csharp.readers.values import Constant, Datum, IsFilled, Read
from gfgen.csharp.source import framework, syntax

Branch = Callable[[], object]


class Branches(Invocations):
    def branch(self, condition: Node, yes: Branch, no: Branch) -> bool:
        """Runs what may run. True if the condition is known, so that only one branch did."""
        value = self.evaluate(condition)
        if isinstance(value, Constant):
            (yes if value.value else no)()
            return True
        reason = f"depending on {syntax.excerpt(condition)}"
        tested = value.read if isinstance(value, Datum | IsFilled) else None
        if isinstance(value, IsFilled) and not value.expected:
            yes, no = no, yes
        # The other branch goes first, so that a jump in it puts the reads of this one in doubt.
        with self.in_doubt(reason):
            no()
        if tested and not self.doubts and self.is_last(tested, framework.BOOLEAN):
            self._optional(tested, yes)
        elif tested and not self.doubts and self.is_last(tested, *COUNTS):
            self._unless_empty(tested, yes, condition, reason)
        else:
            with self.in_doubt(reason, tested):
                yes()
        return False

    def _optional(self, flag: Read, yes: Branch) -> None:
        with self.apart() as inner:
            yes()
        if inner:
            self.enclose(flag, "optional", inner)

    def _unless_empty(self, count: Read, yes: Branch, condition: Node, reason: str) -> None:
        """`if (count > 0)` around the loop over `count` changes nothing."""
        before = len(self.reads)
        with self.deeper():
            yes()
        last = self.reads[-1]
        is_loop = last is count or (last.type.is_array and last.form == "raw")
        if len(self.reads) != before or not is_loop:
            raise self.unclear(condition, f"it reads {reason}")

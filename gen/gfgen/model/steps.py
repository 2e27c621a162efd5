"""The steps that give an object its defaults. `templates/types/steps.j2` prints them.

A place is the way from the object to a value inside it, such as `items[i].count`.
"""

from dataclasses import dataclass
from typing import ClassVar


@dataclass(frozen=True)
class Assign:
    kind: ClassVar[str] = "assign"
    place: str
    value: str


@dataclass(frozen=True)
class Store:
    """Assigns to a member of the game's own struct, whose type C++ may need a cast to."""

    kind: ClassVar[str] = "store"
    place: str
    value: str


@dataclass(frozen=True)
class CopyText:
    kind: ClassVar[str] = "copy_text"
    place: str
    literal: str
    size: int  # With the NUL.


@dataclass(frozen=True)
class CopyBuiltin:
    """Fills in a type of the game's from the built-in that it stands for."""

    kind: ClassVar[str] = "copy_builtin"
    place: str
    builtin: str
    parts: tuple[tuple[str, str], ...]  # Each number's path in the built-in, and its literal.


@dataclass(frozen=True)
class CopyExpression:
    """Fills in a type of the game's from C text, which may be an initializer in braces."""

    kind: ClassVar[str] = "copy_expression"
    place: str
    c_type: str
    expression: str


@dataclass(frozen=True)
class CallDefaults:
    kind: ClassVar[str] = "call"
    place: str
    function: str


@dataclass(frozen=True)
class Loop:
    kind: ClassVar[str] = "loop"
    index: str
    length: int
    body: tuple["Step", ...]


Write = Assign | Store | CopyText | CopyBuiltin | CopyExpression | CallDefaults
Step = Write | Loop

"""The parser, and small questions about its nodes."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import tree_sitter_c_sharp
from tree_sitter import Language, Node, Parser

_PARSER = Parser(Language(tree_sitter_c_sharp.language()))
_COMMENTS = ("comment", "documentation_comment")
_WITH_THIS_AS_KEYWORD = ("constructor_initializer", "indexer_declaration", "modifier", "parameter")
_REFERENCE = re.compile(
    r"""<\w+\s+(?:cref|name|langword|href)\s*=\s*["'](?:\w:)?([^"']*)["']\s*/>"""
)


@dataclass(frozen=True, order=True)
class Place:
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def short(self) -> str:
        """For the schema, which must not depend on where the source lies."""
        return f"{self.file.name}:{self.line}"


class UnclearError(Exception):
    """The source does not settle a layout, or a schema cannot say it."""

    def __init__(self, place: Place, reason: str) -> None:
        super().__init__(reason)
        self.place = place
        self.reason = reason


def parse(source: str) -> Node:
    return _PARSER.parse(source.encode()).root_node


def line(node: Node) -> int:
    return node.start_point[0] + 1


def text(node: Node | None) -> str:
    return (node.text or b"").decode() if node else ""


def excerpt(node: Node) -> str:
    """The node's text for a message: on one line, and not too long."""
    shown = " ".join(text(node).split())
    return shown if len(shown) <= 60 else shown[:57] + "..."


def parts(node: Node | None) -> list[Node]:
    """Its children, without punctuation, keywords and comments."""
    if not node:
        return []
    # The grammar gives `this` and `base` as keywords, even where they are values.
    values = () if node.type in _WITH_THIS_AS_KEYWORD else ("this", "base")
    return [
        each
        for each in node.children
        if (each.type not in _COMMENTS if each.is_named else each.type in values)
    ]


def parts_of_type(node: Node | None, *types: str) -> list[Node]:
    return [each for each in parts(node) if each.type in types]


def first(node: Node | None, *types: str) -> Node | None:
    return next(iter(parts_of_type(node, *types)), None)


def field(node: Node, name: str) -> Node:
    """A child that the grammar requires."""
    found = node.child_by_field_name(name)
    assert found, f"{node.type} has no {name}"
    return found


def has_token(node: Node, *tokens: str) -> bool:
    return any(each.type in tokens for each in node.children)


def operator(node: Node) -> str:
    return next(each.type for each in node.children if not each.is_named)


def after_equals(node: Node) -> Node | None:
    """The initial value in a declaration."""
    return parts(node)[-1] if has_token(node, "=") else None


def simple_name(node: Node | None) -> str:
    """`Load` for `Load`, `@Load`, `Load<T>` and `a.b.Load<T>`."""
    if node and node.type == "generic_name":
        node = parts(node)[0]
    elif node and (last := node.child_by_field_name("name")):
        return simple_name(last)
    return text(node).removeprefix("@")


def type_arguments(node: Node) -> list[Node]:
    return parts(first(node.child_by_field_name("name") or node, "type_argument_list"))


def type_parameters(node: Node) -> list[str]:
    return [simple_name(each) for each in parts(first(node, "type_parameter_list"))]


def modifiers(node: Node) -> frozenset[str]:
    return frozenset(text(each) for each in node.children if each.type == "modifier")


def attributes(node: Node, target: str = "") -> dict[str, Node]:
    """By name, without `Attribute`. `target` picks those written as in `[field: Name]`."""
    found = {}
    for group in parts_of_type(node, "attribute_list"):
        given = text(first(group, "attribute_target_specifier")).rstrip(": ")
        if given == target or (not target and node.type.startswith(given)):
            for each in parts_of_type(group, "attribute"):
                found[simple_name(each).removesuffix("Attribute")] = each
    return found


def descendants(node: Node) -> Iterator[Node]:
    """The node and all below it, in the order of the source."""
    waiting = [node]
    while waiting:
        yield (current := waiting.pop())
        waiting += reversed(current.named_children)


def doc_comment(node: Node) -> str:
    """The summary of the `///` or `/** */` comment above a declaration, as plain text."""
    lines: list[str] = []
    above = node.prev_sibling
    while above and above.type in _COMMENTS:
        if re.match(r"///(?!/)|/\*\*(?![*/])", comment := text(above)):
            lines.append(re.sub(r"(?m)^\s*(///|/\*\*|\*(?!/))|\*/$", "", comment))
        above = above.prev_sibling
    xml = " ".join(reversed(lines))
    if "<summary>" in xml:
        xml = xml.partition("<summary>")[2].partition("</summary>")[0]
    xml = re.sub(r"</?(?:para|br|item)\s*/?>", " ", _REFERENCE.sub(r"\1", xml))
    return " ".join(html.unescape(re.sub(r"</?[a-z]+(?:\s[^<>]*)?/?>", "", xml)).split())

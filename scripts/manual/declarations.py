"""Finds the public declarations of a C header, with their doc comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

_PIECE = re.compile(
    r"""/\*.*?\*/ | ^\#(?:\\\n|[^\n])* | "(?:[^"\\\n]|\\.)*" | '(?:[^'\\\n]|\\.)*'
      | \n\s*\n | GFI_(?:BEGIN|END)_C | \w+ | .""",
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
_COMMENT = re.compile(r"/\*.*?\*/", re.DOTALL)
# The comment for a call that has no one prototype, such as a macro that picks by type.
_DESCRIBED_CALL = re.compile(r"((\w+)\(.*?\)): (.)(.*)")
_INTERNAL = re.compile(r"(gfi_|Gfi|GFI_).*|.*_|\w+_H")


@dataclass(frozen=True)
class Declaration:
    name: str
    code: str  # On one line, without a body.
    doc: str
    heading: str = ""  # The last `/* ---- heading ---- */` before it.
    members: tuple["Declaration", ...] = ()

    @property
    def is_call(self) -> bool:
        return "(" in self.code and not self.code.startswith("typedef")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def words_of(comment: str) -> str:
    return _one_line(re.sub(r"^/\*+<?|\*/$|\n\s*\*(?!/)", " ", comment))


def _name_in(code: str) -> str:
    code = re.sub(r"\[.*?\]|=.*", "", code)
    found = re.match(r"[^(]*\(\*(\w+)\)\(", code) or re.search(r"(\w+)(\(|\s*$)", code)
    return found[1] if found else ""


def _members(body: str, separator: str) -> tuple[Declaration, ...]:
    found = []
    entry = rf"((?:\s*/\*.*?\*/)*)([^/{separator}]+){separator}?[ ]*(/\*\*<.*?\*/)?"
    for comments, text, after in re.findall(entry, body, re.DOTALL):
        docs = [each for each in _COMMENT.findall(comments + after) if each.startswith("/**")]
        code = _one_line(text.replace("GFI_GLOBAL", ""))
        name = _name_in(code)
        if name and not name.endswith("_") and "Gfi" not in code:
            found.append(Declaration(name, code, " ".join(map(words_of, docs))))
    return tuple(found)


def _declaration(text: str, doc: str, heading: str) -> Declaration:
    if define := re.match(r"#define (\w+)(\(.*?\))?", text, re.DOTALL):
        return Declaration(define[1], _one_line(define[1] + (define[2] or "")), doc, heading)
    head, brace, rest = text.partition("{")
    if brace and re.match(r"(typedef )?(struct|enum|union)\b[^(]*$", head):
        body, _, tail = rest.rpartition("}")
        members = _members(body, "," if "enum" in head.split() else ";")
        name = _name_in(tail.rstrip(";")) or _name_in(head.replace("enum", ""))
        return Declaration(name or members[0].name, name, doc, heading, members)
    code = _one_line(re.sub(r"static inline|GFI_INLINE|GFI_PRINTF\(.*?\)|;", "", head))
    return Declaration(_name_in(code), code, doc, heading)


def _statements(header: str) -> Iterator[Declaration]:
    """A doc comment covers the declarations that follow it, up to a blank line."""
    text = doc = heading = ""
    depth = 0
    for piece in _PIECE.findall(header):
        if text:
            text += piece
            depth += (piece == "{") - (piece == "}")
            ends_function = piece == "}" and text.partition("{")[0].rstrip().endswith(")")
            if not depth and (piece == ";" or ends_function):
                yield _declaration(text, doc, heading)
                text = ""
        elif piece.startswith("/* ----"):
            heading = words_of(piece).strip("- ")
        elif piece.startswith("/**") and (call := _DESCRIBED_CALL.match(words_of(piece))):
            yield Declaration(call[2], call[1], call[3].upper() + call[4], heading)
        elif piece.startswith("/*") or (piece.count("\n") > 1 and piece.isspace()):
            doc = words_of(piece) if piece.startswith("/**") else ""
        elif piece.startswith("#define"):
            yield _declaration(piece, doc, heading)
        elif piece.strip() and not piece.startswith(("#", "GFI_BEGIN_C", "GFI_END_C")):
            text = piece


def public_declarations(header: str) -> list[Declaration]:
    """Each public name once. Of a name's declarations, the first that says something counts."""
    found: dict[str, Declaration] = {}
    for each in _statements(header):
        earlier = found.get(each.name)
        is_public = each.name and not _INTERNAL.fullmatch(each.name)
        if is_public and not each.code and found:  # The constants of the typedef before it.
            owner = found[next(reversed(found))]
            found[owner.name] = replace(owner, members=owner.members + each.members)
        elif is_public and not (earlier and (earlier.doc or earlier.members or earlier.is_call)):
            found[each.name] = each
    return list(found.values())

"""The build facts: comments at the start of NAME.h, which gfgen and the CMake package read.

Each is `/* Label: words */`. Later releases and older copies of the CMake package read them too, so
a label never changes its meaning, and the fingerprint stays first.
"""

import re
import textwrap
from dataclasses import dataclass
from urllib.parse import quote, unquote

from gfgen.emit.banner import opening_comments
from gfgen.emit.wrap import WIDTH

_LABELS = {
    "fingerprint": "Schema fingerprint",
    "schema": "Schema",
    "includes": "Included schemas",
    "sources": "Sources",
    "headers": "Headers",
    "libraries": "Libraries",
}
# What would end a word, a C comment or an item of a CMake list, or start a trigraph.
_UNSAFE = re.compile(r"[\s%*?\\;\[\]]")


def _word(text: str) -> str:
    return "".join(
        each
        if each.isprintable() and not _UNSAFE.match(each)
        else quote(each, errors="surrogateescape")
        for each in text
    )


@dataclass(frozen=True)
class Facts:
    """Release 0.1 wrote only the fingerprint."""

    fingerprint: str = ""
    schema: str = ""  # Its path, from the nearest folder that also holds the output.
    includes: tuple[str, ...] = ()  # From the schema's folder.
    sources: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()

    def comments(self) -> str:
        text = ""
        for member, label in _LABELS.items():
            if value := getattr(self, member):
                words = " ".join(map(_word, [value] if isinstance(value, str) else value))
                lines = textwrap.wrap(
                    f"/* {label}: {words}",
                    WIDTH - len(" */"),
                    subsequent_indent=" * ",
                    break_long_words=False,
                    break_on_hyphens=False,
                )
                text += "\n".join(lines) + " */\n"
        return text


def read_facts(header: str) -> Facts:
    by_label = dict(comment.partition(": ")[::2] for comment in opening_comments(header))

    def words(member: str) -> tuple[str, ...]:
        text = by_label.get(_LABELS[member], "")
        return tuple(unquote(word, errors="surrogateescape") for word in text.split())

    return Facts(
        "".join(words("fingerprint")),
        "".join(words("schema")),
        *map(words, ("includes", "sources", "headers", "libraries")),
    )

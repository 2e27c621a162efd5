"""Asset names, by the rules of the content manager."""

import posixpath
import re
import unicodedata

from gfgen.errors import quote
from gfgen.pack.errors import PackError

LONGEST_NAME = 512
_FAULTS = {
    r"^[/\\]": "it must be relative",
    r"[:\x00-\x1f]": "it holds a colon or a control character",
    r"[\ud800-\udfff]": "it is not valid Unicode",
    r"(^|[/\\])(?!\.\.?([/\\]|$))[. ]+([/\\]|$)": "a part of it is only dots and spaces",
}


def check_name(name: str) -> None:
    if len(name.encode(errors="replace")) > LONGEST_NAME:
        raise PackError(f"{quote(name)} could not be loaded: it passes {LONGEST_NAME} bytes")
    for pattern, fault in _FAULTS.items():
        if re.search(pattern, name):
            raise PackError(f"{quote(name)} could not be loaded: {fault}")


def fold(name: str) -> str:
    """Names that fold alike are one asset to the content manager, or one file on some disks."""
    return posixpath.normpath(unicodedata.normalize("NFC", name).replace("\\", "/").lower())


def resolve(owner: str, reference: str) -> str:
    """The folded name of the asset that one asset refers to."""
    return fold(posixpath.join(posixpath.dirname(owner), reference))

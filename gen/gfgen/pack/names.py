"""Asset names, by the rules of the content manager."""

import os
import posixpath
import re

from gfgen.errors import quote
from gfgen.model.content_names import name_key
from gfgen.pack.errors import PackError

LONGEST_NAME = 512
_LONGEST_PART = 255  # Of a path, on every common disk.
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


def check_file_name(file: str) -> None:
    if any(len(part.encode()) > _LONGEST_PART for part in file.split("/")):
        raise PackError(f"{quote(file)} cannot be written: a part passes {_LONGEST_PART} bytes")


def check_encodable(path: str) -> None:
    try:
        os.fsencode(path)
    except UnicodeEncodeError as error:
        raise PackError(
            f"{quote(path)} cannot be a file's name in this {error.encoding} locale; "
            "set PYTHONUTF8=1"
        ) from None


def clean(name: str) -> str:
    """With forward slashes, and `..` only at its start."""
    return posixpath.normpath(name.replace("\\", "/"))


def leads_up(cleaned: str) -> bool:
    return cleaned.partition("/")[0] == ".."


def fold(name: str) -> str:
    """Names that fold alike are one asset to the content manager, or one file on some disks."""
    return name_key(clean(name))

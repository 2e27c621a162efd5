"""The rules of asset names, which runtime/system/gf_fold.c and gf_asset_name.c follow too."""

import posixpath
import re
import unicodedata

LONGEST_FOLDER = 510  # In bytes. With a slash and one letter, it makes the longest asset name.

# The runtime's tables leave out the compatibility ideographs and the planes above the first.
_NORMALIZED = re.compile(r"[\0-\uf8ff\ufb00-\uffff]+")


def fold_letter(letter: str) -> str:
    """Unicode's simple case folding, which never turns one letter into two."""
    return next(each for each in (letter.casefold(), letter.lower(), letter) if len(each) == 1)


def name_key(text: str) -> str:
    """The same for texts that differ only in case or in Unicode form."""
    if text.isascii():
        return text.lower()
    decomposed = _NORMALIZED.sub(lambda run: unicodedata.normalize("NFD", run[0]), text)
    return "".join(map(fold_letter, decomposed))


def clean_folder(folder: str) -> str:
    """With forward slashes, none at either end, and "" for the root."""
    path = posixpath.normpath(folder.replace("\\", "/"))
    return "" if path == "." else path


def why_not_a_folder(folder: str) -> str | None:
    path = clean_folder(folder)
    if path.startswith("/") or path.split("/")[0] == "..":
        return "must lie under the content root"
    if re.search(r"[:\x00-\x1f]", path):
        return "holds a colon or a control character"
    if path and not all(part.strip(". ") for part in path.split("/")):
        return "has a part that is only dots and spaces"
    if len(path.encode()) > LONGEST_FOLDER:
        return f"is longer than {LONGEST_FOLDER} bytes"
    return None

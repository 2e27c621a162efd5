"""Words that generated C cannot use as its own."""

import re
import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
_WORDS = {key: frozenset(text.split()) for key, text in _LISTS.items()}
KEYWORDS = _WORDS["keywords"]
COMMON_MACROS = _WORDS["common_macros"]
STATE_LOCALS = _WORDS["state_locals"]
POSIX_NAMES = _WORDS["posix"]
SYSTEM_HEADERS = _WORDS["system_headers"]

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_COMPILER_PREFIX = re.compile(r"_[A-Z_]")
_LIBRARY_MACRO = re.compile(
    r"(?:LIB)?CURL|PTHREAD_|U?INT(?:_LEAST|_FAST)?\d+_(?:MIN|MAX|WIDTH)$|(?:PRI|SCN)[diouxX][\dLFMP]"
)
_LIBRARY_NAME = re.compile(r"_|curl(?:_|fi|io|so)|pthread_|u?int(?:_least|_fast)?\d+_t$")
_RUNTIME_NAME = re.compile(r"gfi?_|Gfi?[A-Z]")
_NUMBERED_LOCAL = re.compile(r"(?:i|count)\d+")


def _is_local(name: str) -> bool:
    return name in _WORDS["locals"] or bool(_NUMBERED_LOCAL.fullmatch(name))


def why_not_member(name: str) -> str | None:
    """Why a struct member cannot have this name, if it cannot."""
    if not _IDENTIFIER.fullmatch(name):
        return "is not a C identifier (ASCII letters, digits and _, not starting with a digit)"
    if name in KEYWORDS:
        return "is a C or C++ keyword"
    if _COMPILER_PREFIX.match(name):
        return "is reserved for the compiler"
    if name.startswith(("GF_", "GFI_")):
        return "starts like the names of gfgen's runtime"
    if name in _WORDS["macros"] or _LIBRARY_MACRO.match(name):
        return "is a macro of the system's headers"
    return None


def why_not_foreign(c_name: str, *, has_state: bool) -> str | None:
    """Why generated code cannot use a type of the game's that has this name, if it cannot."""
    if _is_local(c_name) or (has_state and c_name in STATE_LOCALS):
        return "is a variable in generated code"
    return why_not_member(re.sub(r"^(struct|union|enum) ", "", c_name))


def why_not_global(name: str) -> str | None:
    """Why generated code cannot declare this name at file scope, if it cannot."""
    if reason := why_not_member(name):
        return reason
    if _RUNTIME_NAME.match(name):
        return "starts like the names of gfgen's runtime"
    if name in _WORDS["library"] or _LIBRARY_NAME.match(name):
        return "belongs to the system's headers"
    if _is_local(name) or name in _WORDS["runtime_locals"]:
        return "is a variable in generated code"
    return None


def can_name_variable(name: str) -> bool:
    """Whether a generated function may call an object this."""
    is_taken = name in COMMON_MACROS or name in _WORDS["library"] or _is_local(name)
    return not is_taken and not why_not_member(name)

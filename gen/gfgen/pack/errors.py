"""What can be wrong with a source file."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from types import ModuleType

Warn = Callable[[str], None]  # Takes a message about the source that is being built.


class PackError(Exception):
    """One fault, in words. Whoever catches it knows the file and the place."""


class UnsupportedError(PackError):
    """A valid source that pack cannot build. A content project lists it, and goes on."""


class MissingFontError(UnsupportedError):
    """The machine lacks a font. The user can mend that, so it is never skipped."""


class MissingPackageError(Exception):
    """Ends the run, since every later file would say the same."""


@dataclass(frozen=True)
class Problem:
    message: str
    where: str = ""  # The path to a value, such as items[2].damage.
    position: str = ""  # Such as :3:14, where the parser knows it.

    def describe(self, file: object, severity: str = "error") -> str:
        where = f"{self.where}: " if self.where else ""
        return f"{file}{self.position}: {severity}: {where}{self.message}"


class SourceError(Exception):
    """Every fault of one file."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = problems


def optional_module(name: str, package: str, purpose: str) -> ModuleType:
    try:
        return importlib.import_module(name)
    except ImportError:
        raise MissingPackageError(
            "some packages are missing, and pip install 'gfgen[pack]' brings them all. "
            f"By itself, {purpose} needs {package}; install it with: pip install {package}"
        ) from None
    except (OSError, RuntimeError) as error:  # A binding that lacks its C library.
        raise MissingPackageError(f"{purpose} needs {package}, which fails: {error}") from None

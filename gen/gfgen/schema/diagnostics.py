"""Collects a run's errors and warnings, each at a key of the schema."""

from gfgen.errors import InputError
from gfgen.schema.positions import KeyPath, Position

MAX_ERRORS = 200


def error_line(file: str, position: Position, message: str) -> str:
    return f"{file}:{position[0]}:{position[1]}: error: {message}"


class Diagnostics:
    def __init__(self, file: str, positions: dict[KeyPath, Position]) -> None:
        self._file = file
        self._positions = positions
        self._errors: dict[tuple[Position, str], None] = {}
        self.warnings: list[str] = []  # Finished lines for stderr.

    def position(self, path: KeyPath) -> Position:
        """Where `path` is, or else the nearest table around it."""
        while path and path not in self._positions:
            path = path[:-1]
        return self._positions.get(path, (1, 1))

    def cite(self, path: KeyPath) -> str:
        """Gives `file:line:column`, for a message that names a second place."""
        return "{}:{}:{}".format(self._file, *self.position(path))

    def error(self, path: KeyPath, message: str) -> None:
        self._errors[self.position(path), message] = None
        if len(self._errors) == MAX_ERRORS:
            raise InputError(*self._lines(), f"{self._file}: stopped after {MAX_ERRORS} errors")

    def warning(self, path: KeyPath, message: str) -> None:
        self.warnings.append(f"{self.cite(path)}: warning: {message}")

    def raise_if_failed(self) -> None:
        if self._errors:
            raise InputError(*self._lines())

    def _lines(self) -> list[str]:
        in_file_order = sorted(self._errors, key=lambda error: error[0])
        return [error_line(self._file, *error) for error in in_file_order]

"""Collects a run's errors and warnings, each at a key of the schema."""

from gfgen.errors import InputError
from gfgen.schema.positions import KeyPath, Position

MAX_ERRORS = 200

Place = tuple[int, int, int]  # A file's number, a line and a column.


def error_line(file: str, position: Position, message: str) -> str:
    return f"{file}:{position[0]}:{position[1]}: error: {message}"


class Diagnostics:
    def __init__(self, file: str, positions: dict[KeyPath, Position]) -> None:
        self._files: list[str] = []
        self._places: dict[KeyPath, Place] = {}
        self._errors: dict[tuple[Place, str], None] = {}
        self.warnings: list[str] = []  # Finished lines for stderr.
        self.add_file(file, positions)

    def add_file(self, file: str, positions: dict[KeyPath, Position]) -> None:
        """Learns where the keys of an included file are."""
        for path, position in positions.items():
            self._places.setdefault(path, (len(self._files), *position))
        self._files.append(file)

    def position(self, path: KeyPath) -> Place:
        """Where `path` is, or else the nearest table around it."""
        while path and path not in self._places:
            path = path[:-1]
        return self._places.get(path, (0, 1, 1))

    def cite(self, path: KeyPath) -> str:
        """Gives `file:line:column`, for a message that names a second place."""
        file, line, column = self.position(path)
        return f"{self._files[file]}:{line}:{column}"

    def error(self, path: KeyPath, message: str) -> None:
        self._errors[self.position(path), message] = None
        if len(self._errors) == MAX_ERRORS:
            raise InputError(*self._lines(), f"{self._files[0]}: stopped after {MAX_ERRORS} errors")

    def warning(self, path: KeyPath, message: str) -> None:
        self.warnings.append(f"{self.cite(path)}: warning: {message}")

    def raise_if_failed(self) -> None:
        if self._errors:
            raise InputError(*self._lines())

    def _lines(self) -> list[str]:
        in_file_order = sorted(self._errors, key=lambda error: error[0])
        return [
            error_line(self._files[file], (line, column), message)
            for (file, line, column), message in in_file_order
        ]

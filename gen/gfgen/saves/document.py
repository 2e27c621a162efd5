"""A whole save as JSON. All of it is checked before any of it is written."""

from typing import BinaryIO

from gfgen.saves import container, scalars
from gfgen.saves.columns import Columns
from gfgen.saves.entry import Entry, SaveError
from gfgen.saves.members import MEMBERS
from gfgen.saves.nodes import Node, Write, constant, record

# A save holds a name once, and the JSON repeats it for each object. Without these limits, a small
# file could ask for terabytes.
MAX_GROWTH = 1000
ALWAYS_ALLOWED = 64 << 20


def _field(field: Entry, columns: Columns) -> Node:
    member = MEMBERS.get(field.get("type", str))
    return member(field, columns) if member else columns.read(field, 1)


class Document:
    """It can be written once."""

    def __init__(self, file: BinaryIO) -> None:
        data = container.read_bytes(file)
        root = container.decode(data)
        columns, fields = Columns(root), root.map("fields")
        self._body = {
            "state": constant(scalars.text(root.get("state", str))),
            "version": constant(str(root.whole("version"))),
            "fields": record({name: _field(fields.map(name), columns) for name in fields.names()}),
        }
        if record(self._body).width > ALWAYS_ALLOWED + MAX_GROWTH * len(data):
            raise SaveError(
                f"its JSON could pass the limit of {ALWAYS_ALLOWED >> 20} MiB plus "
                f"{MAX_GROWTH:,} times the size of the save"
            )

    def write(self, write: Write) -> None:
        record({"format": constant(str(container.FORMAT)), **self._body}).write(write, "")
        write("\n")

    def write_flat(self, write: Write) -> None:
        """Writes one object, whose keys are the paths of the values."""
        write(f'{{\n  "format": {container.FORMAT}')
        record(self._body).write_flat(write, "")
        write("\n}\n")

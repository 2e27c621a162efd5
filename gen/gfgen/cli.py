"""Picks the command, and turns what it raises into a message and an exit status."""

import importlib
import io
import os
import signal
import sys

from gfgen.commands import COMMANDS
from gfgen.errors import InputError


def _run(arguments: list[str]) -> int:
    name = "generate"
    if arguments and arguments[0] in COMMANDS:
        name, *arguments = arguments
    command = importlib.import_module(f"gfgen.commands.{name.replace('-', '_')}")
    status: int = command.run(arguments)
    sys.stdout.flush()
    return status


def main() -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="\n")
    # Unwinding lets a command take back its unfinished files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        return _run(sys.argv[1:])
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        # What is left in the buffer would fail again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return 141
        print(f"{error.filename or 'gfgen'}: error: {error.strerror}", file=sys.stderr)
        return 2

"""Runs as `python -m gfgen`, or straight from a checkout as `python gen/gfgen`."""

import sys
from pathlib import Path

if not __package__:
    sys.path[0] = str(Path(__file__).resolve().parent.parent)

from gfgen.cli import main

sys.exit(main())

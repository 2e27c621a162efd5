"""`gfgen stubs`: prints the hooks that the game owes."""

import argparse
import sys
from pathlib import Path


def run(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="gfgen stubs",
        description="Print a C file with an empty definition of each hook that the game owes.",
    )
    parser.add_argument("schema", type=Path, help="the schema, a TOML file")
    schema = parser.parse_args(arguments).schema
    # Imported late, so that --help answers at once.
    from gfgen.emit.stubs import render_stubs
    from gfgen.model.build import load_model

    model = load_model(schema)
    for warning in model.warnings:
        print(warning, file=sys.stderr)
    print(render_stubs(model), end="")
    return 0

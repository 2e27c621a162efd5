"""Runs gfgen, and compiles and runs what it generates."""

import os
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from gfgen.emit.plan import plan_output
from gfgen.emit.write import apply_plan
from gfgen.errors import InputError
from gfgen.model.build import load_model

ROOT = Path(__file__).resolve().parents[3]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all", "-g"]
CC = os.environ.get("CC", "cc")
C_COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)] or [CC]
CXX_COMPILERS = [name for name in ("g++", "clang++") if shutil.which(name)]


def run(command, **options):
    """Runs a command and captures its text, whatever its exit status."""
    arguments = [str(argument) for argument in command]
    return subprocess.run(
        arguments, capture_output=True, encoding="utf-8", errors="replace", **options
    )


def check(command, **options):
    """Runs a command that must succeed, and returns its output."""
    done = run(command, **options)
    assert done.returncode == 0, f"{command}\n{done.stdout}{done.stderr}"
    return done.stdout


def gfgen(*arguments, cwd=None, env=None):
    """Runs the command line in a process of its own."""
    environment = {**os.environ, "PYTHONPATH": str(ROOT / "gen"), **(env or {})}
    return run([sys.executable, "-m", "gfgen", *arguments], cwd=cwd, env=environment)


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def generate(folder, schema, name="game"):
    """Writes `name`.toml into the folder, generates from it, and returns the output folder."""
    model = load_model(write(folder / f"{name}.toml", schema))
    apply_plan(plan_output(model, "needed", folder / "generated"))
    return folder / "generated"


def schema_errors(folder, schema):
    """The errors for a schema that must be refused, each as `line:column: error: text`."""
    path = write(folder / "game.toml", schema)
    with pytest.raises(InputError) as refusal:
        load_model(path)
    return [line.replace(f"{path}:", "") for line in refusal.value.args]


def assert_compiles(generated, name="game"):
    """Checks the generated sources as C11, and the headers as C++17, under each compiler."""
    flags = [*WARNINGS, "-fsyntax-only", f"-I{generated}", f"-I{generated.parent}"]
    for compiler in C_COMPILERS:
        check([compiler, "-std=c11", *flags, *generated.glob(f"{name}_*.c")])
    for compiler in CXX_COMPILERS:
        check(
            [compiler, "-std=c++17", *flags, "-xc++", "-"],
            input=f'#include "{name}.h"\n',
        )


def build(generated, main, *flags):
    """Builds a program from the text of its main.c, under ASan and UBSan."""
    source, program = (
        write(generated.parent / "main.c", main),
        generated.parent / "program",
    )
    sources = [source, *generated.glob("*.c")]
    includes = [f"-I{generated}", f"-I{generated.parent}"]
    check(
        [
            CC,
            "-std=c11",
            *WARNINGS,
            *SANITIZERS,
            *includes,
            *sources,
            *flags,
            "-o",
            program,
        ]
    )
    return program

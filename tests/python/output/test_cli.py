"""The command line: help, usage errors, exit statuses and streams."""

import os
import subprocess
import sys

import pytest

from gfgen import __version__
from gfgen.commands import COMMANDS
from harness import ROOT, gfgen, write
from projects import SCHEMA, contents


def test_version():
    done = gfgen("--version")
    assert (done.returncode, done.stdout) == (0, f"gfgen {__version__}\n")


def test_help_lists_every_command_and_each_has_its_own():
    overview = gfgen("--help")
    assert overview.returncode == 0
    assert gfgen("-h").stdout == overview.stdout
    for command in COMMANDS:
        assert f"  gfgen {command} " in overview.stdout
        done = gfgen(command, "--help")
        assert done.returncode == 0
        assert done.stdout.startswith(f"usage: gfgen {command} ")


def test_cmake_dir():
    assert gfgen("--cmake-dir").stdout == f"{ROOT.as_posix()}/cmake\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "gfgen init"),
        (["game.toml", "--chekc"], "unrecognized arguments: --chekc"),
        (["game.toml", "--check", "--list-outputs"], "not allowed with"),
        (["game.toml", "--runtime", "some"], "invalid choice"),
        (["stub"], "did you mean 'stubs'?"),
        (["stub", "game.toml"], "did you mean 'stubs'?"),
        (["missing.toml"], "missing.toml: error: cannot read the schema: No such file"),
        (["."], "error: cannot read the schema"),
        (["game.toml", "-o", "game.toml"], "cannot use the output folder: Not a directory"),
        (["game.toml", "-o", "game.toml/in"], "cannot use the output folder: Not a directory"),
        (["stubs"], "required: schema"),
        (["json-schema", "game.toml"], "unrecognized arguments"),
        (["init", "game.toml"], "cannot use the folder"),
    ],
)
def test_bad_usage_is_explained(tmp_path, arguments, message):
    write(tmp_path / "game.toml", SCHEMA)
    done = gfgen(*arguments, cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert "Traceback" not in done.stderr
    assert contents(tmp_path).keys() == {"game.toml"}


def test_a_good_run_is_silent_and_writes_beside_the_schema(tmp_path):
    done = gfgen(write(tmp_path / "src/game.toml", SCHEMA), cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert (tmp_path / "src/generated/game.h").is_file()


def test_chinese_text_survives_an_ascii_console(tmp_path):
    schema = write(tmp_path / "游戏/game.toml", '[type.A]\ndoc = "子弹"')
    done = gfgen(schema, "--check", env={"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 1
    assert "+/** 子弹 */" in done.stdout


def run_into(stdout, *arguments):
    command = [sys.executable, ROOT / "gen/gfgen", *arguments]
    return subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True)


def test_a_closed_pipe_ends_the_run_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = run_into(writing, "json-schema")
    os.close(writing)
    assert (done.returncode, done.stderr) == (141, "")


def test_output_that_cannot_be_written_is_an_error(tmp_path):
    with write(tmp_path / "read-only", "").open() as read_only:
        done = run_into(read_only, "json-schema")
    assert (done.returncode, done.stderr) == (2, "gfgen: error: Bad file descriptor\n")

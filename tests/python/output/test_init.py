"""`gfgen init`."""

import re

import pytest

from harness import ROOT, build, check, gfgen, write
from projects import contents, gfgen_command, limit_file_size, needs, replace

PLAYED = "a buff of 2 seconds starts\n12 bullets fired, 4 still flying\n"


@needs("cmake", "make")
def test_the_printed_commands_build_and_run_the_game(tmp_path):
    done = gfgen("init", "my game", cwd=tmp_path)
    commands = "set -e\n" + done.stdout.split("\n\n")[1]
    options = {"cwd": tmp_path, "env": gfgen_command(tmp_path / "bin")}
    assert check(["sh", "-c", commands], **options).endswith(PLAYED)
    replace(tmp_path / "my game/schema.toml", "default = 2 ", "default = 1 ")
    assert "a buff of 1 seconds" in check(["sh", "-c", commands], **options)


def test_the_game_is_clean_with_every_suggestion_switched_on(tmp_path):
    assert gfgen("init", cwd=tmp_path).returncode == 0
    assert gfgen("--check", "schema.toml", cwd=tmp_path).returncode == 0
    package = "cmake/gfgenConfig.cmake"
    assert (tmp_path / package).read_text() == (ROOT / package).read_text()

    schema = tmp_path / "schema.toml"
    schema.write_text(re.sub(r"(?m)^# (\[|\w+ = )", r"\1", schema.read_text()))
    assert gfgen(schema).returncode == 0
    assert {"game_caches.c", "game_content.c"} < contents(tmp_path / "generated").keys()
    assert check([build(tmp_path / "generated", (tmp_path / "main.c").read_text())]) == PLAYED


@pytest.mark.parametrize("name", ["schema.toml", "main.c", "CMakeLists.txt", "generated/game.h"])
def test_nothing_is_overwritten(tmp_path, name):
    write(tmp_path / name, "mine")
    done = gfgen("init", tmp_path)
    assert done.returncode == 2
    assert f"{tmp_path / name.split('/')[0]}: error: it exists already" in done.stderr
    assert contents(tmp_path) == {name: b"mine"}


def test_a_failed_start_can_be_tried_again(tmp_path):
    done = limit_file_size(4000, "init", tmp_path)
    assert done.returncode == 2
    assert "cannot use the folder: File too large" in done.stderr
    assert contents(tmp_path) == {}
    assert gfgen("init", tmp_path).returncode == 0

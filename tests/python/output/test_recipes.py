"""The recipes in docs/build.md, exactly as printed, and the pre-commit hooks."""

import re
import shlex

import pytest

from harness import ROOT, check, gfgen, run, write
from projects import (
    MAIN,
    SCHEMA,
    SINGLE,
    contents,
    gfgen_command,
    needs,
    replace,
    stamps,
    without_python,
)

NAMED = f'[project]\nname = "game"{SCHEMA}'


def recipe(language):
    manual = (ROOT / "docs/build.md").read_text(encoding="utf-8")
    return re.search(rf"```{language}\n(.*?)```", manual, re.DOTALL)[1]


@pytest.fixture
def game(tmp_path):
    write(tmp_path / "my game/main.c", MAIN)
    return write(tmp_path / "my game/schema.toml", NAMED).parent


@pytest.mark.parametrize(
    ("language", "file", "commands"),
    [
        pytest.param("make", "Makefile", ["true", "make -j2", "make clean"], marks=needs("make")),
        pytest.param(
            "meson",
            "meson.build",
            ["meson setup build", "ninja -C build", "ninja -C build clean"],
            marks=needs("meson", "ninja"),
        ),
        pytest.param(
            "cmake",
            "CMakeLists.txt",
            ["cmake -B build -G Ninja", "ninja -C build", "ninja -C build clean"],
            marks=needs("cmake", "ninja"),
        ),
    ],
    ids=["make", "meson", "cmake"],
)
def test_a_recipe_follows_the_schema(tmp_path, game, language, file, commands):
    write(game / file, recipe(language))
    environment = {**gfgen_command(tmp_path / "bin"), "gfgen_DIR": str(ROOT / "cmake")}
    setup, make, clean = map(shlex.split, commands)

    def play():
        check(make, cwd=game, env=environment)
        return check([game / "build/game"])

    def errors():
        done = run(make, cwd=game, env=environment)
        assert done.returncode != 0
        logs = "".join(log.read_text() for log in game.glob("build/meson-logs/meson-log.txt"))
        return done.stdout + done.stderr + logs

    check(setup, cwd=game, env=environment)
    assert play() == "10"
    built = stamps(game)["build/game"]
    assert play() == "10"
    assert stamps(game)["build/game"] == built

    # Each edit adds or removes source files.
    write(game / "schema.toml", NAMED.replace("10", "25") + 'layout = "compact"')
    assert play() == "25"
    write(game / "schema.toml", NAMED.replace("10", "7"))
    assert play() == "7"

    # So does each change of form. An included file can be added, edited and removed.
    write(game / "parts/my bullets.toml", SCHEMA)
    write(game / "schema.toml", f'{SINGLE}name = "game"\ninclude = ["parts/my bullets.toml"]')
    assert play() == "10"
    assert stamps(game / "generated").keys() == {"game.h", "game.c"}
    replace(game / "parts/my bullets.toml", "10", "3")
    assert play() == "3"
    (game / "parts/my bullets.toml").unlink()
    assert "cannot include" in errors()
    write(game / "schema.toml", NAMED.replace("10", "7"))
    assert play() == "7"

    code = contents(game / "generated")
    replace(game / "schema.toml", "i32", "i33")
    assert "unknown type 'i33'" in errors()
    write(game / "schema.toml", NAMED.replace("10", "7"))
    check(clean, cwd=game, env=environment)
    assert not (game / "build/game").exists()
    assert contents(game / "generated") == code


@needs("cmake", "make")
def test_the_makefile_builds_checked_in_code_without_gfgen(tmp_path, game):
    write(game / "Makefile", recipe("make"))
    assert gfgen(game / "schema.toml").returncode == 0
    check(["make", "GFGEN=true"], cwd=game, env=without_python(tmp_path / "bin"))
    assert check([game / "build/game"]) == "10"


def test_the_pre_commit_hooks(game):
    text = (ROOT / ".pre-commit-hooks.yaml").read_text()
    found = re.findall(r"id: (\S+).*?entry: gfgen(.*?)\n  args: \[(.*?)\]", text, re.DOTALL)
    hooks = {name: f"{flags} {arguments}".split() for name, flags, arguments in found}
    assert re.search(r"id: (\S+)", recipe("yaml"))[1] in hooks
    assert text.count("always_run: true") == len(hooks)  # An included file may have any name.
    write(game / "schema.toml", '[project]\ninclude = ["bullets.toml"]')
    for bullets in (SCHEMA, SCHEMA.replace("10", "25")):
        write(game / "bullets.toml", bullets)
        order = ["gfgen-check", "gfgen", "gfgen-check"]
        assert [gfgen(*hooks[name], cwd=game).returncode for name in order] == [1, 0, 0]

"""The output folder: what is written, what is removed, and what is never touched."""

import os
import re
import shutil
import signal
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from harness import CC, ROOT, WARNINGS, build, check, generate, gfgen, run, write
from projects import MAIN, SCHEMA, contents, limit_file_size, replace, stamps

EVERYTHING = """
[enum.Team]
dotnet = "Game.Team"
values = ["Red", "Blue"]
[type.Bullet]
doc = "子弹"
[type.Bullet.fields]
name = { type = "string<16>", default = "火球" }
team = "Team"
[pool.Bullet]
[type.Foe]
[cache.Foe]
hooks = ["create", "get", "put", "destroy"]
[task.Bullet]
hooks = ["init", "reset", "shutdown", "finish"]
[type.Level.fields]
teams = "map<string, list<Team>>"
art = "asset<Texture2D>"
[content.Level]
class = "Game.Level"
[content.GfModel]
[content.GfSpriteFont]
"""
MENU = '[type.Item.fields]\nid = "u8"\n[task.Item]\n'
# Runs gfgen, which signals itself at the third call of a method of Path.
INTERRUPT = """
import os, pathlib, sys
from gfgen.cli import main
method, number = sys.argv.pop(1), int(sys.argv.pop(1))
real, calls = getattr(pathlib.Path, method), []
def interrupting(*arguments):
    calls.append(real(*arguments))
    if len(calls) == 3:
        os.kill(os.getpid(), number)
setattr(pathlib.Path, method, interrupting)
sys.exit(main())
"""


@pytest.fixture
def output(tmp_path):
    return generate(tmp_path, SCHEMA)


@pytest.fixture
def schema(output):
    return output.parent / "game.toml"


def test_output_is_the_same_for_any_seed_folder_and_line_ending(tmp_path):
    results = []
    for seed, (folder, encoding, ending) in enumerate(
        [("a", "utf-8", "\n"), ("b c/游戏", "utf-8-sig", "\r\n"), ("d", "utf-8", "\r\n")]
    ):
        schema = write(tmp_path / folder / "game.toml", "")
        schema.write_text(EVERYTHING, encoding=encoding, newline=ending)
        done = gfgen(schema, env={"PYTHONHASHSEED": str(seed), "LC_ALL": "C"})
        assert done.returncode == 0, done.stderr
        results.append(contents(schema.parent / "generated"))
    assert results[0] == results[1] == results[2]
    assert not any(b"\r" in data or bytes(tmp_path) in data for data in results[0].values())


def test_only_changed_files_are_written(schema, output):
    before = stamps(output)
    write(schema, f"# A remark.\n{SCHEMA}")
    assert gfgen(schema).returncode == 0
    assert stamps(output) == before
    generate(schema.parent, SCHEMA + "capacity = 9")
    changed = {name for name, stamp in stamps(output).items() if stamp != before[name]}
    assert "game.h" in changed
    assert changed <= {"game.h", "game_pools.c", "game_pools.h"}


def test_a_checkout_with_crlf_is_current(schema, output):
    for name, data in contents(output).items():
        (output / name).write_bytes(data.replace(b"\n", b"\r\n"))
    before = stamps(output)
    assert gfgen(schema, "--check").returncode == 0
    assert gfgen(schema).returncode == 0
    assert stamps(output) == before


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        (lambda schema, _: replace(schema, "i32", "i64"), r"^\+ +int64_t damage;"),
        (lambda _, output: replace(output / "gf_core.h", "GF_OK = 0", "GF_OK = 1"), "^-.*OK = 1"),
        (lambda _, output: (output / "gf_core.c").unlink(), r"^\+\+\+ .*gf_core\.c"),
        (lambda schema, _: replace(schema, "[pool.Bullet]", ""), r"^--- .*game_pools\.c"),
        (lambda _, output: shutil.rmtree(output), r"^\+\+\+ .*game\.h"),
    ],
    ids=["schema", "edited", "missing", "surplus", "no-folder"],
)
def test_check_shows_what_is_stale_and_writes_nothing(schema, output, change, shown):
    change(schema, output)
    before, existed = stamps(schema.parent), output.exists()
    done = gfgen(schema, "--check")
    assert done.returncode == 1
    assert re.search(shown, done.stdout, re.MULTILINE)
    assert "is stale" in done.stderr
    assert (stamps(schema.parent), output.exists()) == (before, existed)


@pytest.mark.parametrize("runtime", ["needed", "all", "none"])
def test_list_outputs_names_what_a_run_writes(tmp_path, runtime):
    arguments = [write(tmp_path / "game.toml", SCHEMA), "-o", "c code", "--runtime", runtime]
    listed = gfgen(*arguments, "--list-outputs", cwd=tmp_path).stdout.splitlines()
    assert not (tmp_path / "c code").exists()
    gfgen(*arguments, cwd=tmp_path)
    assert listed == sorted(f"c code/{name}" for name in stamps(tmp_path / "c code"))

    copied = {Path(path).name for path in listed if "/gf_" in path}
    whole = {path.name for path in ROOT.glob("runtime/*/gf_*") if path.stem != "gf_libcurl"}
    if runtime == "needed":
        assert "gf_stable.c" in copied
        assert copied.isdisjoint({"gf_tasks.c", "gf_content.c", "gf_thread.c"})
    else:
        assert copied == (whole if runtime == "all" else set())


def test_two_schemas_build_with_one_plain_command(schema, output):
    other = write(schema.parent / "menu.toml", MENU.replace("task", "cache"))
    assert gfgen(schema, "--runtime", "all").returncode == 0
    assert gfgen(other, "--runtime", "none").returncode == 0
    assert gfgen(schema, "--runtime", "all", "--check").returncode == 0
    assert check([build(output, '#include "menu.h"' + MAIN, "-pthread")]) == "10"


@pytest.mark.parametrize(("member", "fits"), [("int", True), ("float", False)])
def test_own_structs_are_checked_with_the_runtime_of_a_schema_that_has_none(
    schema, output, member, fits
):
    folder = schema.parent
    write(folder / "spot.h", f"#pragma once\ntypedef struct {{ {member} x; }} Spot;")
    other = write(folder / "menu.toml", '[type.Spot]\nheader = "spot.h"\nfields = { x = "i32" }')
    assert gfgen(other, "-o", folder / "menu", "--runtime", "none").returncode == 0
    source = folder / "menu" / "menu_types.c"
    done = run([CC, "-std=c11", *WARNINGS, "-fsyntax-only", f"-I{folder}", f"-I{output}", source])
    assert (done.returncode == 0, "Spot.x is not i32" in done.stderr) == (fits, not fits)


def test_files_that_are_no_longer_needed_go_and_all_others_stay(tmp_path):
    expected = contents(generate(tmp_path / "fresh", SCHEMA))
    output = generate(tmp_path, EVERYTHING)
    foreign = {
        "notes.txt": b"mine",
        "gf_mine.c": b"/* mine */",
        "game_extra.h": b"\xff\xfe",
        "game_tasks copy.c": (output / "game_tasks.c").read_bytes(),
        "old/game_tasks.c": (output / "game_tasks.c").read_bytes(),
    }
    (output / "old").mkdir()
    for name, data in foreign.items():
        (output / name).write_bytes(data)
    generate(tmp_path, SCHEMA)
    assert contents(output) == expected | foreign


def test_a_renamed_project_leaves_nothing_behind(schema, output):
    generate(schema.parent, '[project]\nname = "shooter"' + SCHEMA)
    assert {name.split("_")[0] for name in stamps(output)} == {"gf", "shooter", "shooter.h"}


def test_schemas_in_one_folder_keep_each_others_files(schema, output):
    alone = contents(output)
    generate(schema.parent, MENU, "menu")
    both = contents(output)
    assert alone.items() < both.items()
    generate(schema.parent, SCHEMA)
    assert contents(output) == both
    generate(schema.parent, MENU.replace("[task.Item]", ""), "menu")
    assert contents(output).keys() - alone.keys() == {"menu.h", "menu_types.h", "menu_types.c"}


@pytest.mark.parametrize("name", ["game.h", "GAME_POOLS.C", "gf_core.h", "game_types.c/inside"])
def test_someone_elses_file_is_never_overwritten(tmp_path, name):
    write(tmp_path / "generated" / name, "mine")
    done = gfgen(write(tmp_path / "game.toml", SCHEMA))
    assert done.returncode == 2
    assert f"{name.split('/')[0]}: error: gfgen did not write this file" in done.stderr
    assert contents(tmp_path / "generated") == {name: b"mine"}


def test_a_wrong_schema_touches_nothing(schema, output):
    before = stamps(output)
    assert gfgen(write(schema, SCHEMA + "[pool.Missing]")).returncode == 2
    assert stamps(output) == before


def test_a_folder_that_cannot_take_the_files_is_left_as_it_was(schema, output):
    before = contents(output)
    done = limit_file_size(4000, write(schema, EVERYTHING))
    assert done.returncode == 2
    assert done.stderr == f"{output}: error: cannot use the output folder: File too large\n"
    assert contents(output) == before


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("method", ["write_bytes", "replace"])
def test_an_interrupted_run_leaves_only_whole_files(tmp_path, schema, output, method, number):
    old, new = contents(output), contents(generate(tmp_path / "fresh", SCHEMA + MENU))
    command = [sys.executable, "-c", INTERRUPT, method, int(number), write(schema, SCHEMA + MENU)]
    done = run(
        command,
        env={**os.environ, "PYTHONPATH": str(ROOT / "gen")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    killed = number == signal.SIGKILL
    assert (done.returncode, done.stderr) == (-number if killed else 128 + number, "")

    left = {name: data for name, data in contents(output).items() if name[0] != "." or not killed}
    assert all(data in (old.get(name), new.get(name)) for name, data in left.items())
    assert left["game.h"] == old["game.h"]
    assert (left == old) == (method == "write_bytes")

    for draft in output.glob(".*"):
        os.utime(draft, (0, 0))
    generate(tmp_path, SCHEMA + MENU)
    assert contents(output) == new


def test_runs_at_once_agree(tmp_path, schema):
    expected = contents(generate(tmp_path / "fresh", MENU + SCHEMA.replace("pool", "cache")))
    shutil.copy(tmp_path / "fresh/game.toml", schema)
    with ThreadPoolExecutor(6) as threads:
        runs = list(threads.map(gfgen, [schema] * 6))
    assert [(done.returncode, done.stderr) for done in runs] == [(0, "")] * 6
    assert contents(tmp_path / "generated") == expected


def test_code_refuses_a_runtime_of_another_revision(output):
    replace(output / "gf_core.h", "#define GFI_REVISION ", "#define GFI_REVISION 9")
    for source in output.glob("game_*.c"):
        done = run([CC, "-std=c11", "-fsyntax-only", source])
        assert done.returncode != 0
        assert "regenerate" in done.stderr

"""`output = "single"`, and unity builds of the default form."""

import re
import shutil

import pytest

from gfgen.emit.output import output_files
from gfgen.model.build import load_model
from harness import (
    C_COMPILERS,
    CC,
    CXX_COMPILERS,
    ROOT,
    WARNINGS,
    check,
    generate,
    gfgen,
    run,
    write,
)
from projects import SCHEMA, SINGLE, contents, needs, needs_libcurl, replace, stamps
from schemas import API, API_SCHEMA

MINGW = "x86_64-w64-mingw32-gcc"
# Names that raylib.h and <windows.h> both have.
ENGINE = """
typedef struct Rectangle { float x, y, width, height; } Rectangle;
void CloseWindow(void);
void ShowCursor(void);
void PlaySound(int sound);
"""
AGENTS = """
[const]
SIZE = 4
[type.Rectangle]
header = "engine.h"
[type.Wall.fields]
bounds = "Rectangle"
[pool.Wall]
threads = true
[content.GfTexture2D]
[task.Load]
agent = "load"
[task.Patch]
agent = "download"
"""


def sections(path):
    return re.findall(r"^/\* ==== (\S+) =", path.read_text(encoding="utf-8"), re.MULTILINE)


def test_a_new_game_builds_and_runs_from_two_files(tmp_path):
    assert gfgen("init", tmp_path / "game").returncode == 0
    replace(tmp_path / "game/schema.toml", "[project]\n", SINGLE)
    assert gfgen(tmp_path / "game/schema.toml").returncode == 0
    assert stamps(tmp_path / "game/generated").keys() == {"game.h", "game.c"}
    for name in ("main.c", "generated/game.h", "generated/game.c"):
        shutil.copy(tmp_path / "game" / name, tmp_path)
    check([CC, "-std=c11", *WARNINGS, "main.c", "game.c"], cwd=tmp_path)
    assert check([tmp_path / "a.out"]).endswith("12 bullets fired, 4 still flying\n")


@needs_libcurl
def test_every_feature_at_once_compiles_cleanly_and_runs(tmp_path):
    shutil.copy(API / "engine.h", tmp_path)
    output = generate(tmp_path, API_SCHEMA.replace("[project]\n", SINGLE))
    flags = [*WARNINGS, f"-I{tmp_path}", f"-I{output}"]
    for compiler in C_COMPILERS[1:]:
        check([compiler, "-std=c11", *flags, "-fsyntax-only", output / "arena.c"])
    for compiler in CXX_COMPILERS:
        command = [compiler, "-std=c++17", *flags, "-fsyntax-only", "-xc++", "-"]
        check(command, input='#include "arena.h"\n')
    sources = [output / "arena.c", API / "use_0_1.c"]
    check([C_COMPILERS[0], "-std=c11", *flags, *sources, "-pthread", "-lcurl"], cwd=tmp_path)
    check([tmp_path / "a.out"], cwd=tmp_path, timeout=60)


@pytest.mark.parametrize("compiler", C_COMPILERS)
def test_inline_functions_that_the_schema_does_not_call_are_no_warning(tmp_path, compiler):
    schema = '[type.Level.fields]\nname = "string"\n[content.Level]\nclass = "Game.Level"'
    output = generate(tmp_path, SINGLE + schema)
    check([compiler, "-std=c11", *WARNINGS, "-fsyntax-only", output / "game.c"])


def test_each_file_of_the_default_form_is_one_listed_section(tmp_path):
    separate = stamps(generate(tmp_path / "files", SCHEMA)).keys() - {"game.h"}
    output = generate(tmp_path, SINGLE + SCHEMA)
    found = {name: sections(output / name) for name in ("game.h", "game.c")}
    # This schema's game_types.c has no code.
    assert sorted(found["game.h"] + found["game.c"]) == sorted(separate - {"game_types.c"})
    for name, names in found.items():
        contents_list = (output / name).read_text().split("To go to a section")[1].split("*/")[0]
        assert re.findall(r"\w+\.[ch]\b", contents_list) == names


def test_switching_either_way_removes_the_other_form(tmp_path):
    separate = contents(generate(tmp_path, SCHEMA))
    schema = write(tmp_path / "game.toml", SINGLE + SCHEMA)
    assert gfgen(schema, "--check").returncode == 1
    listed = gfgen("game.toml", "--list-outputs", cwd=tmp_path).stdout
    assert listed == "generated/game.c\ngenerated/game.h\n"
    assert stamps(generate(tmp_path, SINGLE + SCHEMA)).keys() == {"game.h", "game.c"}
    assert gfgen(schema, "--check").returncode == 0
    assert contents(generate(tmp_path, SCHEMA)) == separate


@pytest.mark.parametrize("runtime", ["all", "none"])
def test_it_holds_its_own_runtime(tmp_path, runtime):
    done = gfgen(write(tmp_path / "game.toml", SINGLE + SCHEMA), "--runtime", runtime)
    assert done.returncode == 2
    assert f"cannot go with --runtime {runtime}" in done.stderr
    assert not (tmp_path / "generated").exists()


def test_a_schemas_text_is_never_taken_for_an_include(tmp_path):
    text = r'"""\n#include \"gf_tasks.h\"\n#include <curl/curl.h>\n"""'
    fields = f'[type.A.fields]\nx = {{ type = "string<99>", default = {text}, doc = {text} }}'
    files = output_files(load_model(write(tmp_path / "game.toml", SINGLE + fields)), "needed")
    assert "==== gf_tasks" not in files["game.h"] + files["game.c"]
    assert "Libraries" not in files["game.h"]


def unity(folder, sources):
    return write(folder / "all.c", "".join(f'#include "{source}"\n' for source in sources))


@needs_libcurl
@pytest.mark.parametrize("backwards", [False, True])
def test_every_source_can_be_included_in_one_file(tmp_path, backwards):
    shutil.copy(API / "engine.h", tmp_path)
    assert gfgen(write(tmp_path / "game.toml", API_SCHEMA), "--runtime", "all").returncode == 0
    source = unity(tmp_path, sorted(tmp_path.glob("generated/*.c"), reverse=backwards))
    compiler = C_COMPILERS[-1 if backwards else 0]
    check([compiler, "-std=c11", *WARNINGS, "-fsyntax-only", f"-I{tmp_path}", source])


@needs("nm")
@needs_libcurl
def test_every_private_name_of_the_runtime_is_unique_and_has_its_prefix(tmp_path):
    """In one file, any other name could be one of the schema's or the game's."""
    sources = sorted(ROOT.glob("runtime/*/*.c"))
    folders = [f"-I{folder}" for folder in ROOT.glob("runtime/*")]
    check([CC, "-std=gnu11", "-Werror", *folders, "-c", unity(tmp_path, sources)], cwd=tmp_path)
    names = check(["nm", "--defined-only", "all.o"], cwd=tmp_path).split()[2::3]
    for path in ROOT.glob("runtime/*/*.[ch]"):
        declared = r"^(?:#define |typedef (?:struct|union|enum) |\} |enum \{\s+)(\w+)"
        names += re.findall(declared, path.read_text(encoding="utf-8"), re.MULTILINE)
    for_the_system = {"WIN32_LEAN_AND_MEAN", "NOGDI", "NOUSER", "NOMINMAX"}
    # A name with a dot is local to a function.
    others = {name for name in names if not re.match(r"(?i)gf|_|.*\.", name)} - for_the_system
    assert not others


def test_the_games_code_sees_no_header_of_the_operating_system(tmp_path):
    write(tmp_path / "engine.h", ENGINE)
    files = output_files(load_model(write(tmp_path / "game.toml", AGENTS)), "needed")
    unread, seen = [name for name in files if name.startswith("game")], set()
    while unread:
        found = set(re.findall(r'^#include ["<](.*?)[">]', files[unread.pop()], re.MULTILINE))
        unread += (found - seen) & files.keys()
        seen |= found
    for_a_compiler = {"sanitizer/asan_interface.h", "intrin.h"}
    standard = {"stdbool.h", "stddef.h", "stdint.h", "stdio.h", "string.h"}
    assert seen - files.keys() <= standard | for_a_compiler | {"engine.h"}


@needs(MINGW)
@needs_libcurl
@pytest.mark.parametrize(("project", "runtime"), [("", "needed"), ("", "none"), (SINGLE, "needed")])
def test_windows_h_leaves_an_engines_names_alone(tmp_path, project, runtime):
    found = run([CC, "-M", "-xc", "-"], input="#include <curl/curl.h>").stdout
    shutil.copytree(re.search(r"(\S+)/curl\.h", found)[1], tmp_path / "system/curl")
    write(tmp_path / "engine.h", ENGINE)
    schema = write(tmp_path / "game.toml", project + AGENTS)
    assert gfgen(schema, "--runtime", runtime).returncode == 0
    source = "generated/game.c" if project else "generated/game_tasks.c"
    folders = [f"-I{folder}" for folder in ROOT.glob("runtime/*")]
    flags = ["-std=c11", *WARNINGS, "-fsyntax-only", "-I.", "-isystem", "system", *folders]
    check([MINGW, *flags, source], cwd=tmp_path)

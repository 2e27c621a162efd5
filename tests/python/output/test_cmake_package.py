"""The CMake package behaves like any other: versions, exports, unity builds and rebuilds."""

import shutil

import pytest

from gfgen import __version__
from harness import ROOT, check, generate, run, write
from projects import (
    CHECKOUT,
    FIRST_RELEASE,
    GAME,
    MAIN,
    SCHEMA,
    SINGLE,
    CMakeProject,
    gfgen_command,
    needs,
    needs_libcurl,
    replace,
    stamps,
)

pytestmark = needs("cmake", "ninja", "make")
PREBUILT = [*CHECKOUT, "-DGFGEN_MODE=prebuilt"]
LEVEL = '[type.Level.fields]\nsize = "i32"\n[content.Level]\nclass = "Game.Level"\n'


def test_find_package_takes_this_version_or_an_earlier_one(tmp_path):
    wishes = {
        f"{__version__} EXACT": 1,
        "0.1": 1,
        "0.0.1": 1,
        f"0.1...{__version__}": 1,
        f"0.0.1...<{__version__}": 0,
        "0.0.1 EXACT": 0,
        "99": 0,
    }
    script = "cmake_minimum_required(VERSION 3.21)\nproject(game NONE)\n"
    for wish in wishes:
        script += f'set(gfgen_DIR "{ROOT}/cmake")\nfind_package(gfgen {wish} QUIET)\n'
        script += 'message("${gfgen_FOUND}")\n'
    write(tmp_path / "CMakeLists.txt", script)
    done = run(["cmake", "-S", tmp_path, "-B", tmp_path / "build"])
    assert done.stderr.split() == list(map(str, wishes.values()))


@pytest.mark.parametrize("project", ["", SINGLE], ids=["files", "single"])
def test_an_installed_library_serves_another_project(tmp_path, project):
    engine = CMakeProject(
        tmp_path / "engine",
        """gfgen_add_library(code SCHEMA game.toml)
        install(TARGETS code EXPORT engine)
        install(EXPORT engine NAMESPACE engine:: DESTINATION lib/cmake/engine)
        """,
    )
    engine.write("game.toml", f"{project}{SCHEMA}threads = true\n")
    assert "Warning" not in engine.configure(*CHECKOUT)
    engine.build()
    check(["cmake", "--install", engine.binary, "--prefix", tmp_path / "prefix"])
    shutil.rmtree(tmp_path / "engine")
    game = CMakeProject(
        tmp_path,
        "add_executable(game main.c)\ntarget_link_libraries(game PRIVATE engine::code)",
        f'find_package(Threads)\ninclude("{tmp_path}/prefix/lib/cmake/engine/engine.cmake")',
    )
    game.configure()
    assert game.play() == "10"


@needs_libcurl
def test_a_unity_build(tmp_path):
    game = CMakeProject(tmp_path)
    more = '[type.A]\n[cache.A]\n[content.GfModel]\n[task.B]\nagent = "download"\n'
    game.write("game.toml", f'{SCHEMA}{more}[task.C]\nagent = "load"\n')
    game.configure(*CHECKOUT, "-DCMAKE_UNITY_BUILD=ON", "-DCMAKE_C_FLAGS=-std=c11 -Wall -Werror")
    assert game.play() == "10"
    assert len(list(game.binary.glob("CMakeFiles/code.dir/**/*.o"))) == 2


@pytest.mark.parametrize("project", ["[project]\n", SINGLE], ids=["files", "single"])
def test_each_mode_notices_an_edit_to_an_included_file(tmp_path, project):
    game = CMakeProject(tmp_path)
    game.write("game.toml", f'{project}include = ["50% 子/bullets.toml"]')
    included = game.write("50% 子/bullets.toml", SCHEMA + "threads = true\n")
    game.configure(*CHECKOUT, generator="Unix Makefiles")
    assert game.play() == "10"
    game.configure("-DGFGEN_MODE=check", generator="Unix Makefiles")
    replace(included, "10", "25")
    assert "is stale" in game.build(succeeds=False)

    replace(included, "25", "10")
    assert "matches its schema" in game.configure(*PREBUILT, generator="Unix Makefiles")
    replace(included, "10", "25")
    assert "has changed since" in game.build()
    assert game.play() == "10"
    game.configure("-DGFGEN_MODE=auto", generator="Unix Makefiles")
    assert game.play() == "25"


@pytest.mark.parametrize(
    ("project", "names"),
    [("", ["game_pools.h", "gf_slab.c"]), (f"{SINGLE}cpp = true", ["game.c", "game.hpp"])],
    ids=["files", "single"],
)
def test_checked_in_code_that_lacks_a_file_is_refused(tmp_path, project, names):
    game = CMakeProject(tmp_path)
    generate(game.source, project + SCHEMA)
    for name in names:
        (game.generated / name).unlink()
    output = game.configure(*PREBUILT, succeeds=False)
    assert set(output.split(" lacks ")[1].split(". Was")[0].split()) == set(names)
    assert "is stale" in game.configure("-DGFGEN_MODE=check", succeeds=False)


@needs("clang-format")
def test_the_build_facts_outlast_a_formatter(tmp_path):
    game = CMakeProject(tmp_path)
    generate(game.source, SCHEMA)
    check(["clang-format", "-i", "--style={ColumnLimit: 30}", game.generated / "game.h"])
    assert "matches its schema" in game.configure(*PREBUILT)
    assert game.play() == "10"


def test_an_upgrade_behind_a_wrapper_regenerates(tmp_path):
    for name in ("gen", "templates", "runtime", "cmake"):
        shutil.copytree(ROOT / name, tmp_path / "tool" / name)
    game = CMakeProject(tmp_path, package="find_package(gfgen REQUIRED PATHS cmake)")
    shutil.copytree(ROOT / "cmake", game.source / "cmake")
    game.env = gfgen_command(tmp_path / "bin")
    game.env.pop("PYTHONPATH", None)
    replace(tmp_path / "bin/gfgen", f"{ROOT}/gen", f"{tmp_path}/tool/gen")
    game.configure(f"-DGFGEN_EXECUTABLE={tmp_path}/bin/gfgen")
    replace(tmp_path / "tool/runtime/core/gf_core.c", "#include", "/* Newer. */\n#include")
    game.build()
    assert "Newer." in (game.generated / "gf_core.c").read_text()


@pytest.mark.parametrize("mode", ["auto", "prebuilt"])
def test_the_first_releases_package_builds_todays_code(tmp_path, mode):
    game = CMakeProject(tmp_path)
    generate(game.source, f"{SCHEMA}threads = true\n{LEVEL}[task.Load]\nagent = 'load'\n")
    game.env = gfgen_command(tmp_path / "bin")
    options = [f"-Dgfgen_DIR={FIRST_RELEASE}/cmake", f"-DGFGEN_EXECUTABLE={tmp_path}/bin/gfgen"]
    assert "Warning" not in game.configure("--no-warn-unused-cli", *options, f"-DGFGEN_MODE={mode}")
    assert game.play() == "10"


def test_todays_package_builds_the_first_releases_code(tmp_path):
    game = CMakeProject(tmp_path, GAME.replace("game.toml", "units.toml"))
    shutil.copytree(FIRST_RELEASE, game.source, dirs_exist_ok=True)
    main = MAIN.split('#include "game')[0] + '#include "units.h"\n'
    game.write("main.c", main + 'int main(void) { printf("%s", team_name(TEAM_RED)); }')
    assert "matches its schema" in game.configure(*PREBUILT)
    assert game.play() == "Red"


def packing(tmp_path, source="art"):
    call = f"gfgen_pack_content(assets SCHEMA game.toml SOURCE_DIR {source} OUTPUT_DIR content)"
    game = CMakeProject(tmp_path, call)
    game.write("game.toml", '[project]\ninclude = ["levels.toml"]')
    game.write("levels.toml", LEVEL)
    return game, game.source / "content"


def test_content_follows_an_included_schema_and_a_source_of_any_name(tmp_path):
    game, content = packing(tmp_path)
    names = ["a;b", "c[", "d%3B"]
    sources = [game.write(f"art/{name}.toml", '"$type" = "Level"\nsize = 1') for name in names]
    game.configure(*CHECKOUT)
    assert "3 written" in game.build()
    assert "written" not in game.build()
    replace(game.source / "levels.toml", "i32", "i16")
    assert "3 written" in game.build()
    for source in sources:
        replace(source, "1", "2")
        assert "1 written" in game.build()
    sources[0].unlink()
    assert "removed" in game.build()
    assert stamps(content).keys() == {"c[.xnb", "d%3B.xnb"}
    game.configure("-DGFGEN_MODE=check")
    game.build()


def test_content_follows_a_project_and_the_files_that_it_names(tmp_path):
    game, content = packing(tmp_path, "art/Content.mgcb")
    project = game.write("art/Content.mgcb", "/copy:../notes/a.txt;a.txt\n/copy:b.txt\n")
    note = game.write("notes/a.txt", "one")
    game.write("art/b.txt", "b")
    game.configure(*CHECKOUT)
    game.build()
    write(note, "two")
    game.build()
    assert (content / "a.txt").read_text() == "two"
    (content / "b.txt").unlink()
    assert "1 written" in game.build()
    replace(project, "/copy:b.txt\n", "")
    game.build()
    assert stamps(content).keys() == {"a.txt"}
    write(content / "a.txt", "old")
    game.configure("-DGFGEN_MODE=check")
    assert "a.txt in" in game.build(succeeds=False)

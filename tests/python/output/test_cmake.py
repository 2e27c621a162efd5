"""The CMake package, used as a game would use it."""

import json
import random
import shutil
import sys

import pytest

from gfgen.schema.source import _fingerprint
from harness import ROOT, check, gfgen, run, write
from projects import (
    CHECKOUT,
    GAME,
    MAIN,
    SCHEMA,
    CMakeProject,
    contents,
    needs,
    needs_libcurl,
    replace,
    stamps,
    without_python,
)

pytestmark = needs("cmake", "ninja", "make")
MAKE = "Unix Makefiles"
each_generator = pytest.mark.parametrize("generator", ["Ninja", MAKE])
PACK = """
gfgen_pack_content(assets SCHEMA game.toml SOURCE_DIR art OUTPUT_DIR content OPTIONS --type Level)
"""
LEVEL = '[type.Level.fields]\nsize = "i32"\n[content.Level]\nclass = "Game.Level"\n'


def with_content(tmp_path, **options):
    game = CMakeProject(tmp_path, PACK, **options)
    game.write("game.toml", LEVEL)
    game.write("art/first level.json", '{"size": 1}')
    return game


@each_generator
def test_the_build_follows_the_schema_and_clean_keeps_the_code(tmp_path, generator):
    game = CMakeProject(tmp_path)
    assert "Warning" not in game.configure(*CHECKOUT, generator=generator)
    assert game.play() == "10"

    built = stamps(game.binary)["game"]
    assert "Configuring" not in game.build()
    assert stamps(game.binary)["game"] == built

    replace(game.source / "game.toml", "10", "25")
    assert game.play() == "25"
    game.write("game.toml", SCHEMA + "[task.Bullet]\n")
    assert "game_tasks.c" in game.build()

    code = contents(game.generated)
    game.build("--target", "clean")
    assert not (game.binary / "game").exists()
    assert contents(game.generated) == code

    (game.generated / "gf_core.c").unlink()
    assert game.play() == "10"

    replace(game.source / "game.toml", "i32", "i33")
    assert "error: unknown type 'i33'" in game.build(succeeds=False)


@pytest.mark.parametrize(
    ("package", "generator"),
    [
        (f'add_subdirectory("{ROOT.as_posix()}" gfgen)', MAKE),
        (
            f'include(FetchContent)\nFetchContent_Declare(gfgen SOURCE_DIR "{ROOT.as_posix()}")\n'
            "FetchContent_MakeAvailable(gfgen)",
            "Ninja",
        ),
    ],
    ids=["add_subdirectory", "FetchContent"],
)
def test_a_checkout_as_a_subproject(tmp_path, package, generator):
    game = CMakeProject(tmp_path, package=package)
    game.configure(f"-DGFGEN_PYTHON={sys.executable}", generator=generator)
    assert game.play() == "10"
    assert not list(game.binary.rglob("test_*"))


def test_a_checkout_says_what_to_install(tmp_path):
    checkout = tmp_path / "checkout"
    shutil.copytree(ROOT / "cmake", checkout / "cmake")
    write(checkout / "gen/gfgen/__main__.py", "")
    game = CMakeProject(tmp_path)
    game.env = without_python(tmp_path / "bin")
    output = game.configure(f"-Dgfgen_DIR={checkout}/cmake", generator=MAKE, succeeds=False)
    assert "has no code for code" in output
    assert "-m pip install jinja2 pydantic" in output


def test_a_teammate_without_python_builds_and_hears_of_changes(tmp_path):
    game = CMakeProject(tmp_path, GAME + PACK, "find_package(gfgen REQUIRED PATHS cmake)")
    schema = game.write("game.toml", SCHEMA + LEVEL)
    game.write("art/a.json", '{"$type": "Level", "size": 1}')
    assert gfgen(schema).returncode == 0
    assert gfgen("pack", "game.toml", "art", "-o", "content", cwd=game.source).returncode == 0
    shutil.copytree(ROOT / "cmake", game.source / "cmake")
    game.env = without_python(tmp_path / "bin")
    game.env.pop("VIRTUAL_ENV", None)

    assert "matches its schema" in game.configure(generator=MAKE)
    assert game.play() == "10"

    schema.write_bytes(b"\xef\xbb\xbf# A note.\r\n" + schema.read_bytes().replace(b"\n", b"\r\n"))
    assert "matches its schema" in game.build()

    replace(schema, "10", "25")
    assert "has changed since its code was generated" in game.build()
    assert game.play() == "10"
    assert "cannot check" in game.configure("-DGFGEN_MODE=check", generator=MAKE, succeeds=False)


def test_cmake_computes_the_generators_fingerprint(tmp_path):
    pieces = [*"#\"'[];\\ \t\n\n$", "\r\n", "\\;", "${a}", "@a@", "中文", "é", "a = 1", "\u00a0"]
    choose = random.Random(1)
    texts = ["", "\n", " a", "#", *("".join(choose.choices(pieces, k=30)) for _ in range(300))]
    script = f'include("{ROOT.as_posix()}/cmake/gfgenConfig.cmake")\n'
    for number, text in enumerate(texts):
        (tmp_path / str(number)).write_bytes(text.encode("utf-8-sig" if number % 2 else "utf-8"))
        script += f'_gfgen_fingerprint(hash {number})\nmessage("${{hash}}")\n'
    done = run(["cmake", "-P", write(tmp_path / "hash.cmake", script)], cwd=tmp_path)
    assert done.stderr.split() == [_fingerprint(text.replace("\r\n", "\n")) for text in texts]


def test_check_mode_fails_on_stale_code_and_writes_nothing(tmp_path):
    scratch = 'gfgen_add_library(more SCHEMA game.toml OUTPUT_DIR "${CMAKE_BINARY_DIR}/more")'
    game = CMakeProject(tmp_path, GAME + scratch)
    assert gfgen(game.source / "game.toml").returncode == 0
    game.configure(*CHECKOUT, "-DGFGEN_MODE=check")
    replace(game.source / "game.toml", "10", "25")
    before = stamps(game.source)
    assert "is stale" in game.build(succeeds=False)
    assert "has changed since" in game.configure("-DGFGEN_MODE=prebuilt")
    assert stamps(game.source) == before
    assert "must be auto, check or" in game.configure("-DGFGEN_MODE=ci", succeeds=False)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("OUTPUT_DIR one", "OUTPUT_DIR two"),
        ("", ""),
        ("OUTPUT_DIR one RUNTIME all", "OUTPUT_DIR two RUNTIME none"),
        ("RUNTIME all", "RUNTIME none"),
    ],
)
def test_two_schemas_link_into_one_program(tmp_path, first, second):
    game = CMakeProject(
        tmp_path,
        f"""
        gfgen_add_library(code SCHEMA game.toml {first})
        gfgen_add_library(menu SCHEMA menu.toml {second})
        add_executable(game main.c)
        target_link_libraries(game PRIVATE code menu)
        """,
    )
    game.write("menu.toml", '[type.Item.fields]\nid = "u8"\n[pool.Item]\nthreads = true\n')
    both = "ItemPool items;\nitem_pool_init(&items, NULL);\nitem_pool_destroy(&items);\nreturn 0;"
    game.write("main.c", '#include "menu.h"' + MAIN.replace("return 0;", both))
    game.configure(*CHECKOUT)
    assert game.play() == "10"
    before = stamps(game.source)
    game.configure("-DGFGEN_MODE=check")
    assert "Warning" not in game.configure("-DGFGEN_MODE=prebuilt")
    game.configure("-DGFGEN_MODE=auto")
    assert stamps(game.source) == before


def test_hooks_in_a_static_library_of_the_game(tmp_path):
    game = CMakeProject(
        tmp_path,
        """
        gfgen_add_library(code SCHEMA game.toml)
        target_sources(code PRIVATE hooks.c)
        add_library(engine STATIC main.c)
        target_link_libraries(engine PUBLIC code)
        add_executable(game empty.c)
        target_link_libraries(game PRIVATE engine)
        """,
    )
    game.write("game.toml", SCHEMA + 'hooks = ["release"]\n')
    game.write("empty.c", "typedef int nothing;\n")
    hook = 'void bullet_on_release(Bullet *bullet, void *context) { puts(" released"); }'
    game.write("hooks.c", f'#include <stdio.h>\n#include "game.h"\n{hook}\n')
    game.configure(*CHECKOUT)
    assert game.play() == "10 released\n"


@pytest.mark.parametrize(
    ("schema", "options", "expected"),
    [
        (SCHEMA, [], set()),
        (SCHEMA + "threads = true", [], {"Threads"}),
        (LEVEL, [], {"lz4"}),
        pytest.param('[task.A]\nagent = "download"', [], {"CURL", "Threads"}, marks=needs_libcurl),
        (LEVEL, ["-DGFGEN_WITH_LZ4=OFF"], set()),
    ],
    ids=["pool", "threads", "content", "download", "no-lz4"],
)
def test_only_what_a_schema_uses_is_linked(tmp_path, schema, options, expected):
    report = 'get_target_property(all code LINK_LIBRARIES)\nmessage("LINKS=${all}=")'
    game = CMakeProject(tmp_path, GAME + report)
    game.write("game.toml", schema)
    output = game.configure(*CHECKOUT, *options)
    if "liblz4 was not found" in output:
        pytest.skip("needs liblz4")
    links = output.split("LINKS=")[1].split("=")[0]
    assert {name for name in ("Threads", "lz4", "CURL") if name in links} == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("gfgen_add_library(code)", "SCHEMA is missing"),
        ("gfgen_add_library(code SCHEMA gmae.toml)", "SCHEMA does not exist"),
        ("gfgen_add_library(code SCHEMA game.toml OUTPUT x)", "cannot make sense of 'OUTPUT;x'"),
        ("gfgen_add_library(code SCHEMA game.toml RUNTIME some)", "invalid choice: 'some'"),
        ("gfgen_pack_content(art SCHEMA game.toml SOURCE_DIR .)", "OUTPUT_DIR is missing"),
    ],
)
def test_a_wrong_call_is_explained(tmp_path, call, message):
    assert message in CMakeProject(tmp_path, call).configure(*CHECKOUT, succeeds=False)


@each_generator
def test_content_is_packed_only_when_something_changed(tmp_path, generator):
    game = with_content(tmp_path)
    content = game.source / "content"
    foreign = game.write("content/bought.xnb", "XNB")
    game.configure(*CHECKOUT, generator=generator)
    assert "1 written" in game.build()
    assert "written" not in game.build()

    for size in range(2, 4):
        game.write("art/first level.json", json.dumps({"size": size}))
        assert "1 written" in game.build()
        assert (content / "first level.xnb").read_bytes()[-4:] == bytes([size, 0, 0, 0])

    extra = game.write("art/more/b.toml", "size = 7")
    assert "1 written, 1 unchanged" in game.build()
    (content / "more/b.xnb").unlink()
    assert "1 written, 1 unchanged" in game.build()
    replace(game.source / "game.toml", "i32", "i16")
    assert "2 written" in game.build()

    extra.write_text("size = 'big'")
    for _ in range(2):
        assert "b.toml" in game.build(succeeds=False)
    extra.unlink()
    game.build()
    game.build("--target", "clean")
    assert stamps(content).keys() == {"first level.xnb", foreign.name}


def test_check_mode_fails_on_stale_assets(tmp_path):
    game = with_content(tmp_path)
    game.configure(*CHECKOUT)
    game.build()
    game.configure("-DGFGEN_MODE=check")
    game.build()
    packed = contents(game.source / "content")
    game.write("art/first level.json", '{"size": 2}')
    assert "first level.xnb in" in game.build(succeeds=False)
    assert contents(game.source / "content") == packed


def test_lz4_content_loads(tmp_path):
    game = CMakeProject(tmp_path, GAME + PACK.replace("OPTIONS", "OPTIONS --lz4"))
    game.write("game.toml", LEVEL.replace('"i32"', '"list<i32>"'))
    game.write("art/a.json", json.dumps({"size": [0] * 500}))
    game.write(
        "main.c",
        """
        #include "game.h"
        int main(void) {
            GfContent content;
            game_content_init(&content, &(GfContentConfig){.root = "content"});
            Level *level = level_load(&content, "a");
            return !level || level->size.count != 500;
        }
        """,
    )
    if "liblz4 was not found" in game.configure(*CHECKOUT):
        pytest.skip("needs liblz4")
    game.build()
    assert (game.source / "content/a.xnb").stat().st_size < 500
    check([game.binary / "game"], cwd=game.source)

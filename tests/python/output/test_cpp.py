"""`cpp = true`: NAME.hpp."""

import re
from pathlib import Path

import pytest

from harness import (
    CC,
    CXX_COMPILERS,
    ROOT,
    SANITIZERS,
    WARNINGS,
    check,
    generate,
    gfgen,
    run,
    write,
)
from projects import CHECKOUT, SCHEMA, CMakeProject, needs, stamps

CPP = "[project]\ncpp = true\n"
DRIVER = Path(__file__).with_name("cpp_driver.cpp")
# Object and Range are also names inside gfgen's namespace.
EVERY_KIND = """
[type.Object.fields]
id = "i32"
[pool.Object]
capacity = 16
[type.Range.fields]
id = "i32"
[pool.Range]
layout = "compact"
deferred = true
[type.Mail]
header = "mail.h"
c_name = "struct mail"
[pool.Mail]
threads = true
[type.Row.fields]
id = "i32"
[pool.Row]
layout = "soa"
[type.Enemy.fields]
id = "i32"
[cache.Enemy]
[type.Buff.fields]
id = "i32"
[task.Buff]
hooks = ["finish"]
[state.World.fields]
tick = { type = "u32", default = 7 }
ranges = "pool<Range>"
enemies = "cache<Enemy>"
"""
STRICT = [*WARNINGS, "-fno-exceptions", "-fno-rtti"]
pytestmark = needs("g++")


def every_kind(folder, keys=""):
    write(folder / "mail.h", "#pragma once\nstruct mail { int id; };\n")
    return generate(folder, CPP + keys + EVERY_KIND)


def compile_text(text, *folders, compiler="g++", standard="c++17"):
    flags = [f"-std={standard}", *STRICT, *(f"-I{folder}" for folder in folders)]
    return run([compiler, *flags, "-fsyntax-only", "-xc++", "-"], input=text)


@pytest.mark.parametrize(
    ("c", "cpp", "keys"),
    [
        ("gcc", "g++", ""),
        pytest.param("clang", "clang++", 'output = "single"', marks=needs("clang++")),
    ],
)
def test_loops_handles_and_owners_behave(tmp_path, c, cpp, keys):
    output = every_kind(tmp_path, keys)
    flags = [*SANITIZERS, f"-I{output}", f"-I{tmp_path}"]
    check([c, "-std=c11", *flags, "-c", *output.glob("*.c")], cwd=tmp_path)
    objects = tmp_path.glob("*.o")
    check([cpp, "-std=c++17", *STRICT, *flags, DRIVER, *objects, "-pthread"], cwd=tmp_path)
    check([tmp_path / "a.out"], timeout=60)


@pytest.mark.parametrize(
    ("compiler", "keys"),
    [
        ("g++", 'output = "single"\nhandles = true'),
        pytest.param("clang++", "handles = true", marks=needs("clang++")),
    ],
)
def test_the_other_form_compiles_as_cpp20_too(tmp_path, compiler, keys):
    output = every_kind(tmp_path, keys)
    done = compile_text(DRIVER.read_text(), output, tmp_path, compiler=compiler, standard="c++20")
    assert done.stderr == ""


@pytest.mark.parametrize("keys", ["", 'output = "single"\n'])
def test_an_iterator_outlives_its_range_in_cpp20(tmp_path, keys):
    main = """
    #include <algorithm>
    #include "game.hpp"
    int main() {
        gfgen::Owned<UnitPool> units;
        for (int id : {3, 8, 5}) {
            unit_acquire(units.get())->id = id;
        }
        auto highest = std::ranges::max_element(gfgen::each(*units), {}, &Unit::id);
        return highest->id == 8 && (++highest)->id == 5 ? 0 : 1;
    }
    """
    output = generate(tmp_path, CPP + keys + '[type.Unit.fields]\nid = "i32"\n[pool.Unit]')
    check(["gcc", "-std=c11", *SANITIZERS, "-c", *output.glob("*.c")], cwd=tmp_path)
    sources = [write(tmp_path / "main.cpp", main), *tmp_path.glob("*.o")]
    check(["g++", "-std=c++20", *STRICT, *SANITIZERS, f"-I{output}", *sources], cwd=tmp_path)
    check([tmp_path / "a.out"])


@pytest.mark.parametrize("compiler", CXX_COMPILERS)
def test_an_optimised_range_loop_calls_nothing_of_the_wrapper(tmp_path, compiler):
    """One such call puts the cursor in memory, and the loop then takes twice as long as EACH."""
    generated = every_kind(tmp_path)
    loops = [
        f"void add_{n}({kind}Pool &pool) {{ for (auto &it : gfgen::each(pool)) it.id += {n}; }}"
        for n, kind in enumerate(["Object", "Object", "Range", "Range"], 1)
    ]
    command = [compiler, "-std=c++17", "-O2", f"-I{generated}", f"-I{tmp_path}", "-S", "-o-"]
    assembly = check([*command, "-xc++", "-"], input="\n".join(['#include "game.hpp"', *loops]))
    assert "gfi_stable_scan" in assembly
    assert re.findall(r"_ZNK?5gfgen\w+", assembly) == []


def test_a_wrong_type_is_explained(tmp_path):
    text = """#include "game.hpp"
    void loop(RowPool &rows, ObjectPool *pool) { gfgen::each(rows); gfgen::each(pool); }
    gfgen::Owned<Enemy> enemy;
    """
    errors = compile_text(text, every_kind(tmp_path), tmp_path).stderr
    assert errors.count("assertion failed: gfgen::each takes a cache, or a pool that is not") == 2
    assert errors.count("assertion failed: gfgen::Owned takes a pool") == 1


def test_the_key_adds_only_the_files_that_the_schema_needs(tmp_path):
    def cpp_files(schema):
        return {name for name in stamps(generate(tmp_path, schema)) if name.endswith(".hpp")}

    assert cpp_files(CPP + SCHEMA) == {"game.hpp", "gf_cpp.hpp", "gf_range.hpp"}
    assert cpp_files(CPP + SCHEMA + 'layout = "soa"') == {"game.hpp", "gf_cpp.hpp"}
    assert cpp_files(CPP + 'output = "single"' + SCHEMA) == {"game.hpp"}
    assert cpp_files(CPP) == {"game.hpp"}
    assert compile_text('#include "game.hpp"', tmp_path / "generated").stderr == ""
    assert cpp_files(SCHEMA) == set()


def test_two_schemas_share_one_runtime(tmp_path):
    menu = write(tmp_path / "menu.toml", CPP + SCHEMA.replace("Bullet", "Item"))
    game = write(tmp_path / "game.toml", CPP + SCHEMA)
    assert gfgen(game, "-o", tmp_path / "one", "--runtime", "all").returncode == 0
    assert gfgen(menu, "-o", tmp_path / "two", "--runtime", "none").returncode == 0
    text = """#include "game.hpp"
    #include "menu.hpp"
    gfgen::Owned<BulletPool> bullets;
    gfgen::Owned<ItemPool> items;
    """
    assert compile_text(text, tmp_path / "one", tmp_path / "two").stderr == ""


def test_the_manuals_program_prints_what_it_says(tmp_path):
    page = (ROOT / "docs/cpp.md").read_text(encoding="utf-8")
    schema, program, printed = (
        "".join(re.findall(rf"^```{language}\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
        for language in ("toml", "cpp", "text")
    )
    output = generate(tmp_path, schema, "schema")
    check([CC, "-std=c11", "-c", *output.glob("*.c")], cwd=tmp_path)
    sources = [write(tmp_path / "main.cpp", program), *tmp_path.glob("*.o")]
    check(["g++", "-std=c++17", *STRICT, f"-I{output}", *sources], cwd=tmp_path)
    assert check([tmp_path / "a.out"]) == printed


@needs("cmake", "ninja")
def test_cmake_asks_for_cpp17(tmp_path):
    game = CMakeProject(
        tmp_path,
        """enable_language(CXX)
        set(CMAKE_CXX_STANDARD 11)
        gfgen_add_library(code SCHEMA game.toml)
        add_executable(game main.cpp)
        target_link_libraries(game PRIVATE code)
        """,
    )
    game.write("game.toml", CPP + SCHEMA)
    main = "int main() { return gfgen::Owned<BulletPool>().result(); }"
    game.write("main.cpp", f'#include "game.hpp"\n{main}\n')
    game.configure(*CHECKOUT)
    game.play()

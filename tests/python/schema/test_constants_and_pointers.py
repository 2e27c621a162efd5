"""`[const]`, `handles = true`, `cstring`, `ptr<const T>` and `c_default`."""

import pytest

from harness import (
    C_COMPILERS,
    CXX_COMPILERS,
    WARNINGS,
    build,
    check,
    generate,
    run,
    schema_errors,
    write,
)

A = "[type.A.fields]\n"
OWN = '[type.Own]\nheader = "own.h"\n'


def assert_holds(folder, schema, conditions, setup="", definitions=""):
    generated = generate(folder, schema)
    flags = [*WARNINGS, "-fsyntax-only", f"-I{generated}", f"-I{folder}"]
    check([C_COMPILERS[-1], "-std=c11", *flags, *generated.glob("game*.c")])
    for compiler in CXX_COMPILERS:
        check([compiler, "-std=c++17", *flags, "-xc++", "-"], input='#include "game.h"\n')
    body = setup + "".join(f"assert({condition});\n" for condition in conditions)
    main = f'#include <assert.h>\n#include "game.h"\n{definitions}int main(void) {{\n{body}}}\n'
    check([build(generated, main)])
    return generated


def test_a_constant_goes_wherever_a_count_does(tmp_path):
    schema = """
        project.prefix = "sh"
        const = { MAX_ITEMS = 8, nameSize = 12, TWO = 2, LOW = -5, BIG = 0x1_0000_0000 }
        [type.Bag]
        align = "MAX_ITEMS"
        [type.Bag.fields]
        items = "u16[MAX_ITEMS][TWO]"
        name = "string<nameSize>"
        named = "list<u8[TWO]>"
        numbered = "list<u8[2]>"
        low = { type = "i8", default = "LOW" }
        at = { type = "point[2]", default = [["TWO", 3]] }
        text = { type = "string<4>", default = "TWO" }
        [pool.Bag]
        capacity = "TWO"
        limit = "MAX_ITEMS"
        """
    setup = """
        #if SH_MAX_ITEMS != 8
        #error
        #endif
        ShBagPool pool;
        ShBag *bags[9];
        sh_bag_pool_init(&pool, NULL);
        size_t made = sh_bag_acquire_many(&pool, bags, 9);
        ShBag bag = *bags[0];
        sh_bag_pool_destroy(&pool);
        bag.named = bag.numbered;
        """
    conditions = [
        "made == 8 && _Alignof(ShBag) >= 8",
        "sizeof bag.items == 32 && sizeof bag.items[0] == 4 && sizeof bag.name == SH_NAME_SIZE",
        'bag.low == -5 && bag.at[0].x == 2 && strcmp(bag.text, "TWO") == 0',
        "-SH_LOW == 5 && SH_BIG >> 32 == 1",
    ]
    generated = assert_holds(tmp_path, schema, conditions, setup)
    assert "items[SH_MAX_ITEMS][SH_TWO];" in (generated / "game_types.h").read_text()


def test_a_constant_gives_the_same_code_as_its_number(tmp_path):
    schema = """
        const.N = 3
        type.A = {{}}
        cache.A.max_idle = {0}
        task.A = {{ agents = {0}, max_agents = {0} }}
        """
    named, numbered = (generate(tmp_path / n, schema.format(c)) for n, c in ("a3", ("b", '"N"')))
    for name in ("game_caches.c", "game_tasks.c"):
        assert (named / name).read_text() == (numbered / name).read_text()


@pytest.mark.parametrize("output", ["files", "single"])
def test_the_games_own_struct_holds_a_handle(tmp_path, output):
    write(
        tmp_path / "unit.h",
        """
        #pragma once
        #include "game_handles.h"
        typedef struct { UnitHandle target; Team team; GfVec2 path[MAX_STEPS]; } Unit;
        """,
    )
    schema = f"""
        project = {{ handles = true, output = "{output}" }}
        const.MAX_STEPS = 3
        enum.Team.values = ["Red", "Blue"]
        [type.Unit]
        header = "unit.h"
        [type.Unit.fields]
        target = "handle<Unit>"
        team = {{ type = "Team", default = "Blue" }}
        path = "vec2[MAX_STEPS]"
        [pool.Unit]
        """
    setup = """
        UnitPool pool;
        unit_pool_init(&pool, NULL);
        Unit *a = unit_acquire(&pool), *b = unit_acquire(&pool);
        a->target = unit_handle(&pool, b);
        bool found = unit_resolve(&pool, a->target) == b && b->team == TEAM_BLUE;
        unit_pool_destroy(&pool);
        """
    generated = assert_holds(tmp_path, schema, ["found"], setup)
    use = "uint64_t bits(Unit *unit) { return unit_handle_bits(unit->target); }\n"
    flags = [*WARNINGS, "-fsyntax-only", f"-I{generated}", f"-I{tmp_path}"]
    for text in (f'#include "unit.h"\n{use}', '#include "unit.h"\n#include "game.h"\n'):
        check([C_COMPILERS[0], "-std=c11", *flags, "-xc", "-"], input=text)
    assert "unit.h" not in (generated / "game_handles.h").read_text()


def test_the_games_header_cannot_change_a_constant(tmp_path):
    write(tmp_path / "own.h", "#define SLOTS 2\ntypedef struct Own Own;")
    schema = f'project.handles = true\nconst.SLOTS = 8\n{OWN}{A}items = "u8[SLOTS]"'
    source = generate(tmp_path, schema) / "game_types.c"
    done = run([C_COMPILERS[0], "-fsyntax-only", f"-I{tmp_path}", source])
    assert done.returncode
    assert "gives SLOTS another value" in done.stderr


POINTERS = {
    "cstring": "const char **",
    "cstring[2]": "const char *(*)[2]",
    "ptr<cstring>": "const char ***",
    "ptr<const cstring>": "const char *const **",
    "ptr<void>": "void **",
    "ptr<const void>": "const void **",
    "ptr< const u8 >": "const uint8_t **",
    "ptr<const Shape>": "const Shape **",
    "ptr<const Item>": "const Item **",
    "ptr<const f32[3]>": "const float (**)[3]",
    "ptr<const ptr<Shape>>": "Shape *const **",
    "ptr<const Item[2]>": "Item *const (**)[2]",
    "ptr<ptr<const Shape>>": "const Shape ***",
    "list<cstring>": "GameCstringList *",
    "list<ptr<const Shape>>": "GameConstShapePtrList *",
}


def test_pointers_to_const(tmp_path):
    schema = '[type.Shape]\n[type.Item]\n[content.Item]\nclass = "N.Item"\n'
    schema += '[pool.A]\nlayout = "soa"\n[type.A]\nalign = 16\n[type.A.fields]\n'
    schema += 'Shape = "ptr<const Shape>"\nby_name = "map<cstring, u8>"\n'
    schema += "".join(f'f{n} = "{each}"\n' for n, each in enumerate(POINTERS))
    conditions = [f"_Generic(&a.f{n}, {each}: 1)" for n, each in enumerate(POINTERS.values())]
    conditions.append('game_cstring_u8_map_find(&a.by_name, "b")->value == 2')
    setup = """
        GameCstringU8MapEntry entries[] = {{NULL, 1}, {"b", 2}};
        A a = {.by_name = {entries, 2}};
        """
    assert_holds(tmp_path, schema, conditions, setup)


def test_defaults_in_c(tmp_path):
    write(
        tmp_path / "own.h",
        """
        #pragma once
        struct Unit;
        typedef int (*ThinkFn)(struct Unit *unit);
        typedef struct { int sides; } Shape;
        typedef float Row[2];
        typedef enum { MOOD_CALM, MOOD_ANGRY } Mood;
        extern const Shape SQUARE;
        int unit_idle(struct Unit *unit);
        #define TITLE "a;b"
        """,
    )
    schema = "".join(OWN.replace("Own", name) for name in ("ThinkFn", "Shape", "Row", "Mood"))
    schema += """
[type.Unit.fields]
label = { type = "cstring", default = "子 ??/" }
none = "cstring"
title = { type = "cstring", c_default = 'TITLE "/*"' }
shape = { type = "ptr<const Shape>", c_default = "&SQUARE" }
think = { type = "ThinkFn", c_default = "unit_idle" }
own = { type = "Shape", c_default = "{3}" }
row = { type = "Row", c_default = "{1.5f, 2.5f}" }
mood = { type = "Mood", c_default = "MOOD_ANGRY" }
[type.Squad.fields]
units = { type = "Unit[2]", default = [{ label = "first" }] }
"""
    definitions = "const Shape SQUARE = {4};\nint unit_idle(Unit *unit) { return !!unit; }\n"
    setup = "Squad squad;\nsquad_set_defaults(&squad);\nUnit u = squad.units[1];\n"
    conditions = [
        'strcmp(squad.units[0].label, "first") == 0 && strlen(u.label) == 7 && !u.none',
        'strcmp(u.title, "a;b/*") == 0 && u.shape == &SQUARE && u.think(&u)',
        "u.own.sides == 3 && u.row[1] == 2.5f && u.mood == MOOD_ANGRY",
    ]
    assert_holds(tmp_path, schema, conditions, setup, definitions)


def with_c_default(text):
    return f"{A}x = {{ type = 'ptr', c_default = '''{text}''' }}"


MISTAKES = {
    "const.MAX = 2\n" + A + 'x = "u8[MAXX]"': "3:1 unknown constant 'MAXX' in A.x; did you mean",
    "const.N = 0\n" + A + 'x = "string<N>"': "3:1 length N = 0 is out of range",
    "const.N = 1.5\n" + A + 'x = "u8[N]"': "1:7 const.N must be a whole number",
    "const.N = true": "1:7 const.N must be a whole number",
    "const.N = 0x1_0000_0000_0000_0000\n" + A + 'x = "u8[N]"': "1:7 must fit in 64 bits",
    'const.N = 0\n[type.A]\n[pool.A]\nlimit = "N"': "4:1 not 0, which is the value of 'N'",
    'const.MAX = 1\n[type.A]\n[pool.A]\nlimit = "MAXX"': "4:1 not 'MAXX'; did you mean 'MAX'?",
    '[type.A]\n[pool.A]\nlimit = "N"': "3:1 [const] has no such name",
    "const.INT_MAX = 1": "1:7 is a macro of the system's headers",
    "const.N = 1\n" + A + 'N = "u8"': "3:1 is the macro for the entry at 1:7",
    'const.E_X = 1\nenum.E.values = ["X"]': "2:18 needs the C name 'E_X'",
    A + 'x = "const i32"': "2:1 only ptr<const T> takes it",
    A + 'x = "ptr<const const i32>"': "2:1 only ptr<const T> takes it",
    A + 'x = { type = "cstring", default = "a\\u0000" }': "2:25 holds a NUL",
    A + 'x = { type = "ptr", default = 0 }': "2:21 use c_default",
    A + 'x = { type = "i32", c_default = "1" }': "2:21 only for a pointer or a 'header' type",
    A + 'x = { type = "cstring", default = "", c_default = "0" }': "2:39 keep one of them",
    with_c_default(" "): "2:21 is empty",
    with_c_default("0; exit(1)"): "2:21 cannot hold ;",
    with_c_default("0 // none"): "2:21 cannot hold //",
    with_c_default('"open'): '2:21 cannot hold "',
    with_c_default("a\nb"): "2:21 one line of ASCII",
    with_c_default("f(1"): "2:21 lacks a closing )",
    with_c_default("0 } {"): "2:21 has a } that closes nothing",
    with_c_default("1, 2"): "2:21 in {braces}",
    with_c_default("x" * 1025): "2:21 longer than 1024 characters",
}


@pytest.mark.parametrize("schema", MISTAKES, ids=MISTAKES.values())
def test_a_mistake(tmp_path, schema):
    place, message = MISTAKES[schema].split(" ", 1)
    (error,) = schema_errors(tmp_path, schema)
    assert error.startswith(f"{place}: error: "), error
    assert message in error

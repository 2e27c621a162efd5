"""The game's own structs: what the compiler accepts for each listed type, and what then works."""

import itertools
import re

import pytest

from harness import (
    C_COMPILERS,
    CXX_COMPILERS,
    WARNINGS,
    assert_compiles,
    build,
    check,
    generate,
    run,
    schema_errors,
    write,
)
from own_structs import assert_refused, own_entry
from packing import pack

PRELUDE = """
#pragma once
#include "game_handles.h"
typedef enum { CALM, ANGRY } Mood;
typedef struct { float x, y; } Vector2;
typedef struct { float y, x; } Swapped;
typedef struct { int x, y; } Cell;
typedef float Row[2];
typedef struct Opaque Opaque;
typedef float Lanes __attribute__((vector_size(16)));
"""
COMMON = """
project.handles = true
enum.Team.values = ["Red", "Blue"]
enum.Sign.values = { Minus = -1 }
type.Ship = {}
type.Rock = {}
pool.Ship = {}
pool.Rock = {}
""" + "".join(own_entry(name) for name in ("Mood", "Vector2", "Row", "Opaque"))

# Each member, and every type below that it may be listed as.
MEMBERS = {
    "bool m": "bool",
    "char m": "i8 u8",
    "signed char m": "i8",
    "unsigned char m": "u8",
    "short m": "i16",
    "uint16_t m": "u16 char",
    "int m": "i32 Team Sign",
    "const int m": "i32 Team Sign",
    "volatile unsigned m": "u32 Team",
    "Mood m": "i32 u32 Team Sign Mood",
    "long long m": "i64",
    "uint64_t m": "u64",
    "float m": "f32",
    "double m": "f64",
    "long double m": "",
    "GfVec2 m": "vec2",
    "Vector2 m": "vec2 Vector2",
    "Swapped m": "",
    "Cell m": "point",
    "Row m": "Row f32[2]",
    "float m[3]": "",
    "int m[2]": "",
    "float *m": "ptr",
    "char m[8]": "string<8>",
    "char m[16]": "",
    "short m[4]": "",
    "char m[2][4]": "u8[2][4]",
    "char m[4][2]": "",
    "char *m": "ptr cstring",
    "const char *m": "ptr cstring",
    "void *m": "ptr cstring ptr<Opaque>",
    "Opaque *m": "ptr ptr<Opaque>",
    "const Opaque *m": "ptr ptr<Opaque>",
    "ShipHandle m": "handle<Ship>",
    "RockHandle m": "",
    "GfString m": "string",
    "GfBytes m": "",
    "int other": "",
}
# It differs from unsigned only in its name, which C does not go by.
ALSO_ACCEPTED = {("volatile unsigned m", "Mood")}
LISTED = sorted({each for listed in MEMBERS.values() for each in listed.split()})


def sort_out(folder, cases):
    """Each case is a C type, its schema keys, and whether the two agree."""
    for agrees in (True, False):
        chosen = {f"T{n}": case for n, case in enumerate(cases) if case[2] == agrees}
        header = "".join(
            f"typedef {c.replace('NAME', name)};\n" for name, (c, _, _) in chosen.items()
        )
        write(folder / str(agrees) / "own.h", PRELUDE + header)
        entries = "".join(own_entry(name, keys) for name, (_, keys, _) in chosen.items())
        generated = generate(folder / str(agrees), COMMON + entries)
        if agrees:
            assert_compiles(generated)
        else:
            assert_refused(generated, chosen)


def test_each_member_against_each_listed_type(tmp_path):
    cases = [
        (
            f"struct {{ {member}; }} NAME",
            f'fields.m = "{listed}"',
            listed in MEMBERS[member].split(),
        )
        for member, listed in itertools.product(MEMBERS, LISTED)
        if (member, listed) not in ALSO_ACCEPTED
    ]
    sort_out(tmp_path, cases)


STAND_INS = {
    "struct { float x, y, width, height; } NAME": "vec4 quat",
    "struct { int x, y, w, h; } NAME": "rect",
    "struct { Vector2 at, size; } NAME": "vec4 quat",
    "struct { Cell at; Vector2 size; } NAME": "",
    "struct { float east, north; } NAME": "vec2",
    "union { struct { float u, v; } uv; float all[2]; } NAME": "vec2",
    "union { uint64_t bits; float all[2]; } NAME": "vec2 point f64 i64 timespan",
    "float NAME[2]": "vec2",
    "Lanes NAME": "vec4 quat",
    "Cell NAME": "point",
    "struct { unsigned x, y; } NAME": "",
    "struct { short a, b, c, d; } NAME": "",
    "struct { double x, y; } NAME": "",
    "struct { void *p; } NAME": "",
    "double NAME": "f64",
    "long long NAME": "i64 timespan",
    "struct { double seconds; } NAME": "f64",
    "float NAME": "f32",
    "struct { float seconds; } NAME": "f32",
    "struct { int id; } NAME": "i32 color",
    "uint32_t NAME": "u32 color",
    "struct { unsigned char r, g, b, a; } NAME": "color",
    "struct { short a, b; } NAME": "",
}


def test_each_type_against_each_that_it_could_stand_for(tmp_path):
    builtins = sorted({each for listed in STAND_INS.values() for each in listed.split()})
    cases = [
        (c, f'is = "{builtin}"', builtin in STAND_INS[c].split())
        for c, builtin in itertools.product(STAND_INS, builtins)
    ]
    sort_out(tmp_path, [*cases, ("Mood NAME", 'is = "i32"', True)])


def test_bit_fields_unions_and_packing(tmp_path):
    def field(member, keys, agrees):
        return f"struct {{ {member}; }} NAME", f"fields.m = {{ {keys} }}", agrees

    union = "union { int a; float b; Vector2 c; char d[4]; } NAME"
    a, b = (
        'fields.a = { type = "i32", default = 1 }\n',
        'fields.b = { type = "f32", default = 2 }\n',
    )
    c = 'fields.c = { type = "vec2", default = [1, 2] }\n'
    d = 'fields.d = { type = "string<4>", default = "x" }\n'
    sort_out(
        tmp_path,
        [
            field("unsigned m : 3", 'type = "u32", default = 7', True),
            field("unsigned m : 3", 'type = "u8", default = 7', True),
            field("unsigned m : 3", 'type = "u32", default = 8', False),
            field("unsigned m : 3", 'type = "i32", default = -1', False),
            field("unsigned m : 3", 'type = "f32"', False),
            field("unsigned m : 1", 'type = "bool", default = true', True),
            field("bool m : 1", 'type = "bool", default = true', True),
            field("signed m : 3", 'type = "i32", default = -4', True),
            field("signed m : 3", 'type = "i32", default = 4', False),
            field("unsigned m : 8", 'type = "u32", bits = 8', True),
            field("signed m : 16", 'type = "i16", bits = 16', True),
            field("unsigned m : 2", 'type = "Team", bits = 2, default = "Blue"', True),
            field("Mood m : 2", 'type = "Mood", bits = 2, c_default = "ANGRY"', True),
            field("unsigned m : 3", 'type = "u32", bits = 4', False),
            field("unsigned m : 3", 'type = "i32", bits = 3', False),
            field("float m", 'type = "u32", bits = 3', False),
            field("Mood m", 'type = "Team", default = "Blue"', True),
            field("char *m", 'type = "cstring", default = "text"', True),
            (union, a + 'fields.b = "f32"', True),
            (union, a + b, False),
            (union, a + c, False),
            (union, c + d, False),
            ("struct { union { int a; float b; }; Vector2 c; } NAME", a + c, True),
            ("struct { union { int a; float b; }; Vector2 c; } NAME", a + c + b, False),
        ],
    )


def test_the_error_names_the_field(tmp_path):
    write(tmp_path / "own.h", "typedef struct { char name[8]; int gold; } Npc;")
    generated = generate(tmp_path, own_entry("Npc", 'fields.name = "string<16>"'))
    done = run([C_COMPILERS[0], "-fsyntax-only", f"-I{tmp_path}", generated / "game_types.c"])
    assert "Npc.name is not string<16>, as the schema says" in done.stderr


PACKED = """
#pragma once
typedef struct { float x, y; } Vec;
typedef struct { double weight; } Load;
typedef struct __attribute__((packed)) { char tag; unsigned level : 3; Vec at; Load load; } Crate;
"""
CRATE = (
    own_entry("Vec", 'is = "vec2"')
    + own_entry("Load", 'fields.weight = { type = "f64", default = 2.5 }')
    + own_entry("Crate", 'fields = { level = "u32", at = "Vec", load = { type = "Load", STORED } }')
    + '[content.Crate]\nclass = "N.Crate"\n'
)


def test_content_that_does_not_fit_a_bit_field(tmp_path):
    write(tmp_path / "own.h", PACKED)
    schema = CRATE.replace("STORED", "stored = false")
    pack(tmp_path, {f"{n}.json": {"level": n, "at": [1, 2]} for n in (7, 8)}, schema=schema)
    main = """
        #include <assert.h>
        #include "game.h"
        int main(void) {
            GfContent content;
            game_content_init(&content, &(GfContentConfig){.root = "out"});
            Crate *crate = crate_load(&content, "7");
            assert(crate->level == 7 && crate->at.y == 2 && crate->load.weight == 2.5);
            assert(!crate_load(&content, "8") && gf_content_error(&content)->code == GF_ERR_LIMIT);
            assert(strstr(gf_content_error(&content)->message, "Crate.level"));
            gf_content_destroy(&content);
        }
        """
    check([build(generate(tmp_path, schema), main)], cwd=tmp_path)


def test_a_struct_that_content_fills_cannot_be_packed_into_another(tmp_path):
    write(tmp_path / "own.h", PACKED)
    generated = generate(tmp_path, CRATE.replace("STORED", "stored = true"))
    done = run([C_COMPILERS[0], "-fsyntax-only", f"-I{tmp_path}", generated / "game_types.c"])
    assert "gfgen fills in Crate.load through a pointer, so it cannot be packed" in done.stderr


@pytest.mark.parametrize(("count", "is_refused"), [(256, False), (257, True)])
def test_a_struct_with_many_defaults_cannot_be_packed_into_another(tmp_path, count, is_refused):
    inner = "typedef struct { int cells[300]; } Grid;\n"
    write(tmp_path / "own.h", inner + "typedef struct __attribute__((packed)) { Grid grid; } Map;")
    schema = own_entry("Grid", f'fields.cells = {{ type = "i32[300]", default = {[1] * count} }}')
    generated = generate(tmp_path, schema + own_entry("Map", 'fields.grid = "Grid"'))
    done = run([C_COMPILERS[0], "-fsyntax-only", f"-I{tmp_path}", generated / "game_types.c"])
    assert (bool(done.returncode), "cannot be packed" in done.stderr) == (is_refused, is_refused)


def two_schemas(folder, second_default):
    write(folder / "own.h", "#pragma once\ntypedef struct { float x, y; } Vec;")
    for name, fields in (("Unit", "default = 1"), ("Shot", second_default)):
        vec = own_entry("Vec", f'fields.x = {{ type = "f32", {fields} }}')
        holder = f'[type.{name}]\nreflect = true\nfields.at = "Vec"\n[pool.{name}]\n'
        generated = generate(folder, vec + holder, f"{name.lower()}s")
    return generated


BOTH = '#include <assert.h>\n#include "units.h"\n#include "shots.h"\nint main(void) {{ {} }}\n'
EACH_ITS_OWN = """
    Unit unit; Shot shot; char text[64];
    unit_set_defaults(&unit);
    shot_set_defaults(&shot);
    vec_format(&shot.at, text, sizeof text);
    assert(unit.at.x == 1 && vec_type_info.field_count == 1);
"""


def test_two_schemas_name_one_type(tmp_path):
    main = BOTH.format(EACH_ITS_OWN + "Vec vec; vec_set_defaults(&vec); assert(vec.x == 1);")
    generated = two_schemas(tmp_path, "default = 1")
    check([build(generated, main)])
    flags = [*WARNINGS, "-fsyntax-only", f"-I{generated}", f"-I{tmp_path}"]
    for compiler in CXX_COMPILERS:
        check([compiler, "-std=c++17", *flags, "-xc++", "-"], input=main)
    unity = "".join(f'#include "{each.name}"\n' for each in generated.glob("*.c"))
    check([C_COMPILERS[0], "-std=c11", *flags, "-xc", "-"], input=unity)


def test_two_schemas_disagree_about_one_type(tmp_path):
    generated = two_schemas(tmp_path, "default = 2")
    check([build(generated, BOTH.format(EACH_ITS_OWN + r'assert(!strcmp(text, "{\"x\": 2}"));'))])
    command = [C_COMPILERS[0], "-fsyntax-only", f"-I{generated}", f"-I{tmp_path}", "-xc", "-"]
    done = run(command, input=BOTH.format("Vec vec; vec_set_defaults(&vec);"))
    assert re.search("error.*two_schemas_describe_Vec_differently", done.stderr)


ALIASES = """
#pragma once
typedef struct shot { float x, y; } Shot;
typedef Shot PlayerShot, EnemyShot, BossShot;
struct mine { int charge; };
typedef struct { float x; } Spark;
"""
USE_ALIASES = """
#include <assert.h>
#include "game.h"
typedef Ship Vessel;
static void count(void *context, GfResult code, const char *message) {
    (void)message;
    *(GfResult *)context = code;
}
int main(void) {
    GamePools pools;
    GfResult heard = GF_OK;
    GfPoolConfig config;
    memset(&config, 0, sizeof config);
    config.report = count;
    config.context = &heard;
    game_pools_init(&pools, &config);
    Shot *shots[] = {game_pools_acquire(&pools, PlayerShot), game_pools_acquire(&pools, EnemyShot),
                     game_pools_acquire(&pools, BossShot), game_pools_acquire(&pools, EnemyShot)};
    assert(shots[0]->x == 0 && shots[1]->x == 1 && shots[2]->x == 2);
    assert(game_pools_release(&pools, enemy_shot_handle(&pools.enemy_shot, shots[3])) == GF_OK);
    for (int i = 0; i < 3;) {
        assert(game_pools_release(&pools, shots[i++]) == GF_OK);
    }
    assert(player_shot_pool_stats(&pools.player_shot).live == 0);
    assert(enemy_shot_pool_stats(&pools.enemy_shot).live == 0);
    assert(boss_shot_pool_stats(&pools.boss_shot).live == 0 && heard == GF_OK);
    Shot stranger;
    assert(game_pools_release(&pools, shots[0]) == GF_ERR_DOUBLE_RELEASE);
    assert(game_pools_release(&pools, &stranger) == GF_ERR_FOREIGN && heard == GF_ERR_FOREIGN);
    struct mine *mine = game_pools_acquire(&pools, struct mine);
    Ship *ship = game_pools_acquire(&pools, Vessel);
    SparkHandle spark = game_pools_acquire(&pools, Spark);
    assert(game_pools_release(&pools, mine) == GF_OK && game_pools_release(&pools, ship) == GF_OK);
    assert(game_pools_release(&pools, spark) == GF_OK);
    game_pools_destroy(&pools);
}
"""


def test_pools_of_typedefs_of_one_struct(tmp_path):
    write(tmp_path / "own.h", ALIASES)
    schema = own_entry("Mine", 'c_name = "struct mine"') + "[type.Ship]\n"
    for n, name in enumerate(("PlayerShot", "EnemyShot", "BossShot", "Spark")):
        schema += own_entry(name, f'fields.x = {{ type = "f32", default = {n} }}')
    schema += """[pool]
PlayerShot.threads = true
EnemyShot.layout = "compact"
BossShot = {}
Mine = {}
Ship = {}
Spark.layout = "soa"
"""
    generated = generate(tmp_path, schema)
    check([build(generated, USE_ALIASES, "-pthread")])
    flags = [*WARNINGS, "-fsyntax-only", f"-I{generated}", f"-I{tmp_path}"]
    for compiler in CXX_COMPILERS:
        check([compiler, "-std=c++17", *flags, "-xc++", "-"], input=USE_ALIASES)
    check([C_COMPILERS[-1], "-std=c11", *flags, "-xc", "-"], input=USE_ALIASES)
    unclear = '#include "game.h"\nvoid f(GamePools *pools) { game_pools_acquire(pools, Shot); }'
    assert run([C_COMPILERS[0], "-std=c11", *flags, "-xc", "-"], input=unclear).returncode


MISTAKES = {
    '[type.A.fields]\nx = { type = "u8", bits = 2 }': "A has no 'header'",
    '[state.A.fields]\nx = { type = "u8", bits = 2 }': "A has no 'header'",
    own_entry("A", 'fields.x = { type = "f32", bits = 2 }'): "needs an integer, a bool or an enum",
    own_entry("A", 'fields.x = { type = "u8[2]", bits = 2 }'): "not u8[2]",
    own_entry("A", 'fields.x = { type = "u8", bits = 9 }'): "is 9, which is more than u8 has",
    own_entry("A", 'fields.x = { type = "i8", bits = 3, default = 4 }'): "3 bits hold -4 to 3",
    own_entry("A", 'fields.x = { type = "u8", bits = 3 }')
    + '[type.B.fields]\na = { type = "A", default = { x = 8 } }': "is 8, but 3 bits hold 0 to 7",
    "[type.A]\npartial = true": "A needs a 'header'",
    own_entry("A", 'is = "vec2"\npartial = true'): "it cannot be partial",
}


@pytest.mark.parametrize("schema", MISTAKES, ids=MISTAKES.values())
def test_a_mistake(tmp_path, schema):
    (error,) = schema_errors(tmp_path, schema)
    assert MISTAKES[schema] in error

"""What gfgen checks of `[state.NAME]`, and states of unusual shapes."""

import textwrap

import pytest

from harness import CC, assert_compiles, build, check, generate, run, schema_errors, write

STATE = '[pool.Ship]\n[state.World.fields]\nships = "pool<Ship>"\n'


def only_error(folder, schema):
    (error,) = schema_errors(folder, schema)
    return error.split("error: ", 1)[1]


@pytest.mark.parametrize(
    ("kind", "held", "instead"),
    [
        ("ptr", "ptr", "use a handle<T> or an asset<T>, or "),
        ("shared<Ship>[2]", "shared<Ship>", "use a handle<T> or an asset<T>, or "),
        ("string", "string", "use string<N>, or "),
        ("optional<cstring>", "cstring", "use string<N>, or "),
        ("bytes", "bytes", "use a fixed array T[N], or "),
        ("map<i32, i32>", "map<i32, i32>", "use a fixed array T[N], or "),
        ("GfTexture2D", "GfTexture2D", "use asset<GfTexture2D>, or "),
        ("any", "any", ""),
        ("asset<any>", "asset<any>", ""),
    ],
)
def test_a_field_is_saved_or_marked(tmp_path, kind, held, instead):
    schema = f'[type.Ship.fields]\npart = "Part"\n{STATE}[type.Part.fields]\n'
    assert only_error(tmp_path, f'{schema}x = "{kind}"') == (
        f"Part.x is part of a state, and holds {held}, which points to memory that a save cannot "
        f"follow; {instead}write saved = false to leave it out"
    )
    generate(tmp_path, f'{schema}x = {{ type = "{kind}", saved = false }}')
    unsaved = schema.replace('"pool<Ship>"', '{ type = "pool<Ship>", saved = false }')
    generate(tmp_path, f'{unsaved}x = "{kind}"')


@pytest.mark.parametrize(
    ("tables", "field", "expected"),
    [
        ("", '"ptr"', "World.x is part of a state, and holds ptr"),
        ("", '"pool<Ship>"', "World.x is pool<Ship>, which needs a [pool.Ship]"),
        ("[pool.Ship]", '"pool<Shp>"', "did you mean 'Ship'?"),
        ("[pool.Ship]", '"cache<Ship>"', "did you mean 'pool<Ship>'?"),
        ("[pool.Ship]\nthreads = true", '"pool<Ship>"', "has threads = true"),
        ('[task.Web]\nagent = "web_request"', '"tasks<Web>"', "has a stock agent"),
        ('[task.Ship]\nhooks = ["init"]', '"tasks<Ship>"', "the 'init' hook"),
        ('[task.Ship]\nhooks = ["shutdown"]', '"tasks<Ship>"', "the 'shutdown' hook"),
        ('[task.Ship]\nstate = "A"\n[type.A.fields]\np = "ptr"', '"tasks<Ship>"', "A.p is part"),
        ("[pool.Ship]\nlimit = 4", '{ type = "pool<Ship>", capacity = 5 }', "over its limit of 4"),
        ("", '{ type = "u8", capacity = 5 }', "'capacity' is for a pool<T>"),
        ("[pool.Ship]", '{ type = "pool<Ship>", default = 1 }', "takes no 'default'"),
        ("", '"asset<GfTexture2D>"', "nothing loads a Texture2D; add [content.Texture2D]"),
        ("", '"asset<Ship>"', "add [content.Ship]"),
        ('[type.A]\nheader = "a.h"', '"A"', "'is' (a C enum is \"i32\"), or write saved = false"),
        ("[type.World]", '"u8"', "needs the C name 'World'"),
        (
            '[type.A.fields]\nbody = { type = "u8", keep = true }\n[cache.A]',
            '"cache<A>"',
            "A.body is kept by the A cache of a state",
        ),
    ],
)
def test_what_a_state_refuses(tmp_path, tables, field, expected):
    assert expected in only_error(
        tmp_path, f"[type.Ship]\n{tables}\n[state.World.fields]\nx = {field}"
    )


@pytest.mark.parametrize("name", ["core_", "int", "two words"])
def test_a_fields_name_must_suit_c(tmp_path, name):
    assert name in only_error(tmp_path, f'[state.World.fields]\n"{name}" = "u8"')


def test_nesting_and_size_are_limited(tmp_path):
    deep = "".join(f'[type.T{n}.fields]\nx = "T{n + 1}[1][1]"\n' for n in range(25))
    error = only_error(tmp_path, f'{deep}[type.T25]\n[state.World.fields]\nx = "T0"')
    assert "nests structs and arrays 64 deep or more" in error
    wide = "".join(f'[type.T{n}.fields]\na = "T{n + 1}"\nb = "T{n + 1}"\n' for n in range(25))
    error = only_error(tmp_path, f'{wide}[type.T25]\n[state.World.fields]\nx = "T0"')
    assert error == "World saves more than 65536 fields, counting nested ones"


@pytest.mark.parametrize("was", ['"hp, life"', '"hp life"', '["", "hp"]', '"Ship.hp"'])
def test_an_earlier_name_must_be_one_name(tmp_path, was):
    error = only_error(tmp_path, f'[state.World.fields]\nhealth = {{ type = "i32", was = {was} }}')
    assert error.startswith("'was' takes a name, and ")


def test_a_schema_without_a_state_gains_no_file(tmp_path):
    generated = generate(tmp_path, "[type.Ship]\n[pool.Ship]")
    assert not [path for path in generated.iterdir() if "state" in path.name or "save" in path.name]


@pytest.mark.parametrize(
    ("members", "listed"),
    [
        ("float x; float secret;", "x"),
        ("union { float x, y; }; float secret;", "xy"),
        ("float before; union { float x, y, z; }; float after;", "xyz"),
    ],
)
def test_a_struct_of_the_games_must_account_for_its_bytes(tmp_path, members, listed):
    write(tmp_path / "ship.h", f"typedef struct Ship {{ {members} }} Ship;\n")
    fields = "".join(f'fields.{name} = "f32"\n' for name in listed)
    schema = f'{STATE}[type.Ship]\nheader = "ship.h"\n{fields}'
    generated = generate(tmp_path, schema)
    failed = run([CC, "-fsyntax-only", f"-I{tmp_path}", generated / "game_state.c"])
    assert failed.returncode != 0
    assert "after a bool, write partial = true under [type.Ship]" in failed.stderr
    assert_compiles(generate(tmp_path, schema + "partial = true"))


ODD_HEADER = """
    #include <stdint.h>
    typedef struct Vec { float x, y; } Vec;
    #pragma pack(push, 1)
    typedef struct Packed { uint8_t tag; uint64_t wide; } Packed;
    #pragma pack(pop)
    typedef struct Opaque { int unlisted; } Opaque;
"""
ODD_SCHEMA = """
    [const]
    SIDE = 70
    [enum.Big]
    type = "u64"
    values = { Top = 0x7fffffffffffffff }
    [enum.None]
    values = []
    [type.Vec]
    header = "odd.h"
    is = "vec2"
    [type.Packed]
    header = "odd.h"
    fields = { tag = "u8", wide = "u64" }
    [type.Opaque]
    header = "odd.h"
    partial = true
    [type.Empty]
    [type.Cell.fields]
    flags = "bool[40]"
    name = "string<3>"
    [type.Wide]
    base = "Cell"
    align = 256
    fields = { kept = { type = "u8", keep = true, saved = false }, at = "Vec" }
    [pool]
    Vec = {}
    Packed = { layout = "soa" }
    Opaque = { layout = "compact" }
    Empty = { layout = "soa" }
    [cache.Wide]
    [state.Nothing]
    [state.Save.fields]
    Cell = "Cell"
    [state.World.fields]
    cells = "Cell[SIDE][SIDE]"
    big = { type = "Big", default = "Top" }
    none = "None"
    packed = "Packed[2]"
    maybe = "optional<Opaque>"
    letter = "char"
    VecPool = "pool<Vec>"
    packs = "pool<Packed>"
    opaques = "pool<Opaque>"
    empties = "pool<Empty>"
    wides = "cache<Wide>"
"""
ODD_MAIN = """
    #include <assert.h>

    #include "game.h"

    int main(void) {
        static World world, other;
        WorldSnapshot snapshot = {0};
        GfSave save = {0};
        assert(!world_init(&world, NULL) && !world_init(&other, NULL));
        assert(!wide_cache_add(&world.wides, "a", NULL));
        assert(!wide_cache_add(&other.wides, "a", NULL));
        world.cells[69][3].flags[39] = true;
        world.cells[5][69].name[0] = 'x';
        world.packed[1].wide = 1234567890123;
        vec_acquire(&world.VecPool)->y = 2;
        packed_acquire_copy(&world.packs, &world.packed[1]);
        opaque_acquire(&world.opaques)->unlisted = 5;
        EmptyHandle empty = empty_acquire(&world.empties);
        Wide *wide = wide_cache_get(&world.wides, "a");
        WideHandle handle = wide_cache_handle(&world.wides, wide);
        wide->base.flags[7] = true;
        uint64_t sum = world_checksum(&world);

        assert(!world_snapshot(&world, &snapshot));
        wide->base.flags[7] = false;
        wide->kept = 9;
        assert(world_checksum(&world) != sum);
        assert(!world_restore(&world, &snapshot) && world_checksum(&world) == sum);
        assert(wide->kept == 9);

        assert(!world_save(&world, &save, NULL) && !world_load(&other, save.data, save.size, NULL));
        assert(world_checksum(&other) == sum && other.big == BIG_TOP);
        assert(!memcmp(other.cells, world.cells, sizeof world.cells));
        assert(packed_columns(&other.packs).wide[0] == 1234567890123);
        assert(empty_index(&other.empties, empty) == 0);
        assert(wide_cache_resolve(&other.wides, handle)->base.flags[7]);
        OPAQUE_EACH(opaque, &other.opaques) {
            assert(opaque->unlisted == 0);
        }

        Nothing nothing;
        NothingSnapshot of_nothing = {0};
        assert(!nothing_init(&nothing, NULL) && !nothing_snapshot(&nothing, &of_nothing));
        assert(!nothing_restore(&nothing, &of_nothing));
        assert(nothing_load(&nothing, save.data, save.size, NULL) == GF_ERR_WRONG_TYPE);
        assert(!nothing_save(&nothing, &save, NULL));
        assert(!nothing_load(&nothing, save.data, save.size, NULL));
        nothing_snapshot_destroy(&of_nothing);
        nothing_destroy(&nothing);
        gf_save_destroy(&save);
        world_snapshot_destroy(&snapshot);
        world_destroy(&world);
        world_destroy(&other);
        return 0;
    }
"""


def test_states_of_unusual_shapes(tmp_path):
    write(tmp_path / "odd.h", f"#pragma once{textwrap.dedent(ODD_HEADER)}")
    generated = generate(tmp_path, ODD_SCHEMA)
    assert_compiles(generated)
    check([build(generated, ODD_MAIN)])

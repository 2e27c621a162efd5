"""Field types, defaults, names and docs, checked by running the C that they give."""

import re

import pytest

from gfgen.emit.render import render_project
from gfgen.model.build import load_model
from gfgen.model.builtins import ALIASES
from harness import assert_compiles, build, check, generate, gfgen, write
from random_schema import toml
from schemas import API_SCHEMA

DECLARED = """
[enum.Team]
values = ["Player", "HeavyEnemy"]
type = "u8"
[enum.Wide]
values = { Low = -9223372036854775808, High = 0x1_0000_0000, Top = 0x1_0000_0000 }
type = "i64"
[type.Stat.fields]
low = { type = "i32", default = 1 }
high = { type = "i32", default = 9 }
[type.Boost]
base = "Stat"
[type.Own]
header = "own.h"
c_name = "struct own"
fields.listed = { type = "i32", default = 7 }
[type.Spot]
header = "own.h"
is = "vec2"
[type.Opaque]
header = "own.h"
[type.Item]
[content.Item]
class = "Game.Item"
[pool.Stat]
[task.Fetch]
agent = "load"
"""
OWN_H = """
#pragma once
typedef struct Opaque Opaque;
struct own { int unlisted; int listed; };
typedef struct { float east, north; } Spot;
"""

# The C type of a pointer to a field of each type.
C_TYPES = {
    "bool *": "bool; Boolean",
    "int8_t *": "i8; sbyte; SByte; int8_t",
    "int16_t *": "i16; short; Int16; int16_t",
    "int32_t *": "i32; int; Int32; int32_t; object<i32>",
    "int64_t *": "i64; long; Int64; int64_t; Wide",
    "uint8_t *": "u8; byte; Byte; uint8_t; Team",
    "uint16_t *": "u16; ushort; UInt16; uint16_t; char; Char",
    "uint32_t *": "u32; uint; unsigned; UInt32; uint32_t",
    "uint64_t *": "u64; ulong; UInt64; uint64_t",
    "float *": "f32; float; Single",
    "double *": "f64; double; Double",
    "GfVec2 *": "vec2; Vector2; GfVec2",
    "GfVec3 *": "vec3; Vector3; GfVec3",
    "GfVec4 *": "vec4; Vector4; GfVec4",
    "GfQuat *": "quat; Quaternion; GfQuat",
    "GfMat4 *": "mat4; Matrix; GfMat4",
    "GfColor *": "color; Color; GfColor",
    "GfPoint *": "point; Point; GfPoint",
    "GfRect *": "rect; Rectangle; GfRect",
    "GfPlane *": "plane; Plane; GfPlane",
    "GfRay *": "ray; Ray; GfRay",
    "GfBox *": "box; BoundingBox; GfBox",
    "GfSphere *": "sphere; BoundingSphere; GfSphere",
    "GfTimeSpan *": "timespan; TimeSpan; GfTimeSpan",
    "GfDateTime *": "datetime; DateTime; GfDateTime",
    "GfDecimal *": "decimal; Decimal; GfDecimal",
    "GfCurve **": "curve; Curve; GfCurve",
    "GfFrustum **": "frustum; BoundingFrustum; GfFrustum",
    "GfString *": "string; String; GfString; raw<string>",
    "GfBytes *": "bytes; GfBytes; byte[]; array<u8>",
    "GfAny *": "any; object; Object; GfAny; shared<any>; asset<object<any>>",
    "char (*)[8]": "string<8>",
    "char (*)[2][8]": "string<8>[2]",
    "float (*)[2][3]": "f32[2][3]; f32 [ 2 ] [ 3 ]",
    "float (**)[3]": "ptr<f32[3]>",
    "void **": "ptr",
    "Opaque **": "ptr<Opaque>",
    "Stat *": "Stat",
    "Stat **": "ptr<Stat>; shared<Stat>; asset<Stat>",
    "Item **": "Item; ptr<Item>; shared<Item>; asset<Item>",
    "struct own *": "Own",
    "StatHandle *": "handle<Stat>",
    "FetchTaskHandle *": "handle<Fetch>",
    "GameI32List *": "list<i32>; List<int>; array<i32>; int[]",
    "GameItemListList *": "list<list<Item>>",
    "GameStringVec2Map *": "map<string, vec2>; Dictionary<String,Vector2>",
    "GameF32Optional *": "optional<f32>; Nullable<float>; float?",
    **{f"{name} **": f"{name}; {alias}" for alias, name in ALIASES.items() if name == f"Gf{alias}"},
}

# A type, its default, and what then holds for the field `v`.
DEFAULTS = [
    ("bool", "true", "v == true"),
    ("i8", "-128", "v == INT8_MIN"),
    ("i32", "-2147483648", "v == INT32_MIN"),
    ("u32", "0xFFFF_FFFF", "v == UINT32_MAX"),
    ("i64", "-9223372036854775808", "v == INT64_MIN"),
    ("u64", "18446744073709551615", "v == UINT64_MAX"),
    ("f32", "0.1", "v == 0.1f"),
    ("f32", "16777217", "v == 16777216.0f"),
    ("f32", "3.4028235e38", "v == FLT_MAX"),
    ("f32", "1e-45", "v == FLT_TRUE_MIN"),
    ("f32", "-0.0", "v == 0 && signbit(v)"),
    ("f32", "-inf", "v == -INFINITY"),
    ("f64", "nan", "isnan(v)"),
    ("f64", "0.1", "v == 0.1"),
    ("char", '"弹"', "v == 0x5F39"),
    ("char", "65", "v == 'A'"),
    ("vec3", "[1, 2.5, -3]", "v.x == 1 && v.y == 2.5f && v.z == -3"),
    ("color", "[1, 2, 3, 255]", "v.r == 1 && v.g == 2 && v.b == 3 && v.a == 255"),
    ("rect", "[1, 2, 3, 4]", "v.x == 1 && v.width == 3 && v.height == 4"),
    ("mat4", str(list(range(16))), "v.m[1] == 1 && v.m[15] == 15"),
    ("box", "[[1, 2, 3], [4, 5, 6]]", "v.min.z == 3 && v.max.x == 4"),
    ("sphere", "[[1, 2, 3], 4]", "v.center.y == 2 && v.radius == 4"),
    ("timespan", "10_000_000", "v.ticks == 10000000"),
    ("datetime", "[5, 1]", "v.ticks == 5 && v.kind == 1"),
    ("decimal", "[15, 0, 0, 1, true]", "v.low == 15 && v.scale == 1 && v.negative"),
    ("string", '""', "v.data && !v.data[0] && v.size == 0"),
    ("string", None, "!v.data && v.size == 0"),
    ("string<7>", '"子弹"', 'strcmp(v, "\\xe5\\xad\\x90\\xe5\\xbc\\xb9") == 0'),
    ("Team", '"HeavyEnemy"', "v == TEAM_HEAVY_ENEMY && v == 1"),
    ("Team", "200", "v == 200 && !team_name(v)"),
    ("Wide", '"Top"', 'v == WIDE_HIGH && strcmp(wide_name(v), "High") == 0'),
    ("Wide", '"Low"', "v == INT64_MIN"),
    ("i32[2][3]", "[[1], [2, 3]]", "v[0][0] == 1 && v[0][1] == 0 && v[1][1] == 3"),
    ("Stat", None, "v.low == 1 && v.high == 9"),
    ("Stat", "{ high = 0 }", "v.low == 1 && v.high == 0"),
    ("Stat[2][2]", "[[{ low = 5 }]]", "v[0][0].low == 5 && v[0][0].high == 9 && v[1][1].low == 1"),
    ("Boost", "{ base = { low = 2 } }", "v.base.low == 2 && v.base.high == 9"),
    ("Own", None, "v.listed == 7 && v.unlisted == 0"),
    ("Spot", "[3, 4]", "v.east == 3 && v.north == 4"),
    ("object<vec2>", "[3, 4]", "v.x == 3 && v.y == 4"),
    ("optional<i32>", "0", "v.has_value && v.value == 0"),
    ("optional<Stat>", "{}", "v.has_value && v.value.high == 9"),
    ("optional<Stat>", None, "!v.has_value"),
    ("list<i32>", None, "!v.items && v.count == 0"),
    ("handle<Stat>", None, "stat_handle_bits(v) == 0"),
    ("Item", None, "v == NULL"),
]

HOSTILE = [
    "*/ int broken; /*",
    "/* open",
    "ends in a slash /",
    "splice *\\\n/ int broken;",
    "trigraph ??/\n??= ???/",
    "ends in a backslash \\",
    '"; int broken; //',
    "{{ 7 * 7 }} {% raw %} %s%n",
    '\n#include "gf_lzx.h"\n#error broken',
    "nul \x001 escape \x1b bidi \u202e separators \u2028\x85\r\x0c",
    "子弹 \U0001f680 é7",
    "word, " * 600 + "*" * 200 + "/",
]


def assert_holds(folder, schema, conditions, setup="", name="game"):
    write(folder / "own.h", OWN_H)
    generated = generate(folder, schema, name)
    assert_compiles(generated, name)
    headers = "".join(f"#include <{each}.h>\n" for each in ("assert", "float", "math"))
    body = setup + "".join(f"assert({condition});\n" for condition in conditions)
    main = f'{headers}#include "{name}.h"\nint main(void) {{\n{body}}}\n'
    check([build(generated, main, "-pthread")])
    return generated


def test_each_type_and_alias_has_its_c_type(tmp_path):
    pairs = [(each, c_type) for c_type, all_ in C_TYPES.items() for each in all_.split("; ")]
    assert set(ALIASES) <= set(re.findall(r"\w+", " ".join(C_TYPES.values())))
    fields = "".join(f'f{n} = "{spelling}"\n' for n, (spelling, _) in enumerate(pairs))
    conditions = [f"_Generic(&a.f{n}, {c_type}: 1)" for n, (_, c_type) in enumerate(pairs)]
    assert_holds(tmp_path, f"{DECLARED}[type.A.fields]\n{fields}", conditions, "A a;\n")


def test_defaults(tmp_path):
    fields = "".join(
        f'f{n} = {{ type = "{spelling}"{f", default = {value}" if value else ""} }}\n'
        for n, (spelling, value, _) in enumerate(DEFAULTS)
    )
    conditions = [re.sub(r"\bv\b", f"a.f{n}", each[2]) for n, each in enumerate(DEFAULTS)]
    setup = "A a;\nmemset(&a, 0xAB, sizeof a);\na_set_defaults(&a);\n"
    assert_holds(tmp_path, f"{DECLARED}[type.A.fields]\n{fields}", conditions, setup)


def test_layout(tmp_path):
    schema = """
        [type.Late]
        base = "Early"
        align = 2
        fields = { z = "u8", a = "u8", self = "ptr<Late>", others = "list<Late>" }
        [type.Early.fields]
        wide = "f64"
        [type.Line]
        align = 64
        fields.Early = "Early"
        [type.Empty]
        [type.Color.fields]
        hue = "u8"
        [type.Paint.fields]
        own = "Color"
        stock = "color"
        """
    conditions = [
        "offsetof(Late, base) == 0 && offsetof(Late, z) == 8 && offsetof(Late, a) == 9",
        "_Alignof(Late) >= _Alignof(Early) && _Alignof(Line) == 64",
        "sizeof(Empty) == 1 && sizeof(Paint) == 5",
    ]
    assert_holds(tmp_path, schema, conditions)


def test_map_lookups(tmp_path):
    schema = '[type.A.fields]\nx = "map<string, i32>"\ny = "map<point, i32>"\nz = "map<u8, i32>"'
    setup = """
        GameStringI32MapEntry names[] = {{{NULL, 0}, 1}, {{"ab", 2}, 2}, {{"a", 1}, 3}};
        GamePointI32MapEntry points[] = {{{1, 2}, 4}, {{1, 3}, 5}, {{1, 3}, 6}};
        A a = {{names, 3}, {points, 3}, {NULL, 0}};
        """
    conditions = [
        'game_string_i32_map_find(&a.x, "a")->value == 3 && !game_string_i32_map_find(&a.x, "")',
        "game_point_i32_map_find(&a.y, (GfPoint){1, 3})->value == 5",
        "!game_u8_i32_map_find(&a.z, 0)",
    ]
    assert_holds(tmp_path, schema, conditions, setup)


def test_names(tmp_path):
    schema = """
        project.prefix = "my_lib"
        enum.HTTPState.values = ["NotFound", "lower_case"]
        type.Mesh3D.fields.parts = "list<heavy_shell>"
        type.heavy_shell = {}
        type.Renamed.c_name = "renamed_t"
        type.Spot = { header = "own.h", is = "vec2" }
        pool.Renamed = {}
        """
    conditions = [
        "sizeof(MyLibHTTPState) == 4 && MY_LIB_HTTP_STATE_LOWER_CASE == 1",
        'strcmp(my_lib_http_state_name(MY_LIB_HTTP_STATE_NOT_FOUND), "NotFound") == 0',
        "_Generic(my_lib_mesh3d_set_defaults, void (*)(MyLibMesh3D *): 1)",
        "_Generic((MyLibHeavyShellList){0}.items, MyLibHeavyShell *: 1)",
        "_Generic(my_lib_renamed_acquire, renamed_t *(*)(MyLibRenamedPool *): 1)",
        "_Generic(my_lib_spot_set_defaults, void (*)(Spot *): 1)",
        "_Generic(my_lib_game_pools_clear, GfResult (*)(MyLibGamePools *): 1)",
    ]
    assert_holds(tmp_path, schema, conditions)


@pytest.mark.parametrize(
    ("stem", "name"), [("my game-2", "my_game_2"), ("2048", "schema_2048"), ("游戏", "schema")]
)
def test_the_file_names_the_project(tmp_path, stem, name):
    assert_compiles(generate(tmp_path, "", stem), name)


def test_a_stand_in_of_the_wrong_size_does_not_compile(tmp_path):
    with pytest.raises(AssertionError, match="Spot is vec3, but their sizes differ"):
        assert_holds(tmp_path, '[type.Spot]\nheader = "own.h"\nis = "vec3"', [])


def test_hostile_text_stays_text(tmp_path):
    schema = "".join(
        f"[enum.E{n}]\nvalues = []\ndoc = {text}\n[type.T{n}]\ndoc = {text}\n"
        f'[type.A.fields.f{n}]\ntype = "string"\ndefault = {text}\ndoc = {text}\n'
        for n, text in enumerate(map(toml, HOSTILE))
    )
    conditions, setup = [], "A a;\na_set_defaults(&a);\n"
    for n, data in enumerate(text.encode() for text in HOSTILE):
        literal = "".join(f"\\x{byte:02x}" for byte in data)
        conditions += [f"a.f{n}.size == {len(data)}", f"!memcmp(a.f{n}.data, s{n}, sizeof s{n})"]
        setup += f'const char s{n}[] = "{literal}";\n'
    generated = assert_holds(tmp_path, schema + '[pool.A]\nlayout = "soa"', conditions, setup)
    header = (generated / "game_types.h").read_text(encoding="utf-8")
    assert "/** 子弹 \U0001f680 é7 */" in header
    assert "{{ 7 * 7 }}" in header
    assert re.sub(r"/\*.*?\*/", "", header, flags=re.DOTALL).isascii()
    assert not (generated / "gf_lzx.h").exists()


def test_a_schema_from_windows_gives_the_same_code(tmp_path):
    schema = (
        '[type.A]\ndoc = """子弹\n二"""\nfields.x = { type = "string", default = """弹\n""" }\n'
    )
    clean = write(tmp_path / "game.toml", schema)
    saved = write(tmp_path / "My 游戏" / "game.toml", "")
    saved.write_bytes(schema.replace("\n", "\r\n").encode("utf-8-sig"))
    assert render_project(load_model(saved)) == render_project(load_model(clean))


def test_every_run_gives_the_same_bytes(tmp_path):
    """The hash seed and the folder differ, and the second run reads compiled templates."""
    cache = {"PYTHONPYCACHEPREFIX": str(tmp_path / "cache"), "PYTHONDONTWRITEBYTECODE": ""}
    outputs = []
    for seed in "12":
        schema = write(tmp_path / seed / "game.toml", API_SCHEMA)
        assert gfgen(schema, env=cache | {"PYTHONHASHSEED": seed}).returncode == 0
        assert list(tmp_path.glob("cache/**/emit/*.cache"))
        outputs.append({file.name: file.read_bytes() for file in schema.parent.glob("generated/*")})
    assert outputs[0] == outputs[1]

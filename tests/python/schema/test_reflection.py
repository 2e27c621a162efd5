"""`reflect = true`: the tables, the calls that read them, and objects as JSON."""

import json
import random
import struct

import pytest

from gfgen.model.builtins import BUILTINS
from harness import assert_compiles, build, check, generate, schema_errors, write

PRELUDE = r"""
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include "game.h"

#define SHOW(format, object)                                                                       \
    do {                                                                                           \
        size_t length_ = format(object, NULL, 0);                                                  \
        char *text_ = malloc(length_ + 1);                                                         \
        assert(format(object, text_, length_ + 1) == length_ && strlen(text_) == length_);         \
        puts(text_);                                                                               \
        free(text_);                                                                               \
    } while (0)
"""


def refuse(constant):
    raise AssertionError(f"{constant} is not JSON")


def shown(folder, schema, body, *flags):
    """Runs the statements, and returns what each SHOW wrote."""
    program = build(generate(folder, schema), f"{PRELUDE}int main(void) {{\n{body}}}\n", *flags)
    lines = check([program]).split("\n")[:-1]
    return [json.loads(line, parse_constant=refuse) for line in lines]


UNIT = """
const.SLOTS = 2
[enum.Team]
values = { Red = 1, Blue = -4, Navy = -4 }
type = "i8"
doc = "A side."
[enum.Mask]
values = { Top = 0xFFFF_FFFF_FFFF_FFFF }
type = "u64"
[enum.Unused]
values = ["A"]
[type.Thing.fields]
id = { type = "u64", default = 0xFFFF_FFFF_FFFF_FFFF }
[type.Item.fields]
name = { type = "string<6>", default = "axe" }
[type.Shape.fields]
sides = "u8"
[type.Gear.fields]
weight = "i16"
[content.Gear]
class = "N.Gear"
[type.Unit]
reflect = true
base = "Thing"
doc = "A \\"soldier\\" */ ??/"
[type.Unit.fields]
health = { type = "i32", default = -100, doc = "Hit points." }
team = { type = "Team", default = "Navy" }
mask = { type = "Mask", default = "Top" }
at = { type = "vec2", default = [1.5, -0.1] }
items = "Item[SLOTS]"
grid = { type = "u8[2][3]", default = [[1, 2, 3], [4]] }
one = "bool[1]"
letter = { type = "char", default = "é" }
target = "handle<Unit>"
label = { type = "cstring", default = "a\\nb" }
text = "string"
blob = "bytes"
squad = "list<Unit>"
scores = "map<string<4>, f64>"
range = "optional<f64>"
gear = "Gear"
shape = "ptr<const Shape>"
art = "asset<Texture2D>"
extra = "any"
[pool.Unit]
"""
NEW_UNIT = {
    "base": {"id": 2**64 - 1},
    "health": -100,
    "team": "Blue",
    "mask": "Top",
    "at": {"x": 1.5, "y": -0.1},
    "items": [{"name": "axe"}] * 2,
    "grid": [[1, 2, 3], [4, 0, 0]],
    "one": [False],
    "letter": "é",
    "label": "a\nb",
    **dict.fromkeys(("target", "text", "blob", "squad", "scores", "range", "gear", "shape")),
    **dict.fromkeys(("art", "extra")),
}


@pytest.mark.parametrize("output", ["files", "single"])
def test_every_kind_as_json(tmp_path, output):
    body = r"""
        Unit unit, other;
        unit_set_defaults(&unit);
        unit_set_defaults(&other);
        SHOW(unit_format, &unit);
        GameString4F64MapEntry scores[] = {{"ann", 0.1}};
        Gear gear = {-3};
        unit.team = 7;
        unit.target = unit_handle_from_bits(UINT64_C(0x8000000100000002));
        memcpy(unit.items[1].name, "filled", 6);
        unit.letter = 0xD800;
        unit.text = (GfString){"\"\\\0\x7f\xe5\xad\x90\xff\xed\xa0\x80\xe5", 12};
        unit.blob = (GfBytes){(const uint8_t *)"\1\377", 2};
        unit.squad = (GameUnitList){&other, 1};
        other.squad = (GameUnitList){&unit, 0};
        unit.scores = (GameString4F64Map){scores, 1};
        unit.range = (GameF64Optional){true, 1e300};
        unit.gear = &gear;
        unit.shape = (const Shape *)0xabc0;
        SHOW(unit_format, &unit);
        """
    new, changed = shown(tmp_path, f'project.output = "{output}"\n{UNIT}', body)
    assert new == NEW_UNIT
    assert changed == NEW_UNIT | {
        "team": 7,
        "target": 0x8000000100000002,
        "items": [{"name": "axe"}, {"name": "filled"}],
        "letter": "\ud800",
        "text": '"\\\0\x7f子\ufffd\ufffd\ufffd',
        "blob": [1, 255],
        "squad": [NEW_UNIT | {"squad": []}],
        "scores": [{"key": "ann", "value": 0.1}],
        "range": 1e300,
        "gear": {"weight": -3},
        "shape": "0xabc0",
    }
    assert list(new)[:3] == ["base", "health", "team"]


def test_the_tables_and_the_calls_that_read_them(tmp_path):
    body = r"""
        const GfTypeInfo *type = &unit_type_info;
        assert(!strcmp(type->name, "Unit") && !strcmp(type->doc, "A \"soldier\" */ ?\?/"));
        assert(type->kind == GF_KIND_STRUCT && type->size == sizeof(Unit) && !type->builtin);
        assert(type->field_count == 20 && type->fields[0].type == &thing_type_info);
        for (size_t i = 0; i < type->field_count; i++) {
            const GfFieldInfo *field = &type->fields[i];
            assert(field->kind == field->type->kind && field->doc && field->type->doc);
            assert(gf_type_field(type, field->name) == field);
        }
        assert(!gf_type_field(type, "mana"));
        assert(gf_type_field(type, "extra")->type->size == sizeof(GfAny));

        Unit unit;
        unit_set_defaults(&unit);
        const GfFieldInfo *health = gf_type_field(type, "health");
        assert(health->offset == offsetof(Unit, health) && health->kind == GF_KIND_I32);
        assert(health->count == 1 && !health->is_array && !strcmp(health->doc, "Hit points."));
        int32_t number = 5;
        assert(gf_field_set(health, &unit, 0, &number) && unit.health == 5);
        assert(!gf_field_set(health, &unit, 1, &number));
        assert(!gf_field_get(health, &unit, 1, &number));
        assert(gf_value_set_integer(health->type, &unit.health, INT32_MIN));
        assert(!gf_value_set_integer(health->type, &unit.health, INT64_C(1) << 31));
        assert(gf_field_get(health, &unit, 0, &number) && number == INT32_MIN);

        const GfFieldInfo *items = gf_type_field(type, "items");
        assert(items->count == SLOTS && items->is_array && items->type == &item_type_info);
        assert(gf_field_at(items, &unit, 1) == &unit.items[1] && !gf_field_at(items, &unit, 2));
        assert(item_type_info.fields[0].kind == GF_KIND_FIXED_STRING);
        assert(item_type_info.fields[0].type->size == 6);

        void *first;
        const GfFieldInfo *grid = gf_type_field(type, "grid");
        assert(gf_value_items(grid->type, unit.grid[1], &first) == 3 && first == unit.grid[1]);
        const GfTypeInfo *range = gf_type_field(type, "range")->type;
        assert(gf_value_items(range, &unit.range, &first) == 0 && !first);
        unit.range.has_value = true;
        assert(gf_value_items(range, &unit.range, &first) == 1 && first == &unit.range.value);
        assert(gf_value_items(type, &unit, &first) == 0 && gf_value_integer(type, &unit) == 0);
        assert(gf_type_field(type, "gear")->type->element == &gear_type_info);

        const GfTypeInfo *team = gf_type_field(type, "team")->type;
        assert(team == &team_type_info && team->value_count == 3 && !strcmp(team->doc, "A side."));
        assert(team->element->kind == GF_KIND_I8 && gf_value_integer(team, &unit.team) == -4);
        assert(!strcmp(gf_enum_name(team, -4), "Blue") && !gf_enum_name(team, 2));
        assert(gf_value_set_integer(team, &unit.team, 1) && unit.team == TEAM_RED);
        assert(!gf_value_set_integer(team, &unit.team, 128));
        assert(!gf_value_set_integer(gf_type_field(type, "one")->type, unit.one, 2));
        assert(!gf_value_set_integer(gf_type_field(type, "target")->type, &unit.target, 0));
        assert(!strcmp(gf_type_field(type, "at")->type->builtin, "vec2"));
        """
    assert shown(tmp_path, UNIT, body) == []
    assert_compiles(tmp_path / "generated")
    header = (tmp_path / "generated/game_reflection.h").read_text()
    assert "shape_type_info" not in header
    assert "unused_type_info" not in header


def test_text_is_cut_as_snprintf_cuts_it(tmp_path):
    body = """
        Unit unit;
        unit_set_defaults(&unit);
        char whole[1024], expected[1024];
        size_t length = unit_format(&unit, whole, sizeof whole);
        for (size_t max = 1; max < length + 3; max++) {
            char *cut = malloc(max);
            assert(unit_format(&unit, cut, max) == (size_t)snprintf(expected, max, "%s", whole));
            assert(strcmp(cut, expected) == 0);
            free(cut);
        }
        puts(whole);
        """
    assert shown(tmp_path, UNIT, body) == [NEW_UNIT]


def leaves(value, path=""):
    if isinstance(value, dict):
        return [leaf for key, item in value.items() for leaf in leaves(item, f"{path}.{key}")]
    if isinstance(value, list):
        return [leaf for n, item in enumerate(value) for leaf in leaves(item, f"{path}[{n}]")]
    return [(path[1:], value)]


def test_each_math_type_and_a_type_that_stands_for_it(tmp_path):
    schema, header, expected = "[type.All]\nreflect = true\n", '#include "gf_values.h"\n', {}
    own = ""
    for name, builtin in BUILTINS.items():
        if builtin.parts:
            values = [
                n + 1 if part.kind != "bool" else True for n, (_, part) in enumerate(builtin.parts)
            ]
            expected[name] = [(path, n) for (path, _), n in zip(builtin.parts, values, strict=True)]
            header += f"typedef {builtin.c_name} My{name};\n"
            own += f'[type.My{name}]\nheader = "my.h"\nis = "{name}"\n'
            for field, each in ((name, name), (f"my_{name}", f"My{name}")):
                schema += (
                    f'fields.{field} = {{ type = "{each}", default = {json.dumps(values)} }}\n'
                )
    write(tmp_path / "my.h", header)
    (new,) = shown(
        tmp_path, schema + own, "All all;\nall_set_defaults(&all);\nSHOW(all_format, &all);"
    )
    assert {name: leaves(new[name]) for name in expected} == expected
    assert {name: leaves(new[f"my_{name}"]) for name in expected} == expected


REALS = '[type.Reals]\nreflect = true\nfields = { small = "f32", large = "f64" }\n'


def show_reals(pairs):
    rows = ", ".join(f"{{{small}u, {large}u}}" for small, large in pairs)
    return f"""
        static const struct {{ uint32_t small; uint64_t large; }} rows[] = {{{rows}}};
        for (size_t i = 0; i < {len(pairs)}; i++) {{
            Reals reals;
            memcpy(&reals.small, &rows[i].small, 4);
            memcpy(&reals.large, &rows[i].large, 8);
            SHOW(reals_format, &reals);
        }}
        """


def test_numbers_read_back_bit_for_bit(tmp_path):
    chance = random.Random(4)
    pairs = [(0, 0), (1 << 31, 1 << 63), (1, 1), (0x7F7FFFFF, 0x7FEFFFFFFFFFFFFF)]
    pairs += [
        (chance.getrandbits(32) & ~(1 << 23), chance.getrandbits(64) & ~(1 << 52))
        for _ in range(2000)
    ]
    read = [
        struct.pack("<fd", each["small"], each["large"])
        for each in shown(tmp_path, REALS, show_reals(pairs))
    ]
    assert read == [struct.pack("<IQ", *pair) for pair in pairs]


@pytest.mark.parametrize("flags", [[], ["-O2", "-ffast-math"]], ids=["plain", "fast-math"])
def test_numbers_that_json_lacks(tmp_path, flags):
    pairs = [(0x7F800000, 0xFFF << 52), (0xFFC00000, 0x7FF8 << 48)]
    assert shown(tmp_path, REALS, show_reals(pairs), *flags) == [
        {"small": "inf", "large": "-inf"},
        {"small": "nan", "large": "nan"},
    ]


def test_a_decimal_comma_stays_out(tmp_path):
    # Few machines have such a locale installed, so the program brings a printf that acts as one.
    write(
        tmp_path / "comma.c",
        r"""
        #include <stdarg.h>
        #include <stdio.h>
        #include <stdlib.h>
        #include <string.h>
        double __real_strtod(const char *text, char **end);
        int __wrap_snprintf(char *out, size_t max, const char *format, ...) {
            va_list arguments;
            va_start(arguments, format);
            int length = vsnprintf(out, max, format, arguments);
            va_end(arguments);
            if (strchr(out, '.')) *strchr(out, '.') = ',';
            return length;
        }
        double __wrap_strtod(const char *text, char **end) {
            char copy[64];
            strcpy(copy, text);
            if (strchr(copy, ',')) *strchr(copy, ',') = '.';
            return __real_strtod(copy, end);
        }
        """,
    )
    body = "Reals reals = {2, -1.1e-9};\nSHOW(reals_format, &reals);"
    flags = [tmp_path / "comma.c", "-Wl,--wrap=snprintf,--wrap=strtod"]
    assert shown(tmp_path, REALS, body, *flags) == [{"small": 2, "large": -1.1e-9}]


def test_a_cycle_or_a_long_chain_ends(tmp_path):
    schema = '[type.Node]\nreflect = true\nfields.next = "list<Node>"\n'
    body = """
        static Node nodes[100000];
        nodes[0].next = nodes[1].next = (GameNodeList){nodes, 2};
        SHOW(node_format, nodes);
        for (size_t i = 0; i < 99999; i++) {
            nodes[i].next = (GameNodeList){&nodes[i + 1], 1};
        }
        SHOW(node_format, nodes);
        """
    cycle, chain = shown(tmp_path, schema, body)
    assert cycle == {"next": [{"next": "..."}] * 2}
    assert leaves(chain) == [("next[0]." * 128 + "next", "...")]


def test_a_schema_without_the_key_gains_nothing(tmp_path):
    generated = generate(tmp_path, UNIT.replace("reflect = true", ""))
    assert not [*generated.glob("*reflect*"), *generated.glob("*json*")]


def test_a_name_that_is_taken(tmp_path):
    schema = '[type.A]\nreflect = true\n[type.B]\nc_name = "a_format"\n'
    (error,) = schema_errors(tmp_path, schema)
    assert "needs the C name 'a_format'" in error


def test_bit_fields_and_packed_members(tmp_path):
    members = "char tag; signed tilt : 4; unsigned rest : 4; double weight; float unlisted;"
    write(tmp_path / "own.h", f"typedef struct __attribute__((packed)) {{ {members} }} Crate;")
    schema = """
        [type.Crate]
        header = "own.h"
        reflect = true
        fields = { tilt = { type = "i16", bits = 4 }, weight = "f64" }
        """
    body = """
        Crate crate = {.rest = 15};
        const GfFieldInfo *tilt = &crate_type_info.fields[0], *weight = tilt + 1;
        int16_t small = -3, copy = 0;
        double large = 2.5;
        assert(tilt->bits == 4 && !gf_field_at(tilt, &crate, 0) && weight->offset == 2);
        assert(gf_field_set(tilt, &crate, 0, &small) && gf_field_set(weight, &crate, 0, &large));
        assert(gf_field_get(tilt, &crate, 0, &copy) && copy == -3 && crate.rest == 15);
        SHOW(crate_format, &crate);
        """
    assert shown(tmp_path, schema, body) == [{"tilt": -3, "weight": 2.5}]

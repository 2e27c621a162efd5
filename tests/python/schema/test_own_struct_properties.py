"""Random structs of the game's, with random keys, either behave or are refused by the compiler.

What an object should hold is built by plain assignments in C, and all of its bytes are compared, so
a write outside a member shows too.
"""

import json
import os
import random
from dataclasses import dataclass

import pytest

from harness import assert_compiles, build, check, generate, write
from own_structs import assert_refused, own_entry
from packing import pack

PRELUDE = """
#pragma once
#include <stdbool.h>
#include <stdint.h>
typedef enum { CALM, ANGRY, ASLEEP } Mood;
typedef unsigned short Count;
typedef struct { float x, y; } Vector2;
typedef struct { float east, north; } Place;
typedef float Row[2];
typedef struct { double weight; const int serial; } Load;
"""
COMMON = (
    'enum.Team.values = ["Red", "Blue", "Green"]\n'
    + own_entry("Place", 'is = "vec2"')
    + own_entry("Row", 'is = "vec2"')
    + own_entry("Load", 'partial = true\nfields.weight = { type = "f64", default = 9 }')
)
TEAMS = ["Red", "Blue", "Green"]


@dataclass
class Kind:
    declaration: str
    listed: str
    values: list  # For TOML and for JSON. The first is what a member with no default holds.
    assign: str = "@ = {0};"
    bits: int = 0
    needs_bits: bool = False  # Compilers cannot tell it from a whole member.
    lie: str = "f64"  # A type that it is not.


PAIRS = [[0, 0], [1.5, -2], [8, 0.25]]
KINDS = [
    Kind("bool @", "bool", [False, True], lie="u8"),
    Kind("char @", "i8", [0, 5, 100], lie="i32"),
    Kind("Count @", "u16", [0, 65535, 7], lie="i16"),
    Kind("int @", "i32", [0, -70000, 3], lie="f32"),
    Kind("long long @", "i64", [0, -(1 << 40), 9], lie="i32"),
    Kind("float @", "f32", [0, 0.5, -3], lie="i32"),
    Kind("double @", "f64", [0, 0.1, 1e100], lie="f32"),
    Kind("Mood @", "i32", [0, 1, 2], lie="u8"),
    Kind("Mood @", "Team", TEAMS, "@ = (Mood)+TEAM_{0};"),
    Kind("unsigned @ : 3", "u32", [0, 7, 2], bits=3),
    Kind("unsigned @ : 1", "bool", [False, True], bits=1),
    Kind("signed @ : 5", "i32", [0, -16, 15], bits=5),
    Kind("unsigned @ : 8", "u32", [0, 255, 1], bits=8, needs_bits=True),
    Kind("unsigned @ : 2", "Team", TEAMS, "@ = TEAM_{0};", bits=2),
    Kind(
        "char @[6]",
        "string<6>",
        ["", "hello", "ab"],
        'memcpy(@, "{0}\\0\\0\\0\\0\\0", 6);',
        lie="string<9>",
    ),
    Kind(
        "short @[2]", "i16[2]", [[0, 0], [-1, 2], [3, 4]], "@[0] = {0}; @[1] = {1};", lie="i16[3]"
    ),
    Kind("Vector2 @", "vec2", PAIRS, "@.x = {0}; @.y = {1};", lie="point"),
    Kind("Place @", "Place", PAIRS, "@.east = {0}; @.north = {1};", lie="Row"),
    Kind("Row @", "Row", PAIRS, "@[0] = {0}; @[1] = {1};", lie="f32[4]"),
    Kind("Load @", "Load", [{"weight": 9}, {"weight": 2}], "@.weight = {0};", lie="Place"),
]
SHAPES = {
    "plain": "typedef struct {{ {} }} {};",
    "tagged": "struct tag_{1} {{ {0} }};",
    "union": "typedef union {{ {} }} {};",
    "packed": "typedef struct __attribute__((packed)) {{ char first; {} }} {};",
    "pragma": "#pragma pack(push, 1)\ntypedef struct {{ char first; {} }} {};\n#pragma pack(pop)",
}
USES = ["stable", "compact", "soa", "cache", "task", "content", "state"]


@dataclass
class Member:
    name: str
    kind: Kind
    keys: dict
    other: object  # A value to set later.

    def set(self, variable, value):
        parts = list(value.values()) if isinstance(value, dict) else value
        parts = parts if isinstance(parts, list) else [parts]
        literals = [each if isinstance(each, str) else json.dumps(each) for each in parts]
        if self.kind.listed == "Team":
            literals = [literals[0].upper()]
        return self.kind.assign.format(*literals).replace("@", f"{variable}.{self.name}") + "\n"

    @property
    def new(self):
        return self.keys.get("default", self.kind.values[0])

    @property
    def shown(self):
        is_pair = self.kind.values is PAIRS
        return dict(zip("xy", self.new, strict=True)) if is_pair else self.new


def toml(value):
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{key} = {toml(each)}' for key, each in value.items())} }}"
    return json.dumps(value)


class Struct:
    def __init__(self, chance, number, *, lies=False):
        self.name, self.use = f"T{number}", USES[number % len(USES)]
        self.shape, self.reflect = chance.choice(list(SHAPES)), chance.random() < 0.5
        self.c_type = f"struct tag_{self.name}" if self.shape == "tagged" else self.name
        kinds = chance.choices(KINDS, k=chance.randint(1, 7))
        body = " ".join(
            each.declaration.replace("@", f"m{n}") + ";" for n, each in enumerate(kinds)
        )
        self.definition = SHAPES[self.shape].format(body, self.name) + "\n"
        listed = chance.sample(
            range(len(kinds)), 1 if self.shape == "union" else chance.randint(1, len(kinds))
        )
        self.members = [self._member(chance, f"m{n}", kinds[n]) for n in listed]
        if lies:
            liar = chance.choice(self.members)
            liar.keys = {"type": liar.kind.lie, "saved": False}

    def _member(self, chance, name, kind):
        keys = {"type": kind.listed, "keep": chance.random() < 0.4, "stored": chance.random() < 0.8}
        if chance.random() < 0.6:
            keys["default"] = chance.choice(kind.values)
        is_addressed = self.reflect or self.use == "state"
        if kind.bits and (kind.needs_bits or is_addressed or chance.random() < 0.3):
            keys |= {"bits": kind.bits, "saved": False}
        if kind.listed == "Load" and self.shape in ("packed", "pragma"):
            keys["stored"] = False
        return Member(name, kind, keys, chance.choice(kind.values[1:]))

    @property
    def entry(self):
        keys = f'c_name = "{self.c_type}"\npartial = true\nreflect = {toml(self.reflect)}\n'
        keys += "".join(f"fields.{each.name} = {toml(each.keys)}\n" for each in self.members)
        use = {
            "cache": "[cache.{0}]",
            "task": "[task.{0}]",
            "content": '[content.{0}]\nclass = "N.{0}"',
            "state": '[pool.{0}]\n[state.{0}World.fields]\nall = "pool<{0}>"',
        }.get(self.use, f'[pool.{{0}}]\nlayout = "{self.use}"')
        return own_entry(self.name, keys) + use.format(self.name) + "\n"

    def changed(self, variable, key=None):
        chosen = [each for each in self.members if not key or each.keys.get(key, True)]
        return "".join(each.set(variable, each.other) for each in chosen)

    @property
    def test(self):
        """C that builds `want` by hand, and compares what gfgen's code makes with it."""
        body = f"{self.c_type} want, made, *got = &made;\nmemset(&want, 0, sizeof want);\n"
        body += "".join(each.set("want", each.new) for each in self.members)
        body += "memset(&made, 0xAB, sizeof made);\n$t_set_defaults(&made);\nSAME();\n"
        body += "char text[512];\n$t_format(got, text, sizeof text);\nputs(text);\n" * self.reflect
        body += getattr(self, f"_{self.use}", self._pool)()
        hooks = TASK_HOOKS * (self.use == "task")
        text = f"{hooks}static void test_$t(void) {{\n{body}}}\n"
        return text.replace("$T", self.name).replace("$t", self.name.lower())

    def _pool(self):
        return f"""$TPool pool; $t_pool_init(&pool, NULL);
            got = $t_acquire(&pool); {self.changed("(*got)")} $t_release(&pool, got);
            got = $t_acquire(&pool); SAME(); $t_pool_destroy(&pool);"""

    def _soa(self):
        same = ""
        for each in self.members:
            cell = f"$t_columns(&pool).{each.name}[0]"
            if each.kind.assign.startswith("@ ="):
                same += f"assert((double){cell} == (double)want.{each.name});\n"
            else:
                same += f"assert(!memcmp(&{cell}, (void *)&want.{each.name}, sizeof {cell}));\n"
        return f"""$TPool pool; $t_pool_init(&pool, NULL); $t_acquire(&pool); {same}
            {self.changed("want")} $t_acquire_copy(&pool, &want); $t_release_at(&pool, 0); {same}
            $t_pool_destroy(&pool);"""

    def _cache(self):
        return f"""$TCache cache; $t_cache_init(&cache, NULL); $t_cache_add(&cache, "a", NULL);
            got = $t_cache_get(&cache, "a"); SAME(); {self.changed("(*got)")}
            $t_cache_put(&cache, got); got = $t_cache_get(&cache, "a");
            {self.changed("want", "keep")} SAME(); $t_cache_destroy(&cache);"""

    def _task(self):
        return """$TTasks tasks; $t_tasks_init(&tasks, NULL);
            got = &$t_tasks_add(&tasks, 0, 0)->data; SAME(); $t_tasks_destroy(&tasks);"""

    def _content(self):
        return f"""GfContent content;
            game_content_init(&content, &(GfContentConfig){{.root = "out"}});
            got = $t_load(&content, "$T"); {self.changed("want", "stored")} SAME();
            gf_content_destroy(&content);"""

    def _state(self):
        return f"""$TWorld world; GfSave save = {{0}}; $t_world_init(&world, NULL);
            got = $t_acquire(&world.all); {self.changed("(*got)")}
            $THandle handle = $t_handle(&world.all, got);
            assert($t_world_save(&world, &save, NULL) == GF_OK);
            assert($t_world_load(&world, save.data, save.size, NULL) == GF_OK);
            got = $t_resolve(&world.all, handle); {self.changed("want", "saved")} SAME();
            gf_save_destroy(&save); $t_world_destroy(&world);"""


TASK_HOOKS = """
GfStart $t_agent_start($TAgent *agent, $TTask *task) { return GF_START_WAIT; }
void $t_agent_update($TAgent *agent, $TTask *task, float dt, float real_dt) {}
"""
MAIN = """#include <assert.h>
#include <stdio.h>
#include "game.h"
#define SAME() assert(got && memcmp(got, &want, sizeof want) == 0)
{}int main(void) {{ {} }}
"""
SEEDS = range(int(os.environ.get("GFGEN_OWN_STRUCT_SEEDS", "1")))


def write_game(folder, structs):
    write(folder / "own.h", PRELUDE + "".join(each.definition for each in structs))
    return COMMON + "".join(each.entry for each in structs)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_true_schema_behaves(tmp_path, seed):
    chance = random.Random(seed)
    structs = [Struct(chance, number) for number in range(8 * len(USES))]
    schema = write_game(tmp_path, structs)
    sources = {
        f"{each.name}.json": {"$type": each.name}
        | {member.name: member.other for member in each.members if member.keys["stored"]}
        for each in structs
        if each.use == "content"
    }
    pack(tmp_path, sources, schema=schema)
    generated = generate(tmp_path, schema)
    assert_compiles(generated)
    calls = "".join(f"test_{each.name.lower()}();" for each in structs)
    main = MAIN.format("".join(each.test for each in structs), calls)
    program = build(generated, main, "-Wno-unused-parameter", "-Wno-conversion")
    assert [json.loads(line) for line in check([program], cwd=tmp_path).splitlines()] == [
        {member.name: member.shown for member in each.members} for each in structs if each.reflect
    ]


@pytest.mark.parametrize("seed", SEEDS)
def test_a_false_schema_is_refused(tmp_path, seed):
    chance = random.Random(seed)
    structs = [Struct(chance, number, lies=True) for number in range(200)]
    generated = generate(tmp_path, write_game(tmp_path, structs))
    names = {each.c_type.removeprefix("struct "): each.definition + each.entry for each in structs}
    assert_refused(generated, names)

"""Each word that generated code or the runtime spells out is refused as a name, or compiles.

If a new variable fails here, give it a name that gen/gfgen/model/reserved.toml already lists, or
one that ends in an underscore. Adding to those lists refuses schemas that used to work.
"""

import re
import shutil

import pytest

from gfgen.errors import InputError
from gfgen.model.builtins import BUILTINS
from gfgen.schema import diagnostics
from harness import C_COMPILERS, ROOT, WARNINGS, assert_compiles, check, generate, write
from schemas import API, API_SCHEMA, identifiers

LATER_FEATURES = """
[type.Flags]
header = "flags.h"
partial = true
reflect = true
fields.level = { type = "u8", bits = 3, keep = true, saved = false }
fields.at = { type = "vec2", default = [1, 2] }
[type.Mine]
header = "flags.h"
[type.Trap]
header = "flags.h"
[type.Shell.fields]
team = "Team"
grid = "u8[2][2]"
icon = "asset<GfTexture2D>"
[type.Alarm.fields]
at = "vec2"
[pool.Mine]
[pool.Trap]
[pool.Shell]
deferred = true
hooks = ["release"]
[cache.Flags]
[task.Alarm]
delays = true
[state.World]
hooks = ["check", "load"]
[state.World.fields]
tick = { type = "u32", default = 1 }
shells = "pool<Shell>"
sparks = "pool<Spark>"
flags = "cache<Flags>"
alarms = "tasks<Alarm>"
"""
FLAGS = """#pragma once
typedef struct { unsigned level : 3; struct { float x, y; } at; } Flags, Mine, Trap;
"""
BASE = API_SCHEMA.replace('prefix = "ar"', "cpp = true") + LATER_FEATURES
IN_A_STATE = '[state.S{0}.fields]\nall = "{1}<{0}>"\none = "{0}"\n'
USES = {
    "threads": '[pool.{0}]\nthreads = true\nhooks = ["acquire", "release"]\n'
    '[task.{0}]\nstate = "{0}"\ndelays = true\n' + IN_A_STATE.format("{0}", "tasks"),
    "soa": '[pool.{0}]\nlayout = "soa"\n[content.{0}]\nclass = "N.{0}"\nhooks = ["load"]\n',
    "deferred": '[pool.{0}]\ndeferred = true\nhooks = ["release"]\n'
    + IN_A_STATE.format("{0}", "pool"),
    "cache": '[cache.{0}]\nhooks = ["create", "get", "put", "destroy"]\n'
    + IN_A_STATE.format("{0}", "cache"),
}


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    """Those of the generated code, and those that only the runtime's headers have."""
    generated = identifiers(generate(tmp_path_factory.mktemp("words"), BASE).glob("arena*"))
    return generated, sorted(set(identifiers(ROOT.glob("runtime/*/*.h"))) - set(generated))


@pytest.fixture(autouse=True)
def every_error(monkeypatch, tmp_path):
    monkeypatch.setattr(diagnostics, "MAX_ERRORS", None)
    shutil.copy(API / "engine.h", tmp_path)
    write(tmp_path / "flags.h", FLAGS)


def generate_accepted(folder, opening, entries):
    """Leaves out the entries that are refused. Returns the words of the others."""
    while True:
        owners = [None] * opening.count("\n")
        owners += [word for word, text in entries.items() for _ in range(text.count("\n"))]
        try:
            generate(folder, opening + "".join(entries.values()))
        except InputError as refusal:
            lines = [re.search(r":(\d+):\d+: error", line)[1] for line in refusal.args]
            refused = {owners[int(line) - 1] for line in lines}
            assert None not in refused, refusal
            entries = {word: text for word, text in entries.items() if word not in refused}
        else:
            return set(entries)


def test_as_type_names(tmp_path, words):
    generated, runtime = words
    taken = set(re.findall(r"^\[\w+\.(\w+)", BASE, re.MULTILINE)) | {"Vector", *BUILTINS}
    entries = {word: f"[type.{word}]\n" for word in generated + runtime if word not in taken}
    for word in entries.keys() & generated:
        entries[word] += USES["soa"].format(word)
    assert {"pool", "columns", "reader"} < generate_accepted(tmp_path, BASE, entries)
    assert_compiles(tmp_path / "generated", "arena")


@pytest.mark.parametrize("use", USES)
def test_as_c_names(tmp_path, words, use):
    generated, runtime = words
    entries = {
        word: f'[type.W{n}]\nc_name = "{word}"\nreflect = true\nfields.x = "f32"\n'
        + (USES[use].format(f"W{n}") if word in generated else "")
        for n, word in enumerate(generated + (runtime if use == "cache" else []))
    }
    accepted = generate_accepted(tmp_path, BASE, entries)
    assert "health" in accepted
    assert "pool" not in accepted
    assert_compiles(tmp_path / "generated", "arena")


@pytest.mark.parametrize("use", USES)
def test_as_field_names(tmp_path, words, use):
    held = [*BUILTINS, "Team", "Span", "Item", "list<string>", "handle<Bullet>", "u8[2]"]
    opening = BASE + USES[use].format("Wide").partition("[state")[0] + "[type.Wide.fields]\n"
    opening += "".join(f'f{n} = "{each}"\n' for n, each in enumerate(held))
    entries = {
        word: f'{word} = {{ type = "i32", default = 1, keep = {str(n % 2 == 0).lower()} }}\n'
        for n, word in enumerate(words[0] + words[1])
        if not re.fullmatch(r"f\d+", word)
    }
    accepted = generate_accepted(tmp_path, opening, entries)
    assert {"a", "pool", "start", "data", "size_t", "Team", "GfVec2"} < accepted
    assert accepted.isdisjoint({"const", "float", "NULL"})
    assert_compiles(tmp_path / "generated", "arena")


def test_in_the_single_form(tmp_path):
    """There the runtime's sources, and every header that they include, follow the schema's code."""
    single = BASE.replace("[project]\n", '[project]\noutput = "single"\nhandles = true\n')
    source = generate(tmp_path, single) / "arena.c"
    command = [C_COMPILERS[0], "-std=c11", f"-I{tmp_path}", source]
    seen = identifiers([write(tmp_path / "all.i", check([*command, "-E", "-P"]))])
    macros = re.findall(r"^#define ([A-Z]\w*)", check([*command, "-E", "-dM"]), re.MULTILINE)
    declared = {*identifiers([tmp_path / "flags.h", tmp_path / "engine.h"])}
    words = [
        word for word in {*seen, *macros} - declared if not word.lower().startswith(("gf", "_"))
    ]
    types = {word: f'[type.W{n}]\nc_name = "{word}"\n' for n, word in enumerate(sorted(words))}
    constants = {word: f"{word} = 1\n" for word in sorted(words) if word.isupper()}
    for opening, entries in ((single, types), (f"{single}[const]\n", constants)):
        accepted = generate_accepted(tmp_path, opening, entries)
        assert len(accepted) > 100
        check([*command, *WARNINGS, "-fsyntax-only"])

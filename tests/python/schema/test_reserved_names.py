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
from harness import ROOT, assert_compiles, generate
from schemas import API, API_SCHEMA, identifiers

BASE = API_SCHEMA.replace('prefix = "ar"', "")
USES = {
    "threads": '[pool.{0}]\nthreads = true\nhooks = ["acquire", "release"]\n'
    '[task.{0}]\nstate = "{0}"\n',
    "soa": '[pool.{0}]\nlayout = "soa"\n[content.{0}]\nclass = "N.{0}"\nhooks = ["load"]\n',
    "cache": '[cache.{0}]\nhooks = ["create", "get", "put", "destroy"]\n',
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
        word: f'[type.W{n}]\nc_name = "{word}"\nfields.x = "f32"\n'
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
    opening = BASE + USES[use].format("Wide") + "[type.Wide.fields]\n"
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

"""Whatever gfgen accepts compiles, and whatever it refuses gets located errors.

GFGEN_SEEDS=1000 runs more seeds.
"""

import os
import random
import re

import pytest

from gfgen.emit.render import render_project
from gfgen.errors import InputError
from gfgen.model.build import load_model
from harness import assert_compiles, generate, write
from random_schema import RandomSchema
from schemas import API_SCHEMA

SEEDS = range(int(os.environ.get("GFGEN_SEEDS", "12")))
TOKENS = re.findall(r'\w+|"[^"\n]*"|\s+|.', API_SCHEMA)
INTRUDERS = [
    *"[]{},.=#\"'\\\n\r\0\u00a0子",
    *("[[", "{}", "[]", "'''", "-1", "0", "1e999", "nan", "true", "1979-05-27", "07:32:00"),
    *('""', '"<"', '"Item[2]"', '"Lines"', "9" * 5000, "0x" + "f" * 5000),
]


def assert_is_clean(refusal):
    assert refusal.args
    for line in refusal.args:
        assert re.fullmatch(r".*game\.toml(:\d+:\d+)?: error: \S.{,1200}", line), line


@pytest.mark.parametrize("seed", SEEDS)
def test_an_accepted_schema_compiles(tmp_path, seed):
    for attempt in range(100):
        schema = RandomSchema(f"{seed}.{attempt}")
        try:
            generated = generate(tmp_path, schema.text)
        except InputError as refusal:
            assert_is_clean(refusal)
        else:
            write(tmp_path / "own.h", schema.header)
            assert_compiles(generated, schema.project)
            return
    pytest.fail("every schema was refused")


def mutated(rng):
    tokens = list(TOKENS)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(tokens))
        alike = [each for each in TOKENS if each[0].isalpha() == tokens[place][:1].isalpha()]
        alike = [each for each in alike if (each[0] == '"') == tokens[place].startswith('"')]
        tokens[place] = rng.choice(rng.choice([alike, alike, alike, INTRUDERS, [""]]))
    lines = "".join(tokens).split("\n")
    for _ in range(rng.randint(0, 3)):
        del lines[rng.randrange(len(lines))]
    return "\n".join(lines)


@pytest.mark.parametrize("seed", SEEDS)
def test_an_edited_schema_never_crashes(tmp_path, seed):
    rng, path = random.Random(seed), tmp_path / "game.toml"
    for _ in range(40):
        path.write_bytes(mutated(rng).encode())
        try:
            assert render_project(load_model(path))
        except InputError as refusal:
            assert_is_clean(refusal)

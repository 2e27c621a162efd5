"""The frozen schema and programs of tests/compat/api work with this release."""

import re
import shutil
import tomllib

import pytest

from gfgen.model.naming import snake_case
from harness import assert_compiles, build, check, generate
from schemas import API, API_SCHEMA, identifiers, schema_keys

PROGRAMS = sorted(API.glob("use_*.c"))


@pytest.fixture
def generated(tmp_path):
    shutil.copy(API / "engine.h", tmp_path)
    return generate(tmp_path, API_SCHEMA)


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.name)
def test_a_frozen_program_runs(tmp_path, generated, program):
    assert_compiles(generated, "arena")
    built = build(generated, program.read_text(encoding="utf-8"), "-pthread", "-lcurl")
    check([built], cwd=tmp_path, timeout=60)


def test_the_frozen_schema_has_every_key():
    document = tomllib.loads(API_SCHEMA)
    tables = {kind: list(entries.values()) for kind, entries in document.items()}
    tables["project"] = [document["project"]]
    fields = [field for each in tables["type"] for field in each.get("fields", {}).values()]
    tables["field"] = [field for field in fields if isinstance(field, dict)]
    used = {kind: {key for table in each for key in table} for kind, each in tables.items()}
    assert used == schema_keys()


def test_the_frozen_programs_use_each_kind_of_public_name(generated):
    """A new public name needs a use in the newest release's program."""
    entries = set(re.findall(r"^\[\w+\.(\w+)", API_SCHEMA, re.MULTILINE))
    stems = sorted({case for name in entries for case in (name, snake_case(name))}, key=len)
    any_stem = re.compile(f"^ar_?(?:{'|'.join(reversed(stems))})", re.IGNORECASE)

    def kinds(paths):
        names = (name for name in identifiers(paths) if re.match(r"ar_|Ar[A-Z]|AR_", name))
        return {any_stem.sub("*", name) for name in names if not name.endswith(("_", "_H"))}

    assert kinds(generated.glob("arena*.h")) == kinds(PROGRAMS)

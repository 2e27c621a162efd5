"""`gfgen json-schema`."""

import json
import tomllib

import jsonschema
import pytest

from harness import ROOT, gfgen, schema_errors

SCHEMAS = [
    *ROOT.glob("examples/*/schema.toml"),
    *ROOT.glob("tests/c/*/*.toml"),
    ROOT / "templates/init/schema.toml",
]


@pytest.fixture(scope="module")
def schema():
    return json.loads(gfgen("json-schema").stdout)


def test_it_is_draft_7_with_no_null(schema):
    assert jsonschema.validators.validator_for(schema) is jsonschema.Draft7Validator
    jsonschema.Draft7Validator.check_schema(schema)
    text = json.dumps(schema)
    assert '"null"' not in text
    assert ": null" not in text


def test_every_table_and_key_has_help(schema):
    for table in [schema, *schema["definitions"].values()]:
        assert table["description"]
        for name, key in table["properties"].items():
            target = schema["definitions"].get(key.get("$ref", "").split("/")[-1], {})
            assert key.get("description") or target.get("description"), name
    assert {"class", "is"} < schema["definitions"]["ContentTable"]["properties"].keys()


def test_every_schema_in_the_repository_is_valid(schema):
    for path in SCHEMAS:
        jsonschema.validate(tomllib.loads(path.read_text(encoding="utf-8-sig")), schema)


def test_an_editor_takes_a_constant_for_a_count(schema):
    text = "const.N = 4\ntype.A.align = 'N'\npool.A.limit = 'N'\ntask.A.max_agents = 'N'"
    jsonschema.validate(tomllib.loads(text), schema)


@pytest.mark.parametrize(
    "text",
    [
        "[pools.A]",
        "[pool.A]\nlayout = 'dense'",
        "[pool.A]\ncapacity = 0",
        "[pool.A]\nhooks = ['create']",
        "[task.A]\nmax_agents = 'very many'",
        "[task.A]\nmax_agents = 0",
        "[type.B.fields]\nx = 1",
        "[type.B.fields]\nx = { default = 1 }",
        "[enum.E]",
    ],
)
def test_an_editor_refuses_what_gfgen_refuses(schema, tmp_path, text):
    text = f"[type.A]\n{text}"
    assert schema_errors(tmp_path, text)
    assert not jsonschema.Draft7Validator(schema).is_valid(tomllib.loads(text))

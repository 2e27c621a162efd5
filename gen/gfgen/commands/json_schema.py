"""`gfgen json-schema`: describes schema files to editors."""

import argparse
import json
from typing import Any

_EPILOG = """\
With Taplo, or an editor that uses it such as VS Code with Even Better TOML:

  gfgen json-schema > gfgen.schema.json

and make this the first line of the schema:

  #:schema ./gfgen.schema.json"""


def _json_schema() -> dict[str, Any]:
    # Imported late, so that --help answers at once.
    from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
    from pydantic_core import core_schema

    from gfgen.schema.tables import Document

    class ForToml(GenerateJsonSchema):
        """TOML has no null: an optional key is simply left out."""

        def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
            return self.generate_inner(schema["schema"])

        def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
            if schema.get("default") is None:
                return self.generate_inner(schema["schema"])
            return super().default_schema(schema)

        def field_title_should_be_set(self, schema: object) -> bool:
            return False

    schema = Document.model_json_schema(
        ref_template="#/definitions/{model}", schema_generator=ForToml
    )
    # Draft 7 is the latest that TOML editors agree on.
    schema["definitions"] = schema.pop("$defs")
    return {"$schema": "http://json-schema.org/draft-07/schema#", **schema, "title": "gfgen"}


def run(arguments: list[str]) -> int:
    argparse.ArgumentParser(
        prog="gfgen json-schema",
        description="Print a JSON Schema that gives editors completion and help for every key.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    ).parse_args(arguments)
    print(json.dumps(_json_schema(), indent=2))
    return 0

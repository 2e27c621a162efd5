"""What several tests need to know about schemas and the code that they give."""

import re

from gfgen.schema.tables import Table
from harness import ROOT

API = ROOT / "tests/compat/api"
API_SCHEMA = (API / "schema.toml").read_text(encoding="utf-8")


def schema_keys():
    """The keys of each kind of table: project, enum, field and so on."""
    return {
        table.__name__.removesuffix("Table").lower(): {
            field.alias or name for name, field in table.model_fields.items()
        }
        for table in Table.__subclasses__()
        if table.__name__.endswith("Table")
    }


def identifiers(paths):
    code = "".join(path.read_text(encoding="utf-8") for path in paths)
    code = re.sub(r'/\*.*?\*/|"(?:[^"\\\n]|\\.)*"', " ", code, flags=re.DOTALL)
    return sorted(set(re.findall(r"\b[A-Za-z_]\w*", code)))

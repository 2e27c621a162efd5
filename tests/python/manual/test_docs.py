"""The manual's snippets compile, its links resolve, and its reference is complete.

A page's ```toml blocks, joined, are one schema, and its ```c blocks, joined, are one C file that
compiles against that schema's output. After the language, a fence may have one word:

    ```toml data      TOML that is no schema; it is only parsed
    ```toml new       starts another schema and C file, for the rest of the page
    ```c listing      a fragment or a prototype, which is not compiled
    ```c header       a header of the game's, whose first line is a comment with its name
"""

import re
import tomllib
from typing import get_args

import pytest

from gfgen.emit.plan import plan_output
from gfgen.emit.write import apply_plan
from gfgen.model.build import load_model
from gfgen.model.builtins import ALIASES, BUILTINS, STOCK_ASSETS
from gfgen.model.scope import GENERIC_FORMS
from gfgen.schema.tables import Table
from harness import C_COMPILERS, ROOT, WARNINGS, check, write
from schemas import schema_keys

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^( *)```(\w*) ?(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def prose(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def programs(page):
    """Each schema of a page, with its C."""
    found = [{"toml": "", "c": ""}]
    text = page.read_text(encoding="utf-8")
    for fence in FENCE.finditer(text):
        _, language, marker, body = fence.groups()
        if (language, marker) == ("toml", "data"):
            tomllib.loads(body)
        elif language in ("toml", "c") and marker not in ("listing", "header"):
            assert marker in ("", "new")
            found += [{"toml": "", "c": ""}] if marker else []
            line = text.count("\n", 0, fence.start(4)) + 1
            found[-1][language] += (f'#line {line} "{page.name}"\n' * (language == "c")) + body
    return [(each["toml"], each["c"]) for each in found if any(each.values())]


@each_page
def test_snippets_compile(tmp_path, page):
    for number, (schema, source) in enumerate(programs(page)):
        folder = tmp_path / str(number)
        for _, _, marker, body in FENCE.findall(page.read_text(encoding="utf-8")):
            if marker == "header":
                write(folder / body.split()[1], body)
        model = load_model(write(folder / "game.toml", schema))
        apply_plan(plan_output(model, "needed" if schema else "all", folder))
        files = [write(folder / "page.c", f'#include "{model.project.name}.h"\n{source}')]
        files += folder.glob(f"{model.project.name}_*.c")
        for compiler in C_COMPILERS:
            flags = [*WARNINGS, "-Wno-unused-function", "-Wno-unused-parameter"]
            check([compiler, "-std=c11", *flags, "-fsyntax-only", *files])


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_resolve(page):
    broken = []
    for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []


def choices(annotation):
    if isinstance(annotation, str):
        return {annotation}
    return {choice for each in get_args(annotation) for choice in choices(each)}


def test_the_schema_reference_is_complete():
    text = prose(ROOT / "docs/schema.md")
    sections = dict(re.findall(r"^### (?:`\[|A )(\w+)(.*?)(?=^#)", text, re.MULTILINE | re.DOTALL))
    for kind, keys in schema_keys().items():
        first_cells = "".join(re.findall(r"^\|[^|]*", sections[kind], re.MULTILINE))
        assert set(re.findall(r"`(\w+)`", first_cells)) == keys

    fields = [field for table in Table.__subclasses__() for field in table.model_fields.values()]
    values = {f'"{choice}"' for field in fields for choice in choices(field.annotation)}
    aliases = {alias for alias, name in ALIASES.items() if name not in STOCK_ASSETS}
    spelt = set(re.findall(r"`([^`]+)`", text))
    assert {*values, *BUILTINS, *GENERIC_FORMS.values()} <= spelt
    assert aliases <= {each.partition("<")[0] for each in spelt}

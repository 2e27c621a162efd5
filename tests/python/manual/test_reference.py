"""The reference page's builder misses no public name, and every public call has a doc comment."""

import re

import pytest
from declarations import public_declarations
from reference import SWITCHES, generated_headers, page, runtime_headers

from schemas import identifiers


@pytest.fixture(scope="module")
def headers():
    return [*runtime_headers().values(), *generated_headers().values()]


def test_the_page_has_every_public_name(tmp_path, headers):
    """The names are found here by their spelling alone, and not by the page's parser."""
    everything = tmp_path / "headers.h"
    everything.write_text("".join(headers), encoding="utf-8")
    stems = "gf|team|bullet|particle|message|enemy|buff|stream|patch|score|level|script|world|game"
    public = {
        name
        for name in identifiers([everything])
        if re.fullmatch(rf"({stems}|{stems.upper()})_\w*[^_]|Gf[A-Z]\w*", name)
        and not name.endswith("_H")
    }
    assert len(public) > 400
    assert public - set(re.findall(r"\w+", page())) == set()


def test_every_public_call_has_a_doc_comment(headers):
    declarations = [each for header in headers for each in public_declarations(header)]
    bare = {each.name for each in declarations if each.is_call and not each.doc}
    assert bare <= set(re.findall(r"\w+", SWITCHES))


def test_every_member_of_a_config_has_a_doc_comment(headers):
    declarations = [each for header in headers for each in public_declarations(header)]
    configs = [each for each in declarations if each.name.endswith(("Config", "Desc"))]
    bare = [
        (each.name, member.name) for each in configs for member in each.members if not member.doc
    ]
    assert len(configs) >= 5
    assert bare == []

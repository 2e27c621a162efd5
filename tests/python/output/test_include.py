"""`include`: a schema in several files."""

import pytest

from gfgen.errors import InputError
from gfgen.model.build import load_model
from harness import build, check, generate, gfgen, write
from projects import MAIN, SCHEMA, contents, replace

TEAM = '[enum.Team]\nvalues = ["Red", "Blue"]\n'
BULLET = '[type.Bullet.fields]\ndamage = { type = "i32", default = 10 }\nteam = "Team"\n'


def including(*names):
    return f"[project]\ninclude = {list(names)}\n"


def errors(folder, schema, **files):
    for name, text in files.items():
        write(folder / f"{name}.toml", text)
    with pytest.raises(InputError) as refusal:
        load_model(write(folder / "game.toml", schema))
    return [line.replace(f"{folder}/", "") for line in refusal.value.args]


def test_files_use_each_others_names_and_give_the_code_of_one_schema(tmp_path):
    write(tmp_path / "split/parts/my bullets.toml", BULLET)
    (tmp_path / "teams.toml").write_text(TEAM, encoding="utf-8-sig", newline="\r\n")
    schema = including("parts/my bullets.toml", "../teams.toml") + "[pool.Bullet]"
    output = generate(tmp_path / "split", schema)
    whole = contents(generate(tmp_path / "whole", BULLET + TEAM + "[pool.Bullet]"))
    assert {name for name, data in contents(output).items() if data != whole[name]} == {"game.h"}
    assert check([build(output, MAIN)]) == "10"


def test_a_path_starts_at_the_schema_wherever_gfgen_runs(tmp_path):
    write(tmp_path / "data/bullets.toml", SCHEMA)
    write(tmp_path / "data/game.toml", including("bullets.toml"))
    done = gfgen("data/game.toml", "--list-inputs", cwd=tmp_path)
    assert done.stdout == "data/game.toml\ndata/bullets.toml\n"
    assert not (tmp_path / "data/generated").exists()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('\n[type.A.fields]\nx = "i33"', "b.toml:2:1: error: unknown type 'i33'"),
        ("[type.A]\n\nfeilds = {}", "b.toml:3:1: error: unknown key"),
        ("[type.A]\nalign = ", "b.toml:2:9: error: not valid TOML"),
        ("[type.A]\n[pool.B]", "b.toml:2:1: error: "),
        ("[type.A]\n[poll.A]", "b.toml:2:1: error: "),
        ("type = 3", "b.toml:1:1: error: "),
        ('[project]\nname = "b"', "b.toml:1:1: error: an included file has no [project]"),
    ],
)
def test_an_error_names_the_included_file_and_line(tmp_path, text, expected):
    (error,) = errors(tmp_path, including("a.toml", "b.toml") + SCHEMA, a=TEAM, b=text)
    assert error.startswith(expected)


def test_errors_come_file_by_file(tmp_path):
    wrong = '[type.{}.fields]\nx = "what"\n'
    found = errors(tmp_path, including("a.toml") + wrong.format("G"), a=wrong.format("A"))
    assert [error.split(": ")[0] for error in found] == ["game.toml:4:1", "a.toml:2:1"]


@pytest.mark.parametrize(
    ("names", "problem"),
    [
        (["gone.toml"], "there is no file"),
        (["."], "there is no file"),
        ([""], "there is no file"),
        (["x" * 5000], "there is no file"),
        (["game.toml"], "it is this schema, so that is a cycle"),
        (["a.toml", "./a.toml"], "it is included already"),
    ],
    ids=["missing", "folder", "empty", "long", "itself", "twice"],
)
def test_a_file_that_cannot_be_included(tmp_path, names, problem):
    (error,) = errors(tmp_path, including(*names) + BULLET, a=TEAM)
    assert error.startswith("game.toml:2:")
    assert problem in error


@pytest.mark.parametrize("back", ["game.toml", "a.toml"])
def test_a_cycle_through_an_included_file(tmp_path, back):
    (error,) = errors(tmp_path, including("a.toml"), a=including(back))
    assert error.startswith(f"a.toml:2:12: error: including '{back}' is a cycle")


@pytest.mark.parametrize(
    ("schema", "a", "b", "expected"),
    [
        (TEAM, "", TEAM, "b.toml:1:1: error: enum.Team is already given at game.toml:3:1"),
        ("", TEAM, TEAM, "b.toml:1:1: error: enum.Team is already given at a.toml:1:1"),
        ("", "[type.A]", "[type.A.fields]", "b.toml:1:1: error: type.A is already given at a.toml"),
        ("", "[const]\nN = 1", "[const]\nN = 1", "b.toml:2:1: error: const.N is already given at"),
        ("", TEAM, "[type.Team]", "a.toml:1:1"),
    ],
    ids=["in-the-schema", "in-another", "split-table", "constant", "as-another-kind"],
)
def test_a_name_that_is_defined_twice_cites_both_places(tmp_path, schema, a, b, expected):
    (error,) = errors(tmp_path, including("a.toml", "b.toml") + schema, a=a, b=b)
    assert expected in error
    assert "b.toml:" in error


def test_check_notices_an_edit_to_an_included_file_but_not_a_comment(tmp_path):
    included = write(tmp_path / "bullets.toml", SCHEMA)
    generate(tmp_path, including("bullets.toml"))
    write(included, f"# A remark.\n{SCHEMA}")
    assert gfgen(tmp_path / "game.toml", "--check").returncode == 0
    replace(included, "10", "25")
    assert gfgen(tmp_path / "game.toml", "--check").returncode == 1

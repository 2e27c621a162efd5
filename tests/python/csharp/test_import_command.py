"""`gfgen import` as a command: its files, its messages and its exit status."""

import os
import tomllib

import pytest

from harness import ROOT, assert_compiles, generate, gfgen, write
from importing import USINGS, import_files

LEVEL = f"""{USINGS}
namespace Game {{
    /// <summary>A café's floor.</summary>
    public class Level {{
#if PHONE
        public byte Width;
#else
        public int Width;
#endif
    }}
    class Play {{ Level Start(ContentManager content) => content.Load<Level>("first"); }}
}}
"""


def run_import(folder, *arguments):
    return gfgen("import", *arguments, cwd=folder)


@pytest.fixture
def game(tmp_path):
    write(tmp_path / "src/Level.cs", LEVEL)
    return tmp_path


def test_it_says_what_it_wrote_and_what_it_assumed(game):
    done = run_import(game, "src", "-o", "new/game.toml")
    assert (done.returncode, done.stderr) == (0, "")
    summary, symbols = done.stdout.splitlines()
    assert summary.endswith("written; 1 type, 0 enums, 0 stock assets, 0 custom readers")
    assert symbols.endswith("(-D defines one): PHONE")
    done = run_import(game, "src", "-o", "phone.toml", "-D", "TRACE;PHONE", "-q")
    assert (done.returncode, done.stdout) == (0, "")
    schema = tomllib.loads((game / "phone.toml").read_text(encoding="utf-8"))
    assert schema["type"]["Level"]["fields"] == {"width": "u8"}


def test_an_edited_schema_is_replaced_only_by_force(game):
    command, schema = ("src", "-o", "game.toml"), game / "game.toml"
    run_import(game, *command)
    first = schema.read_bytes()
    assert "unchanged" in run_import(game, *command).stdout
    schema.write_bytes(first + b"# Mine.\n")
    done = run_import(game, *command)
    assert (done.returncode, "--force" in done.stderr) == (2, True)
    assert schema.read_bytes().endswith(b"# Mine.\n")
    assert run_import(game, *command, "--force").returncode == 0
    assert schema.read_bytes() == first


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing -o game.toml", "missing: error: there is no such file or folder"),
        ("Game.csproj -o game.toml", "not a .cs file; give the folder of the source"),
        ("empty -o game.toml", "empty: error: there is no .cs file in this folder"),
        ("Plain.cs -o game.toml", "name the game's types with --type"),
        ("src -o game.toml --type Levl", "no type 'Levl'; did you mean 'Level'?"),
        ("Deep.cs -o game.toml --type Deep", "nests hundreds of levels deep"),
        ("src -o game.toml -D A=1", "in C# they have no value"),
        ("src -o src/Level.cs --force", "-o takes the schema's file"),
        ("src -o empty", "-o takes the schema's file"),
    ],
)
def test_after_an_error_nothing_is_written(game, arguments, message):
    write(game / "Game.csproj", "<Project/>")
    write(game / "Plain.cs", "class Plain { }")
    write(game / "Deep.cs", f"class Deep {{ public {'List<' * 2000}int{'>' * 2000} A; }}")
    (game / "empty").mkdir()
    before = {path: path.read_bytes() for path in game.rglob("*") if path.is_file()}
    done = run_import(game, *arguments.split())
    assert done.returncode == 2 and message in done.stderr, done.stderr
    assert {path: path.read_bytes() for path in game.rglob("*") if path.is_file()} == before


def test_without_the_extra_it_says_what_to_install(game):
    write(game / "sitecustomize.py", "import sys; sys.modules['tree_sitter'] = None")
    paths = os.pathsep.join((str(game), str(ROOT / "gen")))
    done = gfgen("import", "src", "-o", "game.toml", cwd=game, env={"PYTHONPATH": paths})
    assert done.returncode == 2 and "pip install 'gfgen[import]'" in done.stderr


def test_the_schema_depends_on_the_source_alone(game):
    write(game / "more/Item.cs", "enum Size { Big } class Item { public Size Size; }")
    write(game / "src/obj/Level.cs", LEVEL.replace("Width", "Stale"))
    schemas = set()
    for seed, sources in enumerate(
        (["src", "more"], [game / "more", "src/Level.cs", "src"], ["."])
    ):
        arguments = [*sources, "--type", "Item", "-o", f"{seed}/game.toml"]
        done = gfgen("import", *arguments, cwd=game, env={"PYTHONHASHSEED": str(seed)})
        assert (done.returncode, done.stderr) == (0, "")
        schemas.add((game / f"{seed}/game.toml").read_bytes())
    assert len(schemas) == 1


def test_files_as_editors_save_them(tmp_path):
    clean = import_files(tmp_path, {"Level.cs": LEVEL})
    (tmp_path / "Level.cs").write_bytes(LEVEL.replace("\n", "\r\n").encode("utf-8-sig"))
    assert import_files(tmp_path, {}) == clean

    (tmp_path / "Level.cs").write_bytes(LEVEL.encode("cp1252"))
    (tmp_path / "Wide.cs").write_bytes("class Wide { }".encode("utf-16"))
    found = import_files(tmp_path, {"Cut.cs": "class Cut {\nint a = ;\n}"})
    assert found.fields("Level") == clean.fields("Level")
    assert found.warnings == [
        "Cut.cs:2: warning: this file does not parse, so the types in it are not trusted",
        "Level.cs:1: warning: some letters of its comments are lost, since this file is not UTF-8",
        "Wide.cs:1: warning: this file is not UTF-8, so it is left out; save it as UTF-8",
    ]


def test_a_type_whose_reader_is_left_out_gets_no_guessed_layout(tmp_path):
    reader = "class TileReader : ContentTypeReader<Tile> { }"
    (tmp_path / "Reader.cs").write_bytes(reader.encode("utf-16"))
    types = "class Tile { public int X; } class Til { public int X; }"
    found = import_files(tmp_path, {"Tile.cs": types}, "Tile", "Til")
    assert (found.is_custom("Tile"), found.is_custom("Til")) == (True, False)
    assert "a file that may have a reader of Tile does not parse" in found.warnings[0]


def test_names_that_c_refuses_are_changed(tmp_path):
    code = """
        enum Seek { Set, Cur, NULL } enum Int { Max, Min }
        class FILE { public int errno, stdin, @class, linux; } class GfPool { public int A; }
        class @string { public int A; } class Item { public int A; } class ItemLoad { }
        class Root { /** <summary>Ends */ /// <summary>with */ and \\</summary>
            public Seek Seek; public Int Int; public FILE File; public GfPool Pool;
            public @string Text; public Item Item; public ItemLoad Load; }"""
    found = import_files(tmp_path / "src", {"Names.cs": code}, "Root")
    assert found.warnings == []
    classes = {each["class"] for each in found.schema["content"].values()}
    assert classes == {"FILE", "GfPool", "string", "Item", "ItemLoad", "Root"}
    assert_compiles(generate(tmp_path, found.text))


@pytest.mark.parametrize(
    "body",
    [
        "(" * 3000 + "r.ReadInt32()" + ")" * 3000,
        " + ".join(["r.ReadInt32()"] * 3000),
    ],
    ids=["parentheses", "sum"],
)
def test_code_that_nests_too_deeply_becomes_custom(tmp_path, body):
    code = f"""{USINGS} class Deep {{ public const int Big = {"(" * 3000}1{")" * 3000}; }}
        enum Size {{ Big = Deep.Big, Small = 2 }} class Thing {{ public int A; }}
        class ThingReader : ContentTypeReader<Thing> {{
            protected override Thing Read(ContentReader r, Thing t) => new() {{ A = {body} }}; }}"""
    found = import_files(tmp_path, {"Deep.cs": code}, "Size")
    assert found.is_custom("Thing")
    assert "Size.Big is left out" in found.warnings[0] and "nests too deeply" in found.warnings[1]

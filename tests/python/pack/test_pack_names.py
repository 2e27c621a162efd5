"""Asset names in any case or Unicode form, and the names that .NET needs."""

import shutil

import pytest

from packing import dot, pack, refusal, split, write_files

ITEMS = """
[type.Item.fields]
next = "asset<Item>"
[content.Item]
reader = "Game.ItemReader"
"""
ALIKE = [("Axe", "axe"), ("épée", "e\u0301pe\u0301e"), ("Șarpe", "șarpe"), ("ΟΔΟΣ", "οδος")]
READER = "Microsoft.Xna.Framework.Content."


def text(value):
    return bytes([len(value.encode())]) + value.encode()


@pytest.mark.parametrize(("one", "other"), ALIKE)
def test_two_spellings_are_one_name(tmp_path, one, other):
    message = refusal(tmp_path, {f"{one}.json": {}, f"{other}.toml": "#"}, schema=ITEMS)
    assert "rename one, as names ignore case" in message


def test_one_letter_never_equals_two(tmp_path):
    assert len(pack(tmp_path, {"maße.json": {}, "masse.toml": "#"}, schema=ITEMS)) == 2


@pytest.mark.parametrize(("file", "written"), ALIKE)
def test_a_reference_is_stored_as_its_target_is_spelled(tmp_path, capsys, file, written):
    files = {f"{file}/{file}.json": {}, "x/a.json": {"next": f"../{written}/{written}"}}
    assert split(pack(tmp_path, files, schema=ITEMS)["x/a"])[2] == b"\1" + text(f"../{file}/{file}")
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(("old", "new"), ALIKE)
def test_a_respelled_source_leaves_no_stale_file(tmp_path, capsys, old, new):
    pack(tmp_path, {f"{old}/{old}.json": {}, f"{old}/kept.json": {}}, schema=ITEMS)
    shutil.rmtree(tmp_path / "src")
    assets = pack(tmp_path, {f"{new}/{new}.json": {"next": "kept"}}, schema=ITEMS)
    assert set(assets) == {f"{new}/{new}", f"{new}/kept"}
    assert assets[f"{new}/{new}"].endswith(b"kept")
    assert capsys.readouterr().err.count("so it takes that spelling") == 2


def test_a_second_spelling_in_the_output_is_removed(tmp_path, capsys):
    write_files(tmp_path / "out", {"Axe.xnb": "old", "axe.xnb": "new"})
    if len(list((tmp_path / "out").iterdir())) == 1:
        pytest.skip("the disk ignores case")
    assert set(pack(tmp_path, {"axe.json": {}}, schema=ITEMS)) == {"axe"}
    assert "Axe.xnb: warning: it is the same name as 'axe.xnb'" in capsys.readouterr().err


FOLDERS = """
[type.Hero.fields]
face = { type = "asset<GfTexture2D>", folder = "Art/Faces" }
badges = { type = "list<asset<GfTexture2D>>", folder = "" }
[content.Hero]
"""


@pytest.mark.parametrize(
    ("entry", "stored"),
    [
        ('reader = "Game.HeroReader"', b"\1\3Ann\2\1\0\0\0\3\4star"),
        ('class = "Game.Hero"', b"\1\2\3Ann\3\1\0\0\0\2\4star"),
    ],
    ids=["reader", "class"],
)
def test_a_name_under_a_folder_is_a_plain_string(tmp_path, capsys, entry, stored):
    files = {"Art/Faces/Ann.png": dot(0, 0, 0, 0), "star.png": dot(0, 0, 0, 0)}
    files["deep/hero.json"] = {"face": "ann", "badges": ["star"]}
    readers, _, body = split(pack(tmp_path, files, schema=FOLDERS + entry)["deep/hero"])
    assert body == stored
    assert f"{READER}StringReader" in readers
    assert any(reader.startswith(f"{READER}ListReader`1[[System.String,") for reader in readers)
    assert not any("External" in reader for reader in readers)
    assert capsys.readouterr().err == ""


def test_a_missing_name_under_a_folder_says_where_it_starts(tmp_path, capsys):
    files = {"Art/Faces/Ann.png": dot(0, 0, 0, 0), "hero.json": {"face": "Anne"}}
    pack(tmp_path, files, schema=FOLDERS + 'class = "Game.Hero"')
    warning = capsys.readouterr().err
    assert "no asset 'Art/Faces/Anne'; did you mean 'Art/Faces/Ann'?" in warning
    assert "a name starts from the folder 'Art/Faces'" in warning


def test_an_included_schema_is_an_input_and_no_source(tmp_path):
    schema = '[project]\nname = "game"\ninclude = ["src/items.toml"]'
    files = {"items.toml": ITEMS, "a.json": {}}
    assert set(pack(tmp_path, files, "--inputs", str(tmp_path / "read"), schema=schema)) == {"a"}
    assert "src/items.toml\n" in (tmp_path / "read").read_text(encoding="utf-8")


def test_the_readers_that_dotnet_looks_up_are_listed(tmp_path, capsys):
    schema = """
    [type]
    Thing.fields = { id = "i32" }
    Gear = { base = "Thing", fields = { area = "rect" } }
    Stats.fields = { power = "i32" }
    Armor = { base = "Gear", fields = { stats = "Stats" } }
    [content]
    Thing = { reader = "Game.ThingReader", class = "Game.Thing" }
    Gear = { reader = "Game.GearReader", class = "Game.Gear" }
    Stats = { reader = "Game.StatsReader", struct = "Game.Stats" }
    Armor = { reader = "Game.ArmorReader", class = "Game.Armor" }
    """
    readers, _, _ = split(pack(tmp_path, {"a.json": {"$type": "Armor"}}, schema=schema)["a"])
    own = {f"Game.{name}Reader" for name in ("Thing", "Gear", "Stats", "Armor")}
    assert {reader.split(",")[0] for reader in readers} == {*own, f"{READER}RectangleReader"}
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("field", "warning"),
    [
        ("list<Drop>", "Drop has no .NET name; give [content.Drop] 'class'"),
        ("map<string, array<Drop>>", "Drop has no .NET name"),
        ("Team", "Team has no .NET name; give [enum.Team] 'dotnet'"),
        ("Spot", "Spot has no .NET name; give [content.Spot] 'struct'"),
        ("Bare", "Bare has no namespace to tell its assembly by"),
        ("list<shared<Chest>>", "no reader of theirs lays items out as list<shared<Chest>> does"),
        ("raw<string>", "ReflectiveReader does not lay a field out as Chest.held is"),
    ],
)
def test_what_dotnet_cannot_read_is_a_warning_once(tmp_path, capsys, field, warning):
    schema = f"""
    [enum.Team]
    values = ["Red"]
    [type]
    Drop.fields = {{ n = "i32" }}
    Spot.fields = {{ n = "i32" }}
    Bare.fields = {{ n = "i32" }}
    Chest.fields = {{ held = "{field}" }}
    [content]
    Drop.reader = "Game.DropReader"
    Bare.class = "Bare"
    Chest.class = "Game.Chest"
    """
    files = {"a.json": {}, "b.json": {}}
    assets = pack(tmp_path, files, "--type", "Chest", schema=schema)
    assert capsys.readouterr().err.count(f"MonoGame and FNA cannot read this: {warning}") == 1
    assert pack(tmp_path, files, "--type", "Chest", "--no-dotnet-warnings", schema=schema) == assets
    assert capsys.readouterr().err == ""

"""Folders, the output, and how a run ends."""

import os
import sys

import lz4.block
import pytest

from gfgen.errors import InputError
from harness import gfgen
from packing import chunk, dot, fmt, pack, refusal, wav, write_files

SCHEMA = """
[type.Item.fields]
id = "u8"
name = "string"
icon = "asset<GfTexture2D>"
[content.Item]
class = "Game.Item"
"""
RED = dot(255, 0, 0, 255)


def test_a_folder_keeps_its_tree(tmp_path, capsys):
    files = {
        "items/sword.en-US.json": {},
        "art/船 one.PNG": RED,
        "hit.wav": wav(fmt(), chunk(b"data", bytes(2))),
        "notes.txt": "",
        "art/._船 one.PNG": b"",
        ".git/a.json": b"",
    }
    assert set(pack(tmp_path, files, schema=SCHEMA)) == {"items/sword.en-US", "art/船 one", "hit"}
    lines = capsys.readouterr().out.splitlines()
    assert "notes.txt: not a kind of file" in lines[0]
    assert [line[:5] for line in lines[1:4]] == ["[1/3]", "[2/3]", "[3/3]"]
    assert lines[4].endswith("3 written, 0 unchanged")


def test_only_what_changes_is_written(tmp_path):
    pack(tmp_path, {"a.json": {"id": 1}, "b.json": {"id": 1}}, schema=SCHEMA)
    write_files(tmp_path / "out", {"other.xnb": b"kept"})
    for path in (tmp_path / "out").iterdir():
        os.utime(path, (1, 1))
    pack(tmp_path, {"b.json": {"id": 2}}, schema=SCHEMA)
    touched = {path.name: path.stat().st_mtime != 1 for path in (tmp_path / "out").iterdir()}
    assert touched == {"a.xnb": False, "b.xnb": True, "other.xnb": False}


def test_a_failed_run_lists_every_error_and_keeps_the_old_output(tmp_path):
    before = pack(tmp_path, {"a.json": {"id": 1}}, schema=SCHEMA)
    files = {"a.json": {"id": 2}, "b.json": {"id": -1, "name": 3}, "c.png": b"", "d.json": {}}
    write_files(tmp_path / "src", files)
    done = gfgen("pack", "schema.toml", "src", "gone.png", "-o", "out", "-q", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.replace("\\", "/").splitlines() == [
        "src/b.json: error: id: expected a number from 0 to 255 (u8), not -1",
        "src/b.json: error: name: expected text in quotes, not 3",
        "src/c.png: error: not a PNG or JPEG image",
        "gone.png: error: cannot read the file: No such file or directory",
    ]
    assert {path.stem: path.read_bytes() for path in (tmp_path / "out").iterdir()} == before


def test_two_sources_cannot_be_one_asset(tmp_path):
    message = refusal(tmp_path, {"Ship.png": RED, "ship.json": {}}, schema=SCHEMA)
    assert message.startswith(
        "ship.json: error: it would be the asset 'ship', and so would Ship.png"
    )


def test_two_folders_cannot_differ_only_in_case(tmp_path):
    write_files(tmp_path, {"one/Art/x/a.png": RED, "two/art/x/b.png": RED, "two/art/c.png": RED})
    with pytest.raises(InputError, match="folders 'Art' and 'art' would be one") as raised:
        pack(tmp_path, {"d.png": RED}, str(tmp_path / "one"), str(tmp_path / "two"))
    assert len(raised.value.args) == 1


def test_the_schema_and_the_output_are_not_sources(tmp_path):
    write_files(tmp_path, {"schema.toml": SCHEMA, "a.json": {}, "out/stray.json": "{"})
    done = gfgen("pack", "schema.toml", ".", "-o", "out", "a.json", cwd=tmp_path)
    assert done.stdout == "[1/1] a.json\nout: 1 written, 0 unchanged\n"


def test_an_underscore_keeps_a_file_or_folder_from_being_packed_alone(tmp_path):
    glyphs = [{"character": "a", "bounds": [0, 0, 1, 1]}]
    font = {"$type": "GfSpriteFont", "texture": "_glyphs.png", "glyphs": glyphs}
    files = {"font.json": font, "_glyphs.png": RED, "_drafts/a.json": "{", "a_b.png": RED}
    assert set(pack(tmp_path, files)) == {"font", "a_b"}
    assert "_glyphs" in pack(tmp_path, {}, str(tmp_path / "src/_glyphs.png"))


def test_another_schema_in_a_folder_is_left_out_with_a_warning(tmp_path, capsys):
    assert set(pack(tmp_path, {"schema.toml": SCHEMA, "a.json": {}}, "-q", schema=SCHEMA)) == {"a"}
    assert "schema.toml: warning: left out, as it looks like another" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")
def test_a_link_back_up_the_tree_is_not_followed(tmp_path):
    write_files(tmp_path / "src", {"deep/a.png": RED})
    (tmp_path / "src/deep/up").symlink_to(tmp_path / "src")
    assert set(pack(tmp_path, {})) == {"deep/a"}


@pytest.mark.parametrize("obstacle", ["out/b", "out/b/c.xnb/inside"])
def test_an_obstacle_in_the_output_stops_the_run_before_any_write(tmp_path, obstacle):
    write_files(tmp_path, {obstacle: ""})
    with pytest.raises(InputError, match="cannot write the output"):
        pack(tmp_path, {"a.png": RED, "b/c.png": RED})
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["b"]


def test_a_reference_to_no_asset_is_a_warning(tmp_path, capsys):
    files = {"art/a.png": RED, "x/b.json": {"icon": "..\\Art\\A"}, "c.json": {"icon": "art/a.png"}}
    pack(tmp_path, files, schema=SCHEMA)
    [warning] = capsys.readouterr().err.splitlines()
    assert "c.json: warning: icon: " in warning
    assert "no asset 'art/a.png'; did you mean 'art/a'?" in warning


def test_lz4_is_used_where_it_helps(tmp_path):
    files = {"a.json": {"name": "a" * 999}, "b.json": "null"}
    plain, small = (pack(tmp_path, files, *flags, schema=SCHEMA) for flags in ((), ("--lz4",)))
    assert small["a"][5:10] == b"\x40" + len(small["a"]).to_bytes(4, "little")
    assert lz4.block.decompress(small["a"][10:]) == plain["a"][10:]
    assert small["b"] == plain["b"]


@pytest.mark.parametrize(("module", "package"), [("PIL.Image", "Pillow"), ("lz4.block", "lz4")])
def test_a_missing_package_says_how_to_install_it(tmp_path, monkeypatch, module, package):
    monkeypatch.setitem(sys.modules, module, None)
    message = refusal(tmp_path, {"a.png": RED, "b.png": RED}, "--lz4")
    assert message.endswith(f"needs {package}; install it with: pip install {package}")
    assert pack(tmp_path / "data", {"a.json": {}}, schema=SCHEMA)


def test_nothing_to_pack_is_an_error(tmp_path):
    assert "found nothing to pack" in refusal(tmp_path, {"notes.txt": ""})

"""examples/xnbdump, on files built here."""

import json
import struct

import pytest

from harness import CC, ROOT, SANITIZERS, WARNINGS, check, generate, run

XNA = "Microsoft.Xna.Framework.Content."


@pytest.fixture(scope="module")
def xnbdump(tmp_path_factory):
    folder, example = tmp_path_factory.mktemp("xnbdump"), ROOT / "examples" / "xnbdump"
    generated = generate(folder, (example / "schema.toml").read_text(encoding="utf-8"))
    sources = [*example.glob("*.c"), *generated.glob("*.c")]
    program = folder / "xnbdump"
    check([CC, "-std=c11", *WARNINGS, *SANITIZERS, f"-I{generated}", *sources, "-o", program])
    return program


def save(path, reader, value):
    payload = bytes([1, len(reader)]) + reader.encode() + b"\0\0\0\0\0\1" + value
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(b"XNBd\5\0" + struct.pack("<I", 10 + len(payload)) + payload)
    return path


def test_a_reference_is_followed_however_the_path_is_typed(xnbdump, tmp_path):
    save(tmp_path / "t.xnb", XNA + "Texture2DReader", struct.pack("<5i", 0, 1, 1, 1, 4) + b"RGBA")
    values = b"\4../t" + struct.pack("<11f?", *range(10), 0.1, True)
    path = save(tmp_path / "a b" / "Skin.XNB", XNA + "BasicEffectReader", values)
    for typed in (path, "a b/Skin.XNB", "./a b/skin", f"../{tmp_path.name}/a b/Skin.XNB"):
        dumped = json.loads(check([xnbdump, "--bytes", typed], cwd=tmp_path))
        assert dumped["readers"] == [{"name": XNA + "BasicEffectReader", "version": 0}]
        assert dumped["value"]["alpha"] == 0.1
        assert dumped["value"]["texture"]["levels"] == [{"size": 4, "hex": b"RGBA".hex()}]


def test_text_and_numbers_stay_json(xnbdump, tmp_path):
    text = '"\\\n\0世'.encode() + b"\xff"
    path = save(tmp_path / "a.xnb", XNA + "StringReader", bytes([len(text)]) + text)
    assert json.loads(check([xnbdump, path]))["value"] == '"\\\n\0世\ufffd'
    save(path, XNA + "Vector2Reader", struct.pack("<2f", float("inf"), 1e30))
    assert json.loads(check([xnbdump, path]))["value"] == ["inf", 1e30]


def test_a_games_type_shows_the_entry_to_add(xnbdump, tmp_path):
    dumped = json.loads(check([xnbdump, save(tmp_path / "a.xnb", "My.MapReader, My", b"")]))
    assert dumped["root_reader"] == "My.MapReader"
    assert dumped["error"].endswith('[content.Map] reader = "My.MapReader"')


def test_failures_have_a_status_and_a_message(xnbdump, tmp_path):
    assert run([xnbdump]).returncode == 2
    broken = run([xnbdump, save(tmp_path / "a.xnb", XNA + "Int32Reader", b"\1")])
    assert (broken.returncode, "the file ends" in broken.stderr) == (1, True)
    missing = run([xnbdump, tmp_path / "b.xnb"])
    assert (missing.returncode, "there is no file" in missing.stderr) == (1, True)

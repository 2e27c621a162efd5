"""Whatever is wrong with a source, packing ends in an asset or a message."""

import json
import os
import random

import pytest
from PIL import Image

from gfgen.errors import InputError
from made_inputs import pack_project, spritefont, tone, truetype
from packing import chunk, fmt, pack, png, saved, wav
from random_content import RandomData, RandomSchema

KEYS = ["$type", "$value", "$id", "$ref", "$null", "$external", "$file", "$shared", "base", "keys"]
ATOMS = [
    None,
    True,
    -1,
    0,
    2**70,
    0.5,
    1e308,
    float("nan"),
    "",
    "T0",
    "any",
    "u8?",
    "a\0",
    "\udc80",
    ".",
]


def junk(chance, depth=2):
    kind = chance.randrange(3) if depth else 0
    if kind == 0:
        return chance.choice(ATOMS)
    items = [junk(chance, depth - 1) for _ in range(chance.randrange(3))]
    return items if kind == 1 else {chance.choice(KEYS): item for item in items}


def spoiled(value, chance):
    if chance.random() < 0.08:
        return junk(chance)
    if isinstance(value, dict):
        extra = {chance.choice(KEYS): junk(chance)} if chance.random() < 0.05 else {}
        return {key: spoiled(item, chance) for key, item in value.items()} | extra
    return [spoiled(item, chance) for item in value] if isinstance(value, list) else value


def assert_only_messages(folder, files, **options):
    with pytest.raises(InputError) as refusal:
        pack(folder, files, "-q", **options)
    assert all(line.startswith(str(folder / "src")) for line in refusal.value.args)
    assert not (folder / "out").exists()


@pytest.mark.parametrize("seed", range(4))
def test_spoiled_data(tmp_path, seed):
    schema = RandomSchema(random.Random(seed))
    data = RandomData(schema)
    for declared in schema.types.values():
        if declared.has_entry:
            data.file(declared.type, "root")
    clean = [value for name, value in data.files.items() if name.endswith(".json")]
    files = {
        f"{i}.json": json.dumps(spoiled(clean[i % len(clean)], schema.random)) for i in range(400)
    }
    assert_only_messages(tmp_path, files | {"dot.png": data.files["dot.png"]}, schema=schema.text())


def test_spoiled_fonts_songs_and_other_images(tmp_path, capsys):
    chance, files, project = random.Random(1), {}, ""
    image = Image.new("RGB", (4, 4), "red")
    clean = [
        (kind.lower(), saved(image, kind)) for kind in ("BMP", "TGA", "GIF", "TIFF", "WEBP", "DDS")
    ]
    clean += [(kind.lower(), tone(kind, rate=8000)) for kind in ("MP3", "OGG", "FLAC", "AIFF")]
    clean += [("ttf", truetype()), ("spritefont", spritefont("0").encode())]
    for i in range(int(os.environ.get("GFGEN_PACK_SEEDS", "6")) * 40):
        extension, data = clean[i % len(clean)]
        at = chance.randrange(min(len(data), 700))
        files[f"{i}.{extension}"] = data[:at] + chance.randbytes(1) + data[at + 1 :]
        if extension == "ttf":
            files[f"{i}.spritefont"], extension = spritefont(f"{i}.ttf"), "spritefont"
        project += f"/build:{i}.{extension}\n"
    result = pack_project(tmp_path, capsys, project, {**files, "0.ttf": truetype()})
    assert (result.status, result.files) == (2, {})
    assert all(line[0].isdigit() for line in result.messages.splitlines())


def test_spoiled_images_and_sounds(tmp_path):
    exif, chance, files = Image.Exif(), random.Random(1), {}
    exif[0x0112], exif[0x010F] = 6, "maker"
    clean = [
        ("png", png(2, 4, 3, b"\1", PLTE=bytes(6), tRNS=b"\x80")),
        ("png", saved(Image.new("RGB", (4, 4)), exif=exif)),
        ("jpg", saved(Image.new("L", (4, 4)), "JPEG", exif=exif, optimize=True)),
        ("wav", wav(fmt(), chunk(b"data", bytes(8)), chunk(b"smpl", bytes(60)))),
    ]
    for i in range(800):
        extension, data = clean[i % len(clean)]
        at = chance.randrange(len(data))
        files[f"{i}.{extension}"] = data[:at] + chance.randbytes(1) + data[at + 1 :]
    assert_only_messages(tmp_path, files)

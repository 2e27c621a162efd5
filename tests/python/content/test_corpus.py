"""Loads every file under GFGEN_XNB_CORPUS, and compares every value with its expected.json."""

import hashlib
import json
import os
import struct
from array import array
from decimal import Decimal
from pathlib import Path

import pytest

from corpus_printer import printer_source
from gfgen.model.build import load_model
from gfgen.model.wire_names import from_schema
from harness import CC, ROOT, SANITIZERS, check, generate, write

CORPUS = os.environ.get("GFGEN_XNB_CORPUS")
pytestmark = pytest.mark.skipif(not CORPUS, reason="GFGEN_XNB_CORPUS is not set")

SCHEMA = Path(__file__).with_name("corpus.toml")
FORMATS = {"Color": 0, "Bgra4444": 3, "Dxt1": 4, "Dxt3": 5, "Dxt5": 6, "ColorBgraEXT": 1000}
OLD_USAGES = {0: 0, 3: 3, 5: 2, 6: 5, 7: 4}

# expected.json's key, and ours or how to work it out from our object.
VIEWS = {
    "mip_count": lambda it: len(it["levels"]) // (6 if it["$type"] == "GfTextureCube" else 1),
    "size": "width",
    "level0_sha256_after_byte_swap": lambda it: sha(
        array("I", bytes.fromhex(it["levels"][0]["hex"])[::-1])[::-1]
    ),
    "glyph_count": lambda it: len(it["glyphs"]),
    "default_char": lambda it: it["default_character"] if it["has_default_character"] else None,
    "characters_utf8_sha256": lambda it: sha(
        "".join(chr(glyph["character"]) for glyph in it["glyphs"]).encode()
    ),
    "glyphs_sha256": lambda it: packed_sha(it, "<4i", "bounds"),
    "cropping_sha256": lambda it: packed_sha(it, "<4i", "cropping"),
    "kerning_sha256": lambda it: packed_sha(it, "<3f", "kerning"),
    "char": "character",
    "glyph": "bounds",
    "avg_bytes_per_sec": "bytes_per_second",
    "data": "samples",
    "format_hex": lambda it: it["format"]["hex"],
    "code_first4": lambda it: it["code"]["hex"][:8],
    "fps": "frames_per_second",
    "bone_count": lambda it: len(it["bones"]),
    "mesh_names": lambda it: [mesh["name"] for mesh in it["meshes"]],
    "part_counts": lambda it: [len(mesh["parts"]) for mesh in it["meshes"]],
    "root_bone": "root",
    "MeshParts": "parts",
    "NumVertices": "vertex_count",
    "VertexStride": "stride",
    "VertexElementFormat": "format",
    "VertexElementUsage": "usage",
    "index_bits": lambda it: 8 * it["index_size"],
}


def sha(data):
    return hashlib.sha256(data).hexdigest()


def packed_sha(font, layout, key):
    return sha(b"".join(struct.pack(layout, *glyph[key]) for glyph in font["glyphs"]))


def corpus_files():
    for listing in sorted(Path(CORPUS).glob("*/expected.json")) if CORPUS else ():
        entries = json.loads(listing.read_text(encoding="utf-8"))
        values = {entry["path"].removesuffix(".xnb"): entry["value"] for entry in entries}
        for entry in entries:
            yield pytest.param(listing.parent, entry, values, id=entry["path"])


def objects_by_id(value, found):
    if isinstance(value, dict) and "$id" in value:
        found[value["$id"]] = value
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, dict | list):
            objects_by_id(inner, found)
    return found


def as_version_5(model):
    """expected.json has version 4 models as they are stored."""
    declarations, shared = model.pop("VertexDeclarations"), model.pop("shared")
    for mesh in model["Meshes"]:
        vertices, indices = mesh.pop("VertexBuffer"), mesh.pop("IndexBuffer")
        for part in mesh["MeshParts"]:
            elements = [dict(element) for element in declarations[part.pop("declaration")]]
            for element in elements:
                assert element.pop("stream") == element.pop("method") == 0
                element["usage"] = OLD_USAGES[element["usage"]]
            assert part.pop("StreamOffset") == 0
            part["VertexOffset"] = part.pop("BaseVertex")
            part["VertexBuffer"] = {"data": vertices, "declaration": {"elements": elements}}
            part["IndexBuffer"] = indices
            part["Effect"] = shared[part.pop("effect_shared_index") - 1]


class Comparison:
    def __init__(self, expected, loaded, entry, other_files, wire):
        self.expected_objects = objects_by_id([expected], {})
        self.loaded_objects = objects_by_id([loaded], {})
        self.entry, self.other_files, self.wire = entry, other_files, wire
        self.pairs = {}

    def compare(self, want, got, path):
        if isinstance(got, dict) and "$ref" in got:
            got = self.loaded_objects[got["$ref"]]
        if isinstance(got, dict) and "hex" in got:
            data = bytes.fromhex(got["hex"])
            seen = (
                list(data) if isinstance(want, list) else {"size": len(data), "sha256": sha(data)}
            )
            assert want == seen, path
        elif isinstance(want, dict):
            self.compare_objects(want, got, path)
        elif isinstance(want, list):
            assert len(want) == len(got), path
            for index, pair in enumerate(zip(want, got, strict=True)):
                self.compare(*pair, f"{path}[{index}]")
        elif isinstance(got, dict):
            digits = got["low"] | got["middle"] << 32 | got["high"] << 64
            assert Decimal(want) == Decimal(-digits if got["negative"] else digits).scaleb(
                -got["scale"]
            )
        elif isinstance(want, float) and want != got:
            assert want == struct.unpack("f", struct.pack("f", got))[0], path
        else:
            assert want == got, path

    def compare_objects(self, want, got, path):
        if "$external" in want:
            want = self.other_files[want["$external"]]
        elif want.get("$type") == "Nez.Textures.Subtexture":
            want = want["texture"]
        elif "$ref" in want:
            want = self.expected_objects[want["$ref"]]
        if "$id" in want and "$id" in got:
            if id(want) in self.pairs:
                assert self.pairs[id(want)] == got["$id"], f"{path} is not the same object"
                return
            assert got["$id"] not in self.pairs.values(), f"{path} is not a new object"
            self.pairs[id(want)] = got["$id"]
        if "xbox" in got:
            assert got["xbox"] == (self.entry["platform"] == "x"), path
        ours = {key.replace("_", "").lower(): value for key, value in got.items()}
        for key, value in want.items():
            if key == "$type":
                self.compare_types(value, got.get("$type"), path)
            elif key == "format" and isinstance(value, str):
                assert got["format"] == FORMATS[value], path
            elif key == "format_code":
                assert self.entry["version"] == 4 or got["format"] == value, path
            elif key == "samples":
                for sample in map(dict, value):
                    self.compare(sample, got["glyphs"][sample.pop("index")], f"{path}.glyphs")
            elif key != "$id":
                view = VIEWS.get(key)
                plain = key.replace("_", "").lower()
                found = ours[plain] if plain in ours else view(got) if callable(view) else got[view]
                self.compare(value, found, f"{path}.{key}")

    def compare_types(self, want, got, path):
        if got in self.wire.layouts:
            shape = self.wire.layouts[got].shape
            assert want in map(str, shape.names) or want + "Reader" in map(str, shape.readers), path
        else:
            assert got == f"Gf{want}" or (got is None and want.startswith("Model")), path


@pytest.fixture(scope="module")
def dumper(tmp_path_factory):
    folder, example = tmp_path_factory.mktemp("corpus"), ROOT / "examples" / "xnbdump"
    generated = generate(folder, SCHEMA.read_text(encoding="utf-8"))
    wire = load_model(SCHEMA).content.wire
    flags = [CC, "-std=c11", *SANITIZERS, "-DGF_WITH_LZ4", f"-I{generated}", f"-I{example}"]
    check([*flags, "-Ddump_asset=dump_stock", "-c", example / "assets.c"], cwd=folder)
    sources = [example / name for name in ("main.c", "json.c", "values.c")]
    sources += [*generated.glob("*.c"), write(folder / "printer.c", printer_source(wire))]
    check([*flags, *sources, "assets.o", "-llz4", "-o", "dumper"], cwd=folder)
    return folder / "dumper", wire


@pytest.mark.parametrize(("folder", "entry", "values"), list(corpus_files()))
def test_file_has_its_expected_values(dumper, folder, entry, values):
    program, wire = dumper
    dumped = json.loads(check([program, "--bytes", entry["path"]], cwd=folder))
    assert "error" not in dumped, dumped["error"]
    keys = "platform version hidef compression file_size payload_size shared_resource_count"
    assert {key: dumped[key] for key in keys.split()} == {key: entry[key] for key in keys.split()}
    assert [reader["name"] for reader in dumped["readers"]] == entry["readers"]
    assert [reader["version"] for reader in dumped["readers"]] == entry["reader_versions"]
    root_reader = entry["root_reader"] and from_schema(entry["root_reader"]).name
    assert dumped["root_reader"] == root_reader
    expected = entry["value"]
    if isinstance(expected, dict) and "VertexDeclarations" in expected:
        as_version_5(expected)
    comparison = Comparison(expected, dumped["value"], entry, values, wire)
    comparison.compare(expected, dumped["value"], "value")

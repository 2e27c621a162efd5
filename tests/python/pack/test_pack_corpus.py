"""Rebuilds, byte for byte, files that MonoGame's writer made. Needs GFGEN_XNB_CORPUS."""

import json
import os
import posixpath
import re
from pathlib import Path

import lz4.block
import pytest

from packing import pack

SCHEMA = """
[enum]
Kind = { values = [], dotnet = "Sample.Kind" }
Small = { values = [], type = "u8", dotnet = "Sample.Small" }
Wide = { values = [], type = "i64", dotnet = "Sample.Wide" }

[type]
Stat.fields = { name = "string", value = "i16" }
Item.fields = { name = "string", id = "i32" }
Weapon = { base = "Item", fields = { element = "Kind", damage = "f32" } }
Node.fields = { name = "string", next = "shared<Node>", loot = "shared<Item>" }
"""
FIELDS = {
    "Scalars": """flag:bool u8:u8 i8:i8 i16:i16 u16:u16 i32:i32 u32:u32 i64:i64 u64:u64 f32:f32
        f64:f64 char1:char char2:char char3:char text:string empty:string null:string
        lengthy:string money:decimal span:timespan when:datetime kind:Kind small:Small wide:Wide
        some:int? none:int? maybe_vec:vec2?""",
    "Maths": """v2:vec2 v3:vec3 v4:vec4 q:quat m:mat4 c:color p:point r:rect plane:plane ray:ray
        box:box sphere:sphere frustum:frustum curve:curve""",
    "Bag": """items:list<Item> stats:Stat[] jagged:int[][] by_name:map<string,Item>
        tags:map<Kind,list<string>> holes:list<int?> boxed:any bytes:bytes empty:list<vec3>""",
}
for name, fields in FIELDS.items():
    lines = ('{} = "{}"\n'.format(*field.split(":")) for field in fields.split())
    SCHEMA += f"[type.{name}.fields]\n{''.join(lines)}"
SCHEMA += '[content]\nStat.struct = "Sample.Stat"\n'
SCHEMA += "".join(
    f'{name}.class = "Sample.{name}"\n' for name in ("Item", "Weapon", "Node", *FIELDS)
)

RENAMED = {"Bool": "flag", "Long": "lengthy", "fps": "frames_per_second"}


def boxed(type_name, value):
    return {"$type": type_name, "$value": value}


def as_source(value, folder):
    """expected.json has C#'s names for members, and names assets from the corpus's root."""
    if isinstance(value, list):
        return [as_source(each, folder) for each in value]
    if not isinstance(value, dict):
        return value
    if "$external" in value:
        return {"$external": posixpath.relpath(value["$external"], folder)}
    if list(value) == ["Matrix"]:
        return value["Matrix"]
    return {
        RENAMED.get(key) or re.sub("(?<=[a-z])(?=[A-Z])", "_", key).lower(): as_source(each, folder)
        for key, each in value.items()
    }


def load(name):
    """Returns the file, and its value with the types that expected.json leaves out."""
    if "GFGEN_XNB_CORPUS" not in os.environ:
        pytest.skip("GFGEN_XNB_CORPUS is not set")
    corpus, path = Path(os.environ["GFGEN_XNB_CORPUS"]) / "written", f"monogame-writer/{name}.xnb"
    [entry] = [e for e in json.loads((corpus / "expected.json").read_bytes()) if e["path"] == path]
    value = as_source(entry.get("value"), posixpath.dirname(path))
    if name.startswith("bag"):
        value["boxed"] = boxed("vec2", value["boxed"])
    elif name.endswith("effectmaterial"):
        for pair, type_name in zip(value["parameters"][2:], ("vec3", "f32[]"), strict=True):
            pair[1] = boxed(type_name, pair[1])
    elif name in ("root_int", "root_dictionary"):
        value = boxed("i32" if name == "root_int" else "map<string, string>", value)
    return (corpus / path).read_bytes(), value


MATERIALS = ("alphatest", "dualtexture", "effectmaterial", "envmap", "skinned")
DATA = ("scalars", "maths", "bag", "shared_cycle", "root_dictionary", "root_int", "root_null")


@pytest.mark.parametrize("name", [*DATA, "video", *(f"materials/{each}" for each in MATERIALS)])
def test_the_bytes_are_monogames(tmp_path, name):
    original, value = load(name)
    assert pack(tmp_path, {f"{name}.json": value}, schema=SCHEMA)[name] == original


def test_lz4_holds_the_same_payload(tmp_path):
    original, value = load("bag_lz4")
    ours = pack(tmp_path, {"bag.json": value}, "--lz4", schema=SCHEMA)["bag"]
    assert ours[:6] == original[:6]
    assert lz4.block.decompress(ours[10:]) == lz4.block.decompress(original[10:])

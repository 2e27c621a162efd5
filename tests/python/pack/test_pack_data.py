"""What data files may say, the bytes that come of it, and the errors."""

import json
import struct

import pytest

from packing import dot, pack, refusal, split

READER = "Microsoft.Xna.Framework.Content."
TYPES = """
[enum]
Team = { values = { Red = 1, Blue = 4 }, type = "u8", dotnet = "Game.Team" }
[type]
Stat.fields = { low = { type = "u8", default = 1 }, high = { type = "u8", default = 2 } }
Item.fields = { id = { type = "u8", default = 9 }, cached = { type = "u8", stored = false } }
Sword = { base = "Item", fields = { edge = "u8" } }
Link.fields = { next = "shared<Link>" }
Tree.fields = { child = "Tree" }
Blob.fields = {}
[content]
Item.class = "Game.Item"
Sword.class = "Game.Sword, Swords, Version=1.2.0.0"
Link.class = "Game.Link"
Tree.class = "Game.Tree"
Blob = { reader = "Game.BlobReader", custom = true }
Root.class = "Game.Root"
[type.Root.fields]
"""
MISSING = object()


def sources(field, value):
    declared = field if field.startswith("{") else json.dumps(field)
    document = {"$type": "Root"} if value is MISSING else {"$type": "Root", "v": value}
    return {"a.json": document, "raw.bin": b"\xab\xcd"}, f"{TYPES}v = {declared}"


def packed(folder, field, value):
    files, schema = sources(field, value)
    return split(pack(folder, files, schema=schema)["a"])


def floats(*numbers):
    return struct.pack(f"<{len(numbers)}f", *numbers).hex()


def ticks(count):
    return struct.pack("<q", count).hex()


DAY = 864_000_000_000


@pytest.mark.parametrize(
    ("field", "value", "stored"),
    [
        ("i16", -2, "feff"),
        ("u8", 3.0, "03"),
        ("u64", 2**64 - 1, "ff" * 8),
        ("f32", float("-inf"), "000080ff"),
        ("char", "€", "e282ac"),
        ("string", "é\0", "02 03c3a900"),
        ("string", {"$null": True}, "00"),
        ("raw<string>", "a", "0161"),
        ("string<3>", "é", "02 02c3a9"),
        ("object<u8>", 7, "02 07"),
        ("Team", "Blue", "04"),
        ("Team", ["Red", "Blue", 8], "0d"),
        ("vec2", {"y": 2, "x": 1}, floats(1, 2)),
        ("plane", {"normal": [1, 2, 3], "d": 4}, floats(1, 2, 3, 4)),
        ("box", [[1, 2, 3], [4, 5, 6]], floats(1, 2, 3, 4, 5, 6)),
        ("color", "#0a0B0c", "0a0b0cff"),
        ("color", [1, 2, 3], "010203ff"),
        ("timespan", "-1.00:00:01.5", ticks(-DAY - 15_000_000)),
        ("datetime", "0001-01-02T00:00:00.0000007", ticks(DAY + 7)),
        ("datetime", "0001-01-02T02:00:00+02:00", ticks(DAY | 1 << 62)),
        ("decimal", "-2.50", "fa000000 00000000 00000000 00000280"),
        ("decimal", 2**96 - 1, "ff" * 12 + "00000000"),
        (
            "curve",
            {"post_loop": "linear", "keys": [{"position": 1, "value": 2, "continuity": "step"}]},
            f"02 00000000 04000000 01000000 {floats(1, 2, 0, 0)} 01000000",
        ),
        ("bytes", [1, 255], "02 02000000 01ff"),
        ("raw<bytes>", {"$file": "raw.bin"}, "02000000 abcd"),
        ("Blob", {"$file": "raw.bin"}, "02 abcd"),
        ("list<u8?>", [5, None], "02 02000000 0105 00"),
        ("map<i16, Team>", {"-1": "Red"}, "02 01000000 ffff01"),
        ("map<Team, bool>", {"Blue": True, "1": False}, "02 02000000 0401 0100"),
        ("map<string, u8>", [["$type", 1]], "02 01000000 03 052474797065 01"),
        ("Item", {"$type": "Sword", "id": 3, "edge": 4}, "04 03 04"),
        ("Item", {"$type": "Game.Sword", "base": {"id": 3}}, "04 03 00"),
        ("any", 1, "03 01000000"),
        ("any", 1.5, f"03 {floats(1.5)}"),
        ("any", {"$type": "Team", "$value": "Red"}, "03 01"),
        ("any", {"$type": "List<byte>", "$value": [7]}, "03 01000000 07"),
        ("any", {"$external": "b"}, "03 0162"),
        ("asset<Item>", "b", "02 0162"),
        ("raw<asset<Item>>", None, "00"),
        (
            "list<shared<u8>>",
            [{"$ref": 1}, 6, {"$id": 1, "$value": 5}],
            "02 03000000 010201 0305 0306",
        ),
        ("shared<Link>", {"$id": "me", "next": {"$ref": "me"}}, "01 02 01"),
        ("string", MISSING, "00"),
        ("string<4>", MISSING, "02 00"),
        ("raw<list<u8>>", MISSING, "00000000"),
        ("Stat[2]", MISSING, "02 02000000 0102 0102"),
        ("Stat?", MISSING, "00"),
        ('{ type = "Team", default = "Blue" }', MISSING, "04"),
        ('{ type = "timespan", default = 5 }', MISSING, ticks(5)),
        ('{ type = "Stat?", default = { low = 7 } }', MISSING, "01 0702"),
        ('{ type = "Stat", default = { low = 7 } }', {"high": 8}, "0708"),
        ('{ type = "u8[3]", default = [4, 5] }', MISSING, "02 02000000 0405"),
    ],
)
def test_a_value_gives_its_bytes(tmp_path, field, value, stored):
    assert packed(tmp_path, field, value)[2].hex() == "01" + stored.replace(" ", "")


@pytest.mark.parametrize(
    ("field", "value", "error"),
    [
        ("u8", 256, "v: expected a number from 0 to 255 (u8), not 256"),
        ("u8", True, "v: expected a whole number, not true"),
        ("i32", 1.5, "v: expected a whole number, not 1.5"),
        ("i32", "1", "v: expected a whole number, not '1'"),
        ("i32", None, "v: expected a whole number, not null"),
        ("f32", 1e39, "v: expected a number within the range of f32"),
        ("char", "😀", "v: expected one character, up to U+FFFF"),
        ("string", "\ud800", "v: the text holds half of a surrogate pair"),
        ("string<2>", "é", "v: 2 bytes and a NUL do not fit in string<2>"),
        ("u8[1]", [1, 2], "v: 2 items do not fit in u8[1]"),
        ("Team", "blu", "v: unknown name 'blu'; did you mean 'Blue'?"),
        ("vec3", [1, 2], "v: expected a list of 3 numbers for vec3, not a list of 2"),
        ("vec2", {"x": 1}, "v: vec2 needs 'y'"),
        ("color", [0.5, 0.5, 0.5], "v: expected a whole number, not 0.5"),
        ("timespan", 2, "v: expected a duration such as"),
        ("datetime", "01/02/2024", "v: expected a date such as"),
        ("decimal", 2**96, "v: expected a decimal of at most 28 digits"),
        (
            "list<Stat>",
            [{}, {"hgih": 1}],
            "v[1].hgih: Stat has no field 'hgih'; did you mean 'high'?",
        ),
        ("Item", {"cached": 1}, "v.cached: files do not store this field"),
        ("Item", {"$type": "Link"}, "v: expected the type Item, not 'Link'"),
        ("Item", {"$type": "Swrod"}, "v: unknown type 'Swrod'; did you mean 'Sword'?"),
        ("Blob", {}, "v: the game reads Blob itself"),
        ("map<u8, u8>", {"1": 1, "01": 2}, 'v["01"]: the key is given more than once'),
        ("map<string, u8>", [[None, 1]], "v[0]: expected a [key, value] pair"),
        ("map<string, u8>", {"a b": -1}, 'v["a b"]: expected a number from 0'),
        ("any", [1, 2], 'v: expected a "$type"'),
        ("any", {"$type": "list<Stat>", "$value": []}, "v: every type in 'list<Stat>' needs its"),
        ("any", {"$type": "u8[2]", "$value": []}, "v: 'u8[2]' can be a field's type, but not"),
        ("shared<Link>", {"$ref": "x"}, "v: nothing has the id 'x'"),
        ("list<shared<Link>>", [{"$id": 1}, {"$id": 1}], "v[1]: the id '1' is also at v[0]"),
        ("Link", {"$id": 1, "next": {"$ref": 1}}, "v: this is stored in place"),
        ("Link", {"$ref": 1}, 'v: "$ref" needs a shared<> field'),
        ("shared<Link>", {"next": {"nxt": 1}}, "v.next.nxt: Link has no field"),
        ("asset<Item>", "C:/b", "v: 'C:/b' could not be loaded: it holds a colon"),
        ("GfTexture2D", "gone.png", "v: 'gone.png': cannot read the file"),
        ("GfModel", {}, "v: a GfModel cannot be packed"),
        ("GfSong", {}, "v: a GfSong needs 'file'"),
    ],
)
def test_a_wrong_value_is_named_by_its_path(tmp_path, field, value, error):
    files, schema = sources(field, value)
    assert refusal(tmp_path, files, schema=schema).startswith(f"a.json: error: {error}")


def test_readers_have_assemblies_and_come_in_order_of_use(tmp_path):
    readers, _, _ = packed(tmp_path, "map<Team, Item[]>", {"Red": [{"$type": "Sword"}]})
    game = "Game, Version=0.0.0.0, Culture=neutral, PublicKeyToken=null"
    assert [reader.removeprefix(READER) for reader in readers] == [
        f"ReflectiveReader`1[[Game.Root, {game}]]",
        f"DictionaryReader`2[[Game.Team, {game}],[Game.Item[], {game}]]",
        f"EnumReader`1[[Game.Team, {game}]]",
        "ByteReader",
        f"ArrayReader`1[[Game.Item, {game}]]",
        f"ReflectiveReader`1[[Game.Item, {game}]]",
        "ReflectiveReader`1[[Game.Sword, Swords, Version=1.2.0.0]]",
    ]


def test_a_texture_is_embedded_from_a_path_beside_the_data(tmp_path):
    files = {"items/a.json": {"$type": "Root", "v": "..\\b.png"}, "b.png": dot(1, 2, 3, 255)}
    assets = pack(tmp_path, files, schema=f'{TYPES}v = "GfTexture2D"')
    assert split(assets["items/a"])[2] == b"\1\2" + split(assets["b"])[2][1:]


def test_a_long_chain_is_flat_in_the_shared_table(tmp_path, capsys):
    links = {str(i): {"next": {"$ref": (i + 1) % 3000}} for i in range(3000)}
    document = {"$type": "Link", "next": {"$ref": 0}, "$shared": {**links, "spare": {}}}
    _, count, objects = split(pack(tmp_path, {"a.json": document}, schema=TYPES)["a"])
    assert (count, objects[:6], objects[-2:]) == (3000, b"\1\1\1\2\1\3", b"\1\1")
    assert "warning: $shared.spare: nothing refers to this" in capsys.readouterr().err


def test_an_id_used_as_two_types_needs_its_own(tmp_path):
    document = {"$type": "Root", "a": {"$ref": "s"}, "b": {"$id": "s"}}
    schema = f'{TYPES}a = "shared<Item>"\nb = "shared<Sword>"'
    assert "is used as Item and as Sword" in refusal(tmp_path, {"a.json": document}, schema=schema)
    document["b"]["$type"] = "Sword"
    assert split(pack(tmp_path, {"a.json": document}, schema=schema)["a"])[1] == 1


@pytest.mark.parametrize("depth", [129, 100_000])
def test_nesting_has_a_limit(tmp_path, depth):
    text = '{"$type": "Tree", "child": ' * depth + "null" + "}" * depth
    assert "deep" in refusal(tmp_path, {"a.json": text}, schema=TYPES)


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_json_and_toml_agree_however_they_are_saved(tmp_path, start, newline):
    toml = '"$type" = "Root"\ntext = """\n世\n界"""\nat = 2024-05-31T12:00:00Z\nspan = 00:01:30\n'
    clean = {"$type": "Root", "text": "世\n界", "at": "2024-05-31T12:00:00Z", "span": "0:01:30"}
    noted = json.dumps({"$schema": "x", "$comment": "y", **clean}, indent=2, ensure_ascii=False)
    saved = {"b.json": noted, "c.toml": toml}
    files = {name: start + text.replace("\n", newline) for name, text in saved.items()}
    schema = f'{TYPES}text = "string"\nat = "datetime"\nspan = "timespan"'
    assets = pack(tmp_path, {"a.json": clean, **files}, schema=schema)
    assert assets["a"] == assets["b"] == assets["c"]


@pytest.mark.parametrize(
    ("name", "text", "error"),
    [
        ("a.json", '{\n  "id": 1,\n}', "trailing comma"),
        ("a.json", "{ // why\n}", "a.json:1:3: error: not valid JSON: comments are not allowed"),
        ("a.json", "{", "a.json:1:2: error: not valid JSON: the text ends too soon"),
        ("a.toml", "\n", "a.toml: error: the file is empty"),
        ("a.toml", "id =\xa01", "not valid TOML: Invalid value (found '\\xa0')"),
        ("a.json", '{"id": 1, "id": 2}', "a.json: error: id: the key is given more than once"),
        ("a.json", '{"id": 1e999999999}', "a.json: error: id: expected a whole number"),
        ("a.json", '{"id": ' + "9" * 5000 + "}", "a.json: error: a number has too many digits"),
        ("a.json", b'{\n"\xe9": 1}', "a.json:2: error: byte 0xE9 is not UTF-8"),
        ("a.toml", "\nid = one", "a.toml:2:6: error: not valid TOML"),
    ],
    ids=range(10),
)
def test_text_that_cannot_be_read_says_why(tmp_path, name, text, error):
    assert error in refusal(tmp_path, {name: text}, "--type", "Item", schema=TYPES)


def test_the_root_type_comes_from_the_file_the_flag_or_the_only_entry(tmp_path):
    only = '[content]\nGfTexture2D = {}\nBytes.is = "list<u8>"\n'
    two = only + 'Words.is = "list<u16>"'
    assert "Bytes, Words" in refusal(tmp_path, {"a.json": [7]}, schema=two)
    assert split(pack(tmp_path, {}, schema=only)["a"])[2].hex() == "010100000007"
    own = {"b.json": {"$type": "Bytes", "$value": [7]}}
    assets = pack(tmp_path, own, "--type", "Words", schema=two)
    assert [split(assets[name])[2][5:] for name in "ab"] == [b"\7\0", b"\7"]


def test_a_games_own_vector_is_the_built_in_in_an_any(tmp_path):
    schema = 'type.V = { header = "v.h", is = "vec2" }\ntype.A.fields.x = "any"\n'
    files = {f"{name}.json": {"x": {"$type": name, "$value": [1, 2]}} for name in ("V", "vec2")}
    packed = pack(tmp_path, files, schema=schema + 'content.A.class = "G.A"')
    assert packed["V"] == packed["vec2"]

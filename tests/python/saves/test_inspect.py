"""`gfgen inspect`, on saves that generated C writes, and on those saves after edits."""

import difflib
import io
import json
import random
import re
import struct
import subprocess
import sys
import tracemalloc
import zlib
from pathlib import Path

import cbor2
import pytest
from cbor2 import CBORTag

from gfgen.commands import inspect as command
from gfgen.errors import InputError
from gfgen.saves import container, nodes, scalars
from gfgen.saves.document import Document
from harness import ROOT, build, check, generate, gfgen

HERE = Path(__file__).parent


def u32(*numbers):
    return CBORTag(70, struct.pack(f"<{len(numbers)}I", *numbers))


def u8(data):
    return {"type": "u8", "data": CBORTag(64, bytes(data))}


def with_crc(data):
    return data[:-4] + zlib.crc32(data[:-4]).to_bytes(4)


def encode(save):
    return with_crc(cbor2.dumps(save | {"crc32": 0xFFFFFFFF}))


def plain_save(**fields):
    head = {"gfgen": "save", "format": 1, "state": "World", "version": 0}
    return encode(head | {"enums": {}, "fields": fields, "assets": []})


def with_raw_item(item):
    """A save with this CBOR under a key that no release knows."""
    return with_crc(plain_save(x=u8([1]) | {"extra": "HERE"}).replace(b"\x64HERE", item))


def parse(text):
    def once(pairs):
        assert len(dict(pairs)) == len(pairs)
        return dict(pairs)

    return json.loads(text, parse_constant=pytest.fail, object_pairs_hook=once)


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    """The folder of the saves, and the lines that their writer printed."""
    folder, reader = (
        tmp_path_factory.mktemp("saves"),
        b"Microsoft.Xna.Framework.Content.StringReader",
    )
    body = bytes([1, len(reader)]) + reader + b"\0\0\0\0\0\1\3hey"
    (folder / "a label.xnb").write_bytes(b"XNBd\5\0" + struct.pack("<I", 10 + len(body)) + body)
    generated = generate(folder, (HERE / "zoo.toml").read_text(encoding="utf-8"))
    program = build(generated, (HERE / "write_saves.c").read_text(encoding="utf-8"))
    return folder, check([program], cwd=folder).split("\n")[:-1]


@pytest.fixture
def world(written):
    return (written[0] / "world.sav").read_bytes()


@pytest.fixture
def show(tmp_path, monkeypatch):
    """Runs the command in this process. A refusal must come before any output."""

    def run(data, *options):
        (tmp_path / "a.sav").write_bytes(data)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", output := io.StringIO())
            try:
                assert command.run([str(tmp_path / "a.sav"), *options]) == 0
            except InputError as error:
                assert output.getvalue() == ""
                assert str(error).isprintable() and len(str(error)) < len(str(tmp_path)) + 300
                raise
        return output.getvalue()

    return run


def edited(data, path, value):
    save = place = cbor2.loads(data)
    *outer, last = path.split(".") if isinstance(path, str) else path
    for key in outer:
        place = place[key]
    place[last] = value(place[last]) if callable(value) else value
    return encode(save)


def test_objects_are_shown_as_reflection_shows_them(written, show):
    folder, lines = written
    text = re.sub(r'"nan\(0x\w+\)"', '"nan"', show((folder / "zoo.sav").read_bytes()))
    objects = parse(text)["fields"]["samples"]["objects"]
    assert len(objects) > 200
    assert [[each["handle"], each["data"]] for each in objects] == [*map(parse, lines[:-1])]


def test_plain_fields(world, show):
    shown = parse(text := show(world))
    fields = shown.pop("fields")
    assert shown == {"format": 1, "state": "World", "version": 3}
    assert "sparks" not in fields
    assert (fields["tick"], fields["initial"]) == (60, 65)
    assert (fields["labels"], fields["nothing"]) == ([None, "a label"], [{}, {}])
    assert fields["floats"][:7] == [0.1, 0, "inf", "-inf", "nan", "nan(0xffc00000)", 3.4028235e38]
    assert "  -0.0,\n" in text
    assert fields["texts"] == [
        '"}\\ %s {0}\n\x1b[2J',
        "Zoë 世",
        {"text": "cut \ufffd", "hex": b"cut \xe4\xb8".hex()},
        "\x9b\u202e\u2028",
    ]
    assert "Zoë 世" in text and all(map(str.isprintable, text.split("\n")))


def test_a_pool(written, world, show):
    fields, player = parse(show(world))["fields"], parse(written[1][-1])[0]
    generation = player >> 32
    assert fields["player"] == player
    assert fields["motes"] == {
        "type": "pool<Mote>",
        "objects": [
            {"slot": 2, "handle": player, "data": {"x": 2.5, "trail": [2, 9]}},
            {"slot": 1, "handle": player - 1, "data": {"x": 1.5, "trail": [1, 9]}},
        ],
        "free": [{"slot": 0, "generation": generation + 1}],
        "cleared": [{"slot": 3, "generation": generation - 1}],
        "retired": [],
        "first_generation": generation - 3,
    }


def test_a_retired_slot(world, show):
    world = edited(world, "fields.motes.free", u32())
    world = edited(world, "fields.motes.generations", u32(0, 3, 3, 0))
    motes = parse(show(world))["fields"]["motes"]
    assert (motes["retired"], motes["cleared"]) == ([0], [{"slot": 3, "generation": 0}])


def test_a_cache(written, world, show):
    cache, rat = parse(show(world))["fields"]["enemies"], parse(written[1][-1])[1]
    name, idle = '100% "rat"', {"slot": 0, "generation": (rat >> 32) + 1, "since": 0.5}
    assert (cache["type"], cache["clock"]) == ("cache<Enemy>", 1.5)
    assert cache["objects"] == [{"slot": 1, "handle": rat, "pool": name, "data": {"health": 10}}]
    assert cache["pools"] == [
        None,
        {"name": {"text": "b\ufffdt", "hex": "62e474"}, "idle": [idle]},
        {"name": name, "idle": []},
    ]


def test_a_task_pool(written, world, show):
    tasks, handles = parse(show(world))["fields"]["buffs"], parse(written[1][-1])[2:]

    def task(place, power, **rest):
        usual = {"priority": 0, "tag": 0, "done": False, "failed": False, "data": {"power": power}}
        return [{"slot": handles[place] % 2**32, "handle": handles[place]} | usual | rest]

    assert tasks["working"] == task(0, 2, agent=0, priority=5, done=True)
    assert tasks["waiting"] == task(1, 1, priority=-1, tag=2**64 - 1)
    assert tasks["delayed"] == task(2, 3, seconds_left=pytest.approx(1.75, abs=1e-5))
    assert (tasks["paused"], tasks["free_agents"]) == (True, [1])
    assert tasks["agents"] == [{"jobs": 2}, {"jobs": 0}]


def test_a_diff_shows_only_the_field_that_differs(world, show):
    other = edited(world, "fields.motes.objects.fields.trail.items", u8([2, 9, 1, 8]))

    def changes(*options):
        lines = [show(each, *options).splitlines() for each in (world, other)]
        return [" ".join(each.split()) for each in difflib.ndiff(*lines) if each[0] in "+-"]

    path = '"fields.motes.objects[slot 1].data.trail[1]"'
    assert changes() == ["- 9", "+ 8"]
    assert changes("--flat") == [f"- {path}: 9,", f"+ {path}: 8,"]


@pytest.mark.parametrize("name", ["world.sav", "zoo.sav"])
def test_every_way_of_writing_gives_the_same_values(written, show, monkeypatch, name):
    data = (written[0] / name).read_bytes()
    text, rebuilt = show(data), {}
    for path, value in parse(show(data, "--flat")).items():
        *outer, last = re.findall(r"\[.*?\]|\w+", path)
        place = rebuilt
        for step in outer:
            place = place.setdefault(step, {})
        place[last] = value

    def with_lists(value):
        if not isinstance(value, dict):
            return value
        if "has_value" in value:
            return with_lists(value["value"]) if value["has_value"] else None
        parts = {key: with_lists(each) for key, each in value.items()}
        return [*parts.values()] if any(key.startswith("[") for key in parts) else parts

    assert with_lists(rebuilt) == parse(text)
    for piece in 1, 300, 1 << 30:
        monkeypatch.setattr(nodes, "_LARGEST_PIECE", piece)
        assert show(data) == text


def test_the_flat_form_shows_what_an_empty_optional_keeps(show):
    data = plain_save(x={"type": "optional", "fields": {"has_value": u8([0]), "value": u8([7])}})
    assert parse(show(data))["fields"] == {"x": None}
    assert '"fields.x.has_value": false,\n  "fields.x.value": 7\n' in show(data, "--flat")


def test_the_manual_shows_what_it_prints(show):
    fields = {
        "position": {"type": "vec2", "data": CBORTag(85, struct.pack("<4f", 1, 2, 5, 6))},
        "hull": {"type": "i16", "data": CBORTag(77, struct.pack("<2h", 100, 80))},
    }
    first = 952063258
    ships = {"type": "pool", "used": 3, "first_generation": first, "free": u32(1)}
    ships |= {"generations": u32(first + 1, first + 2, first + 1), "live": u32(0, 2)}
    ships["objects"] = {"type": "struct", "name": "Ship", "fields": fields}
    text = show(plain_save(tick={"type": "u32", "data": u32(60)}, ships=ships))
    assert f"```json\n{text}```" in (ROOT / "docs/inspect.md").read_text(encoding="utf-8")


def test_the_frozen_saves_of_every_format_are_shown(show):
    folder = ROOT / "tests/compat/saves"
    shown = {path: parse(show(path.read_bytes())) for path in folder.glob("*/*.sav")}
    assert all(each["format"] == int(path.parent.name) for path, each in shown.items())
    numbers = shown[folder / "1/world.sav"]["fields"]["numbers"]
    assert (numbers["b"], numbers["d"], numbers["j"]) == (60000, 2**64 - 2, -1e300)


def test_names_from_the_file_stay_text(show):
    name = '%s"{}\n\x1b\u2028'
    row = {"type": "struct", "name": name, "fields": {name: u8([1, 2])}}
    data = plain_save(**{name: {"type": "array", "length": 2, "items": row}})
    assert parse(show(data))["fields"] == {name: [{name: 1}, {name: 2}]}
    assert parse(show(data, "--flat"))[f"fields.{name}[1].{name}"] == 2


def test_a_float_reads_back_as_its_bits():
    rng = random.Random(1)
    edges = [exponent << 23 | low for exponent in range(255) for low in (0, 1, 0x7FFFFF)]
    for bits in edges + [rng.randrange(0x7F800000) for _ in range(5000)]:
        for signed in bits, bits | 1 << 31:
            assert struct.pack("<f", parse(scalars.f32(signed))) == struct.pack("<I", signed)
    nans = [scalars.f64(0x7FF8 << 48), scalars.f64(0xFFF8 << 48)]
    assert nans == ['"nan"', '"nan(0xfff8000000000000)"']
    assert [*map(scalars.seconds, (0, 1, 3 << 31))] == ["0.0", "0.0000000002", "1.5"]


# ---- Bad files ----


def test_every_cut_and_every_changed_byte_is_refused(world, show):
    for at in range(len(world)):
        for bad in world[:at], world[:at] + bytes([world[at] ^ 1 << at % 8]) + world[at + 1 :]:
            with pytest.raises(InputError, match=r"CRC-32 is wrong|not a gfgen save|is empty"):
                show(bad)


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        ("format", 2, "later format than 1; it needs a newer gfgen"),
        ("format", 1000, "later format"),
        ("format", 0, "'format' is missing or malformed"),
        ("version", True, "'version' is missing or malformed"),
        ("assets", [], "at 'fields.labels.items': it refers to an asset that is not listed"),
        ("assets", ["a\0"], "an asset's name is malformed"),
        ("fields.tick.data", u32(1, 2), "at 'fields.tick': 'data' has the wrong length"),
        ("fields.tick.type", "f32", "'data' is missing or malformed"),
        ("fields.tick.type", "u128", "'u128' is not a type"),
        ("fields.tick", {"type": "enum", "name": "E", "data": u32(1)}, "enum is not listed"),
        ("fields.tick", u8([2]) | {"type": "bool"}, "neither 0 nor 1"),
        ("fields.texts.items.data", b"x" * 96, "a text does not end in NUL"),
        ("fields.floats.length", 0, "'length' is missing or malformed"),
        ("fields.motes.generations", u32(2, 1, 3, 2), "impossible generation"),
        ("fields.motes.generations", u32(2, 3, 3, 3), "impossible generation"),
        ("fields.motes.live", u32(1, 1), "slot 1 is listed twice, or is not live"),
        ("fields.motes.free", u32(3), "slot 3 is listed twice, or is not free"),
        ("fields.motes.free", u32(), "slot 0 is neither live nor free"),
        ("fields.enemies.owners", u32(0), "a live object is in no named pool"),
        ("fields.enemies.pools", [], "an idle object is in no named pool"),
        ("fields.buffs.free_agents", u32(0), "an agent is listed twice"),
        ("fields.buffs.delays", CBORTag(71, bytes(24)), "more tasks work or are delayed"),
    ],
)
def test_damage_behind_a_good_crc_is_named(world, show, path, value, message):
    with pytest.raises(InputError, match=re.escape(message)):
        show(edited(world, path, value))


def places(value, path=()):
    keys = value if isinstance(value, dict) else range(len(value) if isinstance(value, list) else 0)
    for key in keys:
        yield (*path, key)
        yield from places(value[key], (*path, key))


def test_any_value_in_any_place_is_shown_or_refused(world, show):
    rng, save, outcomes = random.Random(1), cbor2.loads(world), set()
    others = [None, True, -1, 2**64 - 1, "pool", b"\xff", [], [[]], {}, {b"k": 1}, u32(), u32(7)]
    for path in places(save):
        for value in rng.sample(others, 5):
            try:
                parse(show(edited(world, path, value)))
                outcomes.add("shown")
            except InputError:
                outcomes.add("refused")
    assert outcomes == {"shown", "refused"}


def test_a_changed_byte_with_a_good_crc_is_shown_or_refused(world, show):
    rng, shown = random.Random(2), 0
    for at in range(len(world)):
        try:
            parse(show(with_crc(world[:at] + rng.randbytes(1) + world[at + 1 :])))
            shown += 1
        except InputError:
            pass
    assert 100 < shown < len(world) / 2


@pytest.mark.parametrize(
    ("item", "message"),
    [
        (b"\x81" * 100_000 + b"\0", r"nesting depth \(160\)"),
        (b"\x9b" + b"\xff" * 8, "limit of 4,194,304 CBOR items"),
        (b"\x9a\x00\x40\x00\x00" + b"\x80" * (1 << 22), "limit of 4,194,304 CBOR items"),
        (b"\x5b" + b"\x7f" * 8, "CBOR is malformed"),
        (b"\x9f\xff", "CBOR is malformed"),
        (b"\xf9\0\0", "CBOR is malformed"),
        (b"\0\0", "CBOR is malformed"),
        (b"\xd8\x1c\x81\xd8\x1d\0", "tag that is no typed array"),
        (b"\xd8\x46\x80", "tag that is no typed array"),
        (b"\xa2\x61\n\0\x61\n\0", "CBOR is refused"),
        (b"\xa1\x01\0", "CBOR is refused"),
        (b"\x61\xff", "CBOR is refused"),
    ],
    ids=lambda each: each[:6].hex() if isinstance(each, bytes) else "",
)
def test_cbor_that_no_save_has_is_refused(show, item, message):
    assert parse(show(with_raw_item(b"\x81\0")))["fields"] == {"x": 1}
    with pytest.raises(InputError, match=message):
        show(with_raw_item(item))


def test_the_limits_are_those_of_the_runtime():
    header = (ROOT / "runtime/state/gf_cbor.h").read_text(encoding="utf-8")
    assert f"GFI_MAX_CBOR_DEPTH = {container.MAX_DEPTH}," in header
    assert f"GFI_MAX_CBOR_ITEMS = 1 << {container.MAX_ITEMS.bit_length() - 1} " in header


@pytest.mark.parametrize("options", [[], ["--flat"]])
def test_the_deepest_nesting_is_shown(show, options):
    column = u8([77])
    for _ in range(container.MAX_DEPTH - 4):
        column = {"type": "array", "length": 1, "items": column}
    assert "77" in str(parse(show(plain_save(x=column), *options)))


@pytest.mark.parametrize(
    ("length", "fields"), [(2**32 - 1, {}), (100_000, {"n" * 100_000: u8(100_000)})]
)
def test_a_small_file_cannot_ask_for_endless_json(show, length, fields):
    items = {"type": "struct", "name": "Row", "fields": fields}
    with pytest.raises(InputError, match="limit of 64 MiB plus 1,000 times"):
        show(plain_save(x={"type": "array", "length": length, "items": items}))


@pytest.mark.parametrize("write", [Document.write, Document.write_flat])
def test_the_json_is_never_all_in_memory(tmp_path, write):
    row = {"type": "struct", "name": "Tile", "fields": {"k" * 100: u8(50_000)}}
    tiles = {"has_value": u8([1]), "value": {"type": "array", "length": 50_000, "items": row}}
    (tmp_path / "a.sav").write_bytes(plain_save(x={"type": "optional", "fields": tiles}))
    with (tmp_path / "a.sav").open("rb") as file, (tmp_path / "a.json").open("w") as out:
        document = Document(file)
        tracemalloc.start()
        write(document, out.write)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 500_000 and (tmp_path / "a.json").stat().st_size > 5_000_000


# ---- The command line ----


def test_the_output_is_utf8_in_any_locale_and_the_input_may_be_a_pipe(world, show):
    done = subprocess.run(
        [sys.executable, ROOT / "gen/gfgen", "inspect", "/dev/stdin"],
        input=world,
        capture_output=True,
        env={"LC_ALL": "C", "PYTHONIOENCODING": "ascii"},
    )
    assert (done.returncode, done.stdout.decode(), done.stderr) == (0, show(world), b"")


def test_a_refusal_names_the_file_and_has_status_2(tmp_path, world):
    with (tmp_path / "huge.sav").open("wb") as file:
        file.write(world)
        file.truncate(container.MAX_BYTES + 1)
    for path, cause in [
        (tmp_path / "huge.sav", "the save is larger than the limit of 1 GiB"),
        (tmp_path / "none.sav", "No such file or directory"),
        (tmp_path, "Is a directory"),
        ("/dev/zero", "this is not a gfgen save, or its start is damaged"),
    ]:
        done = gfgen("inspect", path)
        assert (done.returncode, done.stdout, done.stderr) == (2, "", f"{path}: error: {cause}\n")

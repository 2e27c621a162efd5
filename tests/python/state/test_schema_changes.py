"""Each row of the manual's tables of schema changes."""

import math

import pytest

from crafted_saves import (
    NUMBERS,
    Resaver,
    array,
    bools,
    encoded,
    enum,
    numbers,
    optional,
    pool,
    record,
    text,
    typed,
    untyped,
    values,
)

LAYOUTS = ("stable", "compact", "soa")
SCHEMA = """
    [enum.Mood]
    type = "u8"
    values = { Calm = 2, Glad = 1, Happy = 1, Furious = 9 }
    was = { Angry = "Furious" }

    [enum.Side]
    values = ["Left", "Right"]

    [type.Item]
    was = ["Thing", "Object"]
    [type.Item.fields]
    kind = { type = "u16", default = 7 }
    worn = { type = "bool", default = true }

    [state.World]
    version = 3
    was = "Game"
    [state.World.fields]
    added = { type = "i32", default = 41 }
    health = { type = "i32", was = ["hp", "life"] }
    mood = "Mood"
    side = "Side"
    wish = "optional<Mood[2]>"
    spare = "optional<Item>"
    grid = { type = "u8[2][3]", default = [[1, 2, 3], [4, 5, 6]] }
    bag = { type = "Item[3]", default = [{ kind = 1 }, { kind = 2 }, { kind = 3 }] }
    name = "string<4>"
    at = "vec2"
    chosen = "handle<Stable>"
"""
SCHEMA += "".join(f'    as_{kind} = "{kind}"\n' for kind in NUMBERS)
SCHEMA += "".join(
    f'    {layout} = {{ type = "pool<{layout.title()}>", was = "old_{layout}" }}\n'
    for layout in LAYOUTS
)
SCHEMA += "".join(
    f"""
    [type.{layout.title()}]
    was = "Old{layout.title()}"
    fields = {{ hull = {{ type = "i16", was = "hp" }}, bag = "Item[2]" }}
    [pool.{layout.title()}]
    layout = "{layout}"
    capacity = 2
    limit = 5
    """
    for layout in LAYOUTS
)


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return Resaver(tmp_path_factory.mktemp("changes"), SCHEMA)


def loaded(game, field, column, **changes):
    return values(game.load(encoded({field: column}, **changes))[field])


def test_fields_go_by_name(game):
    gone = pool(record("Gone"), [11], [0], [])
    fields = {"gone": gone, "name": text(4, b"abc"), "x": bools(1), "life": numbers("i32", 5)}
    now = game.load(encoded(fields, state="Game", version=3))
    assert [values(now[name]) for name in ("added", "health", "name")] == [[41], [5], [b"abc"]]
    assert [untyped(now[layout]["generations"]) for layout in LAYOUTS] == [[], [], []]


def test_a_later_version_or_another_state_is_refused(game):
    assert game.refusal(encoded({}, version=4)) == (
        "GF_ERR_UNSUPPORTED: cannot load World: "
        "the save has version 4, and this build knows none above 3"
    )
    assert game.peeked == "GF_ERR_UNSUPPORTED"
    assert game.refusal(encoded({}, format=2, more=1.5)).startswith("GF_ERR_UNSUPPORTED")
    assert game.refusal(encoded({}, state="Menu")) == (
        "GF_ERR_WRONG_TYPE: cannot load World: the save is of the state Menu"
    )


@pytest.mark.parametrize(
    ("old", "new", "value", "expected"),
    [
        ("u8", "i64", 255, 255),
        ("i8", "i32", -128, -128),
        ("i64", "i8", -128, -128),
        ("i32", "u8", 255, 255),
        ("u64", "i64", 2**63 - 1, 2**63 - 1),
        ("i32", "f32", -(2**24), -(2**24)),
        ("u64", "f32", 2**63, 2**63),
        ("i64", "f64", -(2**63), -(2**63)),
        ("f32", "i16", -300.0, -300),
        ("f64", "u64", 2.0**63, 2**63),
        ("f64", "u8", -0.0, 0),
        ("f32", "f64", 0.5, 0.5),
        ("f64", "f32", 0.1, untyped(typed("f32", [0.1]))[0]),
        ("f64", "f32", -math.inf, -math.inf),
    ],
)
def test_a_number_converts(game, old, new, value, expected):
    assert loaded(game, f"as_{new}", numbers(old, value)) == [expected]


@pytest.mark.parametrize(
    ("old", "new", "value"),
    [
        ("i32", "u8", 256),
        ("i8", "u64", -1),
        ("u8", "i8", 128),
        ("i16", "i8", -129),
        ("u64", "i64", 2**63),
        ("i32", "f32", 2**24 + 1),
        ("u64", "f64", 2**64 - 1),
        ("f32", "i32", 2.5),
        ("f64", "u64", 2.0**64),
        ("f64", "i64", 2.0**63),
        ("f32", "i32", math.nan),
        ("f64", "f32", 1e39),
    ],
)
def test_a_number_that_does_not_fit_is_refused(game, old, new, value):
    refusal = game.refusal(encoded({f"as_{new}": numbers(old, value)}))
    assert refusal.startswith(f"GF_ERR_WRONG_TYPE: cannot load World.as_{new}: the saved ")
    assert refusal.endswith(f" does not fit in {new}")


MOODS = {"Mood": {"Bored": 0, "Calm": 1, "Happy": 2, "Angry": -4}}


@pytest.mark.parametrize(("saved", "expected"), [(1, 2), (2, 1), (-4, 9), (77, 77)])
def test_an_enum_goes_by_name(game, saved, expected):
    assert loaded(game, "mood", enum("Mood", "i32", saved), enums=MOODS) == [expected]


def test_an_enum_refuses_what_it_has_lost(game):
    assert game.refusal(encoded({"mood": enum("Mood", "i32", 0)}, enums=MOODS)) == (
        "GF_ERR_WRONG_TYPE: cannot load World.mood: it was saved as Bored, which Mood no longer has"
    )
    assert "300 does not fit" in game.refusal(
        encoded({"mood": enum("Mood", "i32", 300)}, enums=MOODS)
    )
    assert game.refusal(encoded({"side": enum("Mood", "i32", 1)}, enums=MOODS)).endswith(
        "it was saved as enum Mood, and is now enum Side"
    )


def test_what_an_empty_optional_holds_cannot_fail_a_load(game):
    bored = array(2, enum("Mood", "i32", 1, 0))
    assert loaded(game, "wish", optional([0], bored), enums=MOODS)["has_value"] == [0]
    assert "Bored" in game.refusal(encoded({"wish": optional([1], bored)}, enums=MOODS))


def test_a_field_added_to_an_optional_has_its_default(game):
    column = optional([1], record("Thing", kind=numbers("u8", 3)))
    assert loaded(game, "spare", column) == {"has_value": [1], "value": {"kind": [3], "worn": [1]}}


def test_arrays_grow_and_shrink(game):
    assert loaded(game, "grid", array(1, array(2, numbers("u8", 8, 9)))) == [8, 9, 3, 4, 5, 6]
    wide = array(3, array(4, numbers("i32", *range(10, 21), 999)))
    assert loaded(game, "grid", wide) == [10, 11, 12, 14, 15, 16]
    bag = array(2, record("Object", worn=bools(0, 0)))
    assert loaded(game, "bag", bag) == {"kind": [1, 2, 3], "worn": [0, 0, 1]}


def test_text_fits_or_is_refused(game):
    assert loaded(game, "name", text(2, b"a")) == [b"a"]
    assert loaded(game, "name", text(40, b"abc\0rest")) == [b"abc"]
    assert game.refusal(encoded({"name": text(5, b"abcd")})) == (
        "GF_ERR_LIMIT: cannot load World.name: the saved text of 4 bytes does not fit in string<4>"
    )


@pytest.mark.parametrize(
    ("field", "column", "was", "now"),
    [
        ("health", bools(1), "bool", "i32"),
        ("health", array(1, numbers("i32", 1)), "array", "i32"),
        ("health", enum("Mood", "i32", 1), "enum Mood", "i32"),
        ("mood", numbers("u8", 1), "u8", "enum Mood"),
        ("at", {"type": "point", "data": typed("i32", [1, 2])}, "point", "vec2"),
        ("spare", record("Item"), "struct Item", "optional"),
        ("chosen", {"type": "handle", "name": "Soa"}, "handle Soa", "handle Stable"),
        ("health", pool(record("Stable"), [], [], []), "pool", "i32"),
        ("stable", numbers("i32", 1), "i32", "pool"),
        ("stable", {"type": "cache"}, "cache", "pool"),
        ("stable", pool(record("Soa"), [], [], []), "struct Soa", "struct Stable"),
    ],
)
def test_any_other_change_is_refused(game, field, column, was, now):
    assert game.refusal(encoded({field: column}, enums=MOODS)) == (
        f"GF_ERR_WRONG_TYPE: cannot load World.{field}: it was saved as {was}, and is now {now}"
    )
    assert game.peeked == "GF_ERR_WRONG_TYPE"


def test_a_handle_follows_its_renamed_type(game):
    column = {"type": "handle", "name": "OldStable", "data": typed("u32", [3, 11])}
    assert loaded(game, "chosen", column) == [3, 11]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_keeps_every_handle(game, layout):
    objects = record(f"Old{layout.title()}", hp=numbers("i32", 40, 10))
    saved = pool(objects, [12, 13, 0, 14, 15, 40, 0], [4, 1], [0, 5, 3])
    now = game.load(encoded({f"old_{layout}": saved}))[layout]
    assert untyped(now["generations"]) == [12, 13, 0, 14, 15]
    assert now["first_generation"] == 40  # Should slot 5 come back, its handles stay stale.
    assert untyped(now["free"]) == ([3, 0] if layout == "compact" else [0, 3])
    fields = values(now["objects"])
    assert dict(zip(untyped(now["live"]), fields["hull"], strict=True)) == {4: 40, 1: 10}
    assert fields["bag"] == {"kind": [7] * 4, "worn": [1] * 4}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_objects_must_fit(game, layout):
    name = layout.title()
    beyond = pool(record(name), [12] * 5 + [13], [5], [0, 1, 2, 3, 4])
    assert game.refusal(encoded({layout: beyond})) == (
        f"GF_ERR_LIMIT: cannot load World.{layout}: "
        "it has a live object in slot 5, past the limit of 5"
    )
    large = pool(record(name, hull=numbers("i32", 70000)), [11], [0], [])
    assert game.refusal(encoded({layout: large})) == (
        f"GF_ERR_WRONG_TYPE: cannot load World.{layout}.hull: the saved 70000 does not fit in i16"
    )

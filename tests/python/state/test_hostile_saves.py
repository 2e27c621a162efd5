"""Saves with a good CRC and a bad inside."""

import pytest

from crafted_saves import (
    Resaver,
    array,
    bools,
    encoded,
    numbers,
    pool,
    record,
    sealed,
    text,
    typed,
)

SCHEMA = """
    [type.Ship.fields]
    alive = "bool"
    name = "string<4>"
    grid = "u8[2][2][2]"
    [pool.Ship]

    [type.Enemy.fields]
    [cache.Enemy]

    [type.Huge.fields]
    bytes = "u8[100000]"
    [pool.Huge]
    capacity = 1

    [state.World.fields]
    ships = "pool<Ship>"
    enemies = "cache<Enemy>"
    huge = "pool<Huge>"
"""
SET_UP = 'static void set_up(World *world) { enemy_cache_add(&world->enemies, "a", NULL); }'
SHIP = record("Ship")
LONGEST = 2**32 - 1


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    return Resaver(tmp_path_factory.mktemp("hostile"), SCHEMA, SET_UP)


def one_ship(**fields):
    return pool(record("Ship", **fields), [11], [0], [])


@pytest.mark.parametrize(
    ("ships", "cause"),
    [
        (pool(SHIP, [1], [0], []), "impossible generation"),
        (pool(SHIP, [12, 13], [], [0], used=1), "impossible generation"),
        (pool(SHIP, [], [], [], first_generation=0), "impossible generation"),
        (pool(SHIP, [], [], [], first_generation=11), "impossible generation"),
        (pool(SHIP, [], [], [], first_generation=2**32 - 2), "first_generation"),
        (pool(SHIP, [12], [], [0], used=2), "used"),
        (pool(SHIP, [12, 12], [], [0, 0]), "repeated, or is not free"),
        (pool(SHIP, [11, 12], [0], [0]), "repeated, or is not free"),
        (pool(SHIP, [0], [], [0]), "repeated, or is not free"),
        (pool(SHIP, [12], [], [1]), "repeated, or is not free"),
        (pool(SHIP, [11, 11], [0, 0], []), "repeated, or is not live"),
        (pool(SHIP, [12], [0], []), "repeated, or is not live"),
        (pool(SHIP, [11, 12], [0], []), "neither live nor free"),
        (pool(SHIP, [11, 11], [0], []), "neither live nor free"),
        (pool(SHIP, [], [], [], live=typed("u16", [])), "live"),
        (one_ship(alive=bools(2)), "neither 0 nor 1"),
        (one_ship(alive=bools(1, 1)), "data"),
        (one_ship(name=text(4, b"abcd")), "does not end in NUL"),
        (one_ship(name=text(4, b"a") | {"length": 0}), "length"),
        (one_ship(grid=array(LONGEST, array(LONGEST, array(LONGEST, numbers("u8"))))), "data"),
        (one_ship(grid=array(2**31, array(2**31, array(4, numbers("u8"))))), "data"),
    ],
)
def test_a_pool_that_cannot_be_is_refused(game, ships, cause):
    refusal = game.refusal(encoded({"ships": ships}))
    assert refusal.startswith("GF_ERR_CORRUPT: cannot load World.ships")
    assert cause in refusal


def cache(**changes):
    sound = {
        "type": "cache",
        "pools": [None, {"name": "a", "idle": 1}],
        "owners": typed("u32", [1]),
        "idle": typed("u32", [1]),
        "idle_since": typed("f64", [1.5]),
        "clock": typed("f64", [2]),
    }
    return {"enemies": pool(record("Enemy"), [11, 12, 12], [0], [2], **(sound | changes))}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"owners": typed("u32", [0])}, "in no named pool"),
        ({"owners": typed("u32", [2])}, "in no named pool"),
        ({"idle": typed("u32", [2])}, "repeated, or is not free"),
        ({"idle": typed("u32", [0])}, "repeated, or is not free"),
        ({"pools": [None, {"name": "a", "idle": 0}]}, "in no named pool"),
        ({"pools": [None, {"name": "a", "idle": 2}]}, "idle"),
        ({"pools": [{"name": "a", "idle": 0}, {"name": "a", "idle": 1}]}, "one name"),
        ({"pools": [7, {"name": "a", "idle": 1}]}, "malformed"),
        ({"pools": [None, {"name": "a\0b", "idle": 1}]}, "malformed"),
        ({"clock": typed("f64", [float("nan")])}, "impossible"),
        ({"idle_since": typed("f64", [3])}, "impossible"),
    ],
)
def test_a_cache_that_cannot_be_is_refused(game, changes, cause):
    assert game.load(encoded(cache()))["enemies"]["pools"] == cache()["enemies"]["pools"]
    refusal = game.refusal(encoded(cache(**changes)))
    assert refusal.startswith("GF_ERR_CORRUPT: cannot load World.enemies")
    assert cause in refusal


def with_raw_value(value):
    return sealed(encoded({}, extra="@@@@")[:-4].replace(b"\x64@@@@", value))


def test_the_limits_hold(game):
    assert game.load(with_raw_value(b"\x81" * 158 + b"\0"))
    for value in b"\x81" * 159 + b"\0", b"\x81" * 10**6 + b"\0", b"\x9a\0\x40\0\0" + bytes(1 << 22):
        assert game.refusal(with_raw_value(value)).startswith("GF_ERR_LIMIT")
    for value in b"\x9b" + b"\xff" * 8, b"\x5b" + b"\xff" * 8, b"\x9f\xff", b"\xc1\0":
        assert game.refusal(with_raw_value(value)).endswith("its CBOR is malformed")


def test_a_small_save_cannot_ask_for_much_memory(game):
    count = 10000
    huge = pool(record("Huge"), [11] * count, range(count), [])
    assert game.refusal(encoded({"huge": huge})) == (
        "GF_ERR_LIMIT: cannot load World.huge: "
        "it needs more than max_load_memory, which is 536870912 bytes"
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "the save is empty"),
        (b'{"tick": 1, "ships": []}', "this is not a gfgen save, or its start is damaged"),
    ],
)
def test_another_kind_of_file_is_named_so(game, data, cause):
    assert game.refusal(data) == f"GF_ERR_CORRUPT: cannot load World: {cause}"


def test_text_of_a_save_is_made_printable(game):
    assert game.refusal(encoded({}, state="\x1b[2J%s")).endswith("the state ?[2J%s")

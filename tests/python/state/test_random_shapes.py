"""Random nested types, loaded from saves in which arrays, numbers and fields have all changed."""

import random
from dataclasses import dataclass

import pytest

from crafted_saves import Resaver, array, bools, encoded, numbers, pool, record, text, values

LAYOUTS = ("stable", "compact", "soa")
LEAVES = ("u8", "i16", "u32", "f32", "i64", "f64", "bool", "string<5>")


@dataclass
class Array:
    item: object
    length: int


@dataclass
class Struct:
    name: str
    fields: dict


def random_type(chance, structs, budget):
    """`budget` bounds how many values it holds."""
    kind = chance.random()
    if budget < 2 or kind < 0.3:
        return chance.choice(LEAVES)
    if kind < 0.7:
        length = min(budget, chance.choice([1, 2, 3, 9, 40, 300]))
        return Array(random_type(chance, structs, budget // length), length)
    return random_struct(chance, structs, budget, min(budget, chance.randint(1, 4)))


def random_struct(chance, structs, budget, count):
    fields = {f"f{n}": random_type(chance, structs, budget // count) for n in range(count)}
    structs.append(Struct(f"Part{len(structs)}", fields))
    return structs[-1]


def spelling(held, lengths=""):
    if isinstance(held, Array):
        return spelling(held.item, f"{lengths}[{held.length}]")
    return (held.name if isinstance(held, Struct) else held) + lengths


def earlier(chance, held):
    if isinstance(held, Array):
        return Array(earlier(chance, held.item), max(1, held.length + chance.choice([-2, 0, 0, 1])))
    if isinstance(held, Struct):
        kept = [name for name in held.fields if chance.random() < 0.9]
        chance.shuffle(kept)
        return Struct(held.name, {name: earlier(chance, held.fields[name]) for name in kept})
    return "u16" if held in LEAVES[:6] and chance.random() < 0.1 else held


def random_value(chance, held):
    if isinstance(held, Array):
        return [random_value(chance, held.item) for _ in range(held.length)]
    if isinstance(held, Struct):
        return {name: random_value(chance, field) for name, field in held.fields.items()}
    return (
        b"x" * chance.randrange(5)
        if "<" in held
        else chance.randrange(2 if held == "bool" else 200)
    )


def carried_over(held, value):
    """What a load makes of a saved value, which is None if the save lacks it."""
    if isinstance(held, Array):
        items = (value or []) + [None] * held.length
        return [carried_over(held.item, item) for item in items[: held.length]]
    if isinstance(held, Struct):
        return {
            key: carried_over(each, (value or {}).get(key)) for key, each in held.fields.items()
        }
    return value or (b"" if "<" in held else 0)


def column(held, rows):
    if isinstance(held, Array):
        return array(held.length, column(held.item, [item for row in rows for item in row]))
    if isinstance(held, Struct):
        fields = {
            key: column(each, [row[key] for row in rows]) for key, each in held.fields.items()
        }
        return record(held.name, **fields)
    if "<" in held:
        return text(5, *rows)
    return bools(*rows) if held == "bool" else numbers(held, *rows)


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    chance, structs = random.Random(13), []
    roots = [random_struct(chance, structs, 600, count) for count in (1, 2, 3, 6, 40, 70) * 2]
    lines = ["[state.World.fields]"]
    lines += [f'{root.name.lower()} = "pool<{root.name}>"' for root in roots]
    lines += [f'plain_{root.name.lower()} = "{root.name}"' for root in roots]
    for number, root in enumerate(roots):
        lines += [f"[pool.{root.name}]", f'layout = "{LAYOUTS[(number + number // 6) % 3]}"']
    for struct in structs:
        lines += [f"[type.{struct.name}.fields]"]
        lines += [f'{name} = "{spelling(field)}"' for name, field in struct.fields.items()]
    return Resaver(tmp_path_factory.mktemp("shapes"), "\n".join(lines)), roots


@pytest.mark.parametrize(("seed", "count"), list(enumerate([0, 1, 1, 2, 7, 8, 17, 270])))
def test_every_value_reaches_its_place(world, seed, count):
    game, roots = world
    chance, fields, expected = random.Random(seed), {}, {}
    for root in roots:
        old = earlier(chance, root) if seed % 4 else root
        first, *rows = (random_value(chance, old) for _ in range(1 + count))
        name = root.name.lower()
        fields[name] = pool(column(old, rows), [11] * count, range(count), [])
        fields[f"plain_{name}"] = column(old, [first])
        expected[name] = column(root, [carried_over(root, row) for row in rows])
        expected[f"plain_{name}"] = column(root, [carried_over(root, first)])
    for name, saved in game.load(encoded(fields)).items():
        assert values(saved.get("objects", saved)) == values(expected[name]), name

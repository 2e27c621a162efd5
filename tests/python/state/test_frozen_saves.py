"""The saves in tests/compat/saves open whole, and the manual's account of the format is true."""

import re
import sys

import pytest

from crafted_saves import decoded, untyped, values
from harness import ROOT, build, check, generate, write

COMPAT = ROOT / "tests/compat"
FORMATS = sorted(path.parent for path in COMPAT.glob("saves/*/check.c"))
PAGE = (ROOT / "docs/save-format.md").read_text(encoding="utf-8")


@pytest.mark.parametrize("form", ["files", "single"])
@pytest.mark.parametrize("folder", FORMATS, ids=lambda folder: folder.name)
def test_frozen_saves_load(tmp_path, folder, form):
    schema = (folder / "schema.toml").read_text(encoding="utf-8")
    generated = generate(tmp_path, schema.replace("[project]\n", f'[project]\noutput = "{form}"\n'))
    program = build(generated, (folder / "check.c").read_text(encoding="utf-8"), f"-I{folder}")
    check([program, COMPAT / "packed/0.1"], cwd=folder)


def words_of(item, key=""):
    """The keys and the types in a save, but not the names that a schema chose."""
    if isinstance(item, list):
        for each in item:
            yield from words_of(each)
    elif isinstance(item, dict) and key != "enums":
        for name, value in item.items():
            yield from [] if key == "fields" else [name]
            yield from (
                [value] if name == "type" else words_of(value, "" if key == "fields" else name)
            )


def test_the_manual_names_every_key_and_type():
    words = set(words_of(decoded((FORMATS[-1] / "world.sav").read_bytes())))
    assert len(words) > 60
    assert {word for word in words if f"`{word}`" not in PAGE} == set()


EXAMPLE = """
    #include <assert.h>

    #include "game.h"

    int main(int count, char **arguments) {
        World world;
        world_init(&world, NULL);
        if (count > 1) {
            assert(world_load_file(&world, arguments[1], NULL) == GF_OK && world.tick == 1000);
        } else {
            Ship *ships[3];
            ship_acquire_many(&world.ships, ships, 3);
            *ships[0] = (Ship){{1, 2}, 100};
            *ships[2] = (Ship){{5, 6}, 80};
            ship_release(&world.ships, ships[1]);
            world.tick = 60;
            assert(world_save_file(&world, "world.sav", NULL) == GF_OK);
        }
        world_destroy(&world);
        return 0;
    }
"""


def test_the_manuals_example_is_true(tmp_path):
    blocks = dict(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.DOTALL))
    program = build(generate(tmp_path, blocks["toml"]), EXAMPLE)
    check([program], cwd=tmp_path)
    ships = decoded((tmp_path / "world.sav").read_bytes())["fields"]["ships"]
    for key in ("generations", "free", "live"):
        assert f'"{key}": u32{untyped(ships[key])}' in blocks["text"]
    assert f'"first_generation": {ships["first_generation"]},' in blocks["text"]
    assert values(ships["objects"]) == {"position": [1, 2, 5, 6], "hull": [100, 80]}
    check([sys.executable, write(tmp_path / "edit.py", blocks["python"])], cwd=tmp_path)
    check([program, "world.sav"], cwd=tmp_path)

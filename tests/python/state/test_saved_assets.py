"""Assets in a save go by name, through the content manager."""

from crafted_saves import decoded, values
from harness import ROOT, build, check, generate

COMPAT = ROOT / "tests/compat"
STATE = """
[type.Chest.fields]
loot = "asset<Item>"
icons = "asset<GfTexture2D>[2]"
[pool.Chest]

[state.World]
hooks = ["check"]
[state.World.fields]
weapon = "asset<Weapon>"
lines = "asset<Lines>"
chests = "pool<Chest>"
"""
MAIN = """
    #include <assert.h>

    #include "game.h"

    static bool accepts = true;

    bool world_on_check(const World *loaded, uint32_t saved_version, void *context) {
        (void)saved_version;
        (void)context;
        assert(loaded->weapon && loaded->lines->count > 0);
        return accepts;
    }

    static bool has(GfContent *content, size_t assets, size_t pinned) {
        GfContentStats stats = gf_content_stats(content);
        return stats.assets == assets && stats.pinned == pinned;
    }

    static bool fails(GfResult result, GfResult code, const GfError *error, const char *text) {
        return result == code && strstr(error->message, text);
    }

    int main(int count, char **arguments) {
        GfContent content, empty;
        World world, fields, alone, elsewhere;
        GfError error;
        assert(!game_content_init(&content, &(GfContentConfig){.root = arguments[count - 1]}));
        assert(!game_content_init(&empty, NULL));
        assert(!world_init(&world, &(GfStateConfig){.content = &content}));
        assert(!world_init(&elsewhere, &(GfStateConfig){.content = &empty}));
        assert(!world_init(&alone, NULL));

        Chest *chest = chest_acquire(&world.chests);
        uint64_t sum = world_checksum(&world);
        world.weapon = weapon_load(&content, "items/axe");
        world.lines = lines_load(&content, "lines");
        chest->loot = &world.weapon->base;
        chest->icons[1] = world.weapon->base.icon;
        assert(world_checksum(&world) == sum && has(&content, 3, 2));
        assert(!world_save_file(&world, "world.sav", &error));

        /* What is loaded already gains no pin. */
        assert(!world_load_file(&world, "world.sav", &error) && has(&content, 3, 2));

        gf_content_unload_all(&content);
        accepts = false;
        assert(world_load_file(&world, "world.sav", &error) == GF_ERR_HOOK && has(&content, 0, 0));
        accepts = true;
        assert(!world_load_file(&world, "world.sav", &error) && has(&content, 3, 3));
        CHEST_EACH(loaded, &world.chests) {
            assert(loaded->loot == &world.weapon->base && !loaded->icons[0]);
            assert(loaded->icons[1] == world.weapon->base.icon);
        }
        assert(!world_peek_file(&fields, "world.sav", &error) && !fields.weapon);

        GfResult result = world_load_file(&elsewhere, "world.sav", &error);
        assert(fails(result, GF_ERR_NOT_FOUND, &error, "cannot load World.weapon: 'items/axe'"));
        result = world_load_file(&alone, "world.sav", &error);
        assert(fails(result, GF_ERR_INVALID_ARGUMENT, &error, "has no content"));

        Item stray;
        chest_acquire(&world.chests)->loot = &stray;
        result = world_save_file(&world, "world.sav", &error);
        assert(fails(result, GF_ERR_FOREIGN, &error, "cannot save World.chests.loot"));

        world_destroy(&world);
        world_destroy(&alone);
        world_destroy(&elsewhere);
        gf_content_destroy(&content);
        gf_content_destroy(&empty);
        return 0;
    }
"""


def test_assets_go_by_name(tmp_path):
    generated = generate(tmp_path, (COMPAT / "schema.toml").read_text(encoding="utf-8") + STATE)
    check([build(generated, MAIN), COMPAT / "packed/0.1"], cwd=tmp_path)
    save = decoded((tmp_path / "world.sav").read_bytes())
    assert save["assets"] == ["items/axe", "lines", "art/dots"]
    assert values(save["fields"]["chests"]["objects"]) == {"loot": [1], "icons": [0, 3]}

/* Input: a save. Its CRC is repaired, so that it reaches the checks behind that. The four bytes
 * that the CRC replaces are the Options. */
#include <stdlib.h>
#include <string.h>

#include "gf_crc.h"
#include "saves/game.h"

enum { CRC_BYTES = 4, TICKS = 5 };

/* A zero is no failure, or no limit. */
typedef struct Options {
    uint8_t ticks_before;    /* Its fourth bit also rearranges the old game. */
    uint8_t failure_in_load; /* Which allocation fails. */
    uint8_t failure_in_restore;
    uint8_t load_kibibytes;
} Options;

typedef struct Record {
    uint64_t checksum;
    GfSave save;
} Record;

static Record record(const World *world) {
    Record made = {.checksum = world_checksum(world)};
    REQUIRE(world_save(world, &made.save, NULL) == GF_OK);
    return made;
}

static void require_same(const World *world, const Record *expected) {
    Record found = record(world);
    REQUIRE(found.checksum == expected->checksum);
    REQUIRE(found.save.size == expected->save.size);
    REQUIRE(memcmp(found.save.data, expected->save.data, found.save.size) == 0);
    gf_save_destroy(&found.save);
}

/* The game, a restore of it and a load of its save must all play on alike. */
static void play_on(Game *game) {
    World *world = &game->world;
    WorldSnapshot snapshot = {0};
    Record loaded = record(world);
    REQUIRE(world_snapshot(world, &snapshot) == GF_OK);
    game_play(game, TICKS);
    world_audit(world);
    Record played = record(world);

    REQUIRE(world_restore(world, &snapshot) == GF_OK);
    require_same(world, &loaded);
    game_play(game, TICKS);
    require_same(world, &played);

    GfError error;
    if (world_load(world, loaded.save.data, loaded.save.size, &error) != GF_OK) {
        fail(__FILE__, __LINE__, error.message);
    }
    require_same(world, &loaded);
    game_play(game, TICKS);
    require_same(world, &played);

    world_snapshot_destroy(&snapshot);
    gf_save_destroy(&loaded.save);
    gf_save_destroy(&played.save);
}

/* A restore whose create hook fails leaves another game, which must still be sound. */
static void play_roughly(Game *game, unsigned failure) {
    WorldSnapshot snapshot = {0};
    REQUIRE(world_snapshot(&game->world, &snapshot) == GF_OK);
    game_play(game, TICKS);
    game->failing_in = failure;
    GfResult result = world_restore(&game->world, &snapshot);
    game->failing_in = 0;
    REQUIRE(result == GF_OK || (failure && result == GF_ERR_HOOK));
    world_snapshot_destroy(&snapshot);
    world_audit(&game->world);
    game_rearrange(game);
    game_play(game, 1);
    play_on(game);
}

/* A name from the file must not reach a terminal or a log as control characters. */
static bool is_one_line(const char *message) {
    const unsigned char *at = (const unsigned char *)message;
    while (*at >= ' ' && *at != 0x7F) {
        at++;
    }
    return *message && !*at;
}

static uint8_t *copy_with_crc(const uint8_t *data, size_t size) {
    uint8_t *copy = malloc(size);
    REQUIRE(copy);
    memcpy(copy, data, size);
    uint32_t crc = gfi_crc32(copy, size - CRC_BYTES);
    for (size_t i = 1; i <= CRC_BYTES; i++, crc >>= 8) {
        copy[size - i] = (uint8_t)crc;
    }
    return copy;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < CRC_BYTES) {
        return 0;
    }
    Game game;
    Options options;
    memcpy(&options, data + size - CRC_BYTES, sizeof options);
    game_begin(&game, 1, (size_t)options.load_kibibytes << 10);
    game_play(&game, 2 + options.ticks_before % 8U);
    if (options.ticks_before & 8) {
        game_rearrange(&game);
    }
    Record before = record(&game.world);
    size_t assets = gf_content_stats(&game.content).assets;

    uint8_t *save = copy_with_crc(data, size);
    World peeked;
    GfError error = {0};
    GfResult peek = world_peek(&peeked, save, size, NULL);
    game.failing_in = options.failure_in_load;
    GfResult load = world_load(&game.world, save, size, &error);
    game.failing_in = 0;
    free(save);

    if (load == GF_OK) {
        REQUIRE(peek == GF_OK && peeked.seed == game.world.seed);
        if (!options.load_kibibytes) { /* A game that has grown may not load again within it. */
            play_on(&game);
            play_roughly(&game, options.failure_in_restore % 4U);
        }
        game_play(&game, 1);
    } else {
        REQUIRE(error.code == load && is_one_line(error.message));
        REQUIRE(load != GF_ERR_OUT_OF_MEMORY || game.has_failed_once);
        REQUIRE(gf_content_stats(&game.content).assets == assets);
        require_same(&game.world, &before);
        game_play(&game, 1);
    }
    gf_save_destroy(&before.save);
    game_end(&game);
    return 0;
}

/* The game's setup: its memory, its assets and the hooks that keep count of them. */
#include "game.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fail(const char *file, int line, const char *what) {
    (void)fprintf(stderr, "%s:%d: %s\n", file, line, what);
    abort();
}

static void report(void *context, GfResult code, const char *message) {
    (void)context;
    (void)code;
    fail(__FILE__, __LINE__, message);
}

static void *allocate(void *user, size_t size, size_t align) {
    Game *game = user;
    if (game->failing_in && --game->failing_in == 0) {
        game->has_failed_once = true;
        return NULL;
    }
    GfAllocator heap = gf_default_allocator();
    game->bytes += size;
    return heap.alloc(heap.user, size, align);
}

static void release(void *user, void *block, size_t size) {
    GfAllocator heap = gf_default_allocator();
    ((Game *)user)->bytes -= size;
    heap.free(heap.user, block, size);
}

/* Any name that starts with L is a label, and any that starts with C a count. */
static GfResult open_asset(void *user, const char *path, void **file, uint64_t *size) {
    static char label[] = "XNBd\5\0\x42\0\0\0\1\x2cMicrosoft.Xna.Framework.Content.StringReader"
                          "\0\0\0\0\0\1\3hey";
    static char count[] = "XNBd\5\0\x41\0\0\0\1\x2bMicrosoft.Xna.Framework.Content.Int32Reader"
                          "\0\0\0\0\0\1\7\0\0\0";
    (void)user;
    *file = *path == 'L' ? label : count;
    *size = *path == 'L' ? sizeof label - 1 : sizeof count - 1;
    return *path == 'L' || *path == 'C' ? GF_OK : GF_ERR_NOT_FOUND;
}

static GfResult read_asset(void *user, void *file, uint64_t offset, void *buffer, size_t size) {
    (void)user;
    memcpy(buffer, (char *)file + offset, size);
    return GF_OK;
}

bool enemy_on_create(Enemy *enemy, void *parent, void *context) {
    Game *game = context;
    (void)parent;
    enemy->body = allocate(game, sizeof *enemy->body, sizeof *enemy->body);
    if (enemy->body) {
        *enemy->body = 1;
        game->bodies++;
    }
    return enemy->body != NULL;
}

void enemy_on_destroy(Enemy *enemy, void *context) {
    Game *game = context;
    release(game, enemy->body, sizeof *enemy->body);
    game->bodies--;
}

/* Only earlier.toml asks for it. */
bool world_on_check(const World *loaded, uint32_t saved_version, void *context) {
    (void)context;
    world_audit(loaded);
    return saved_version != 0;
}

void world_on_load(World *world, uint32_t saved_version, void *context) {
    (void)saved_version;
    (void)context;
    world_audit(world);
}

void game_begin(Game *game, uint64_t seed, size_t max_load_memory) {
    *game = (Game){0};
    GfAllocator allocator = {allocate, release, game};
    GfContentConfig content = {.files = {.open = open_asset, .read = read_asset},
                               .allocator = allocator,
                               .report = report};
    GfStateConfig config = {allocator, report, game, &game->content, max_load_memory};
    World *world = &game->world;
    REQUIRE(space_content_init(&game->content, &content) == GF_OK);
    REQUIRE(world_init(world, &config) == GF_OK);
    world->seed = seed;
    REQUIRE(enemy_cache_add(&world->enemies, "bat", &(EnemyCacheDesc){.prewarm = 2}) == GF_OK);
    REQUIRE(enemy_cache_add(&world->enemies, "gap", NULL) == GF_OK);
    REQUIRE(enemy_cache_add(&world->enemies, "rat", &(EnemyCacheDesc){.expire_seconds = 1}) ==
            GF_OK);
    REQUIRE(enemy_cache_remove(&world->enemies, "gap") == GF_OK);
    REQUIRE(coin_cache_add(&world->coins, "\xff", NULL) == GF_OK);
}

void game_end(Game *game) {
    world_destroy(&game->world);
    gf_content_destroy(&game->content);
    REQUIRE(game->bodies == 0);
    REQUIRE(game->bytes == 0);
}

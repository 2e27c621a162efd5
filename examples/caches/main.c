/* Named pools of creatures: prefabs, prewarming, reuse, expiry and the end of a scene. */
#include <stdio.h>
#include <stdlib.h>

#include "dungeon.h"

enum { SCENE_CAVE = 1 };

/* Stands in for an engine. */
typedef struct Renderer {
    int32_t models_made;
    int32_t models_freed;
} Renderer;

bool creature_on_create(Creature *creature, void *parent, void *context) {
    (void)parent;
    Renderer *renderer = context;
    creature->model = ++renderer->models_made;
    return true;
}

void creature_on_destroy(Creature *creature, void *context) {
    (void)creature;
    Renderer *renderer = context;
    renderer->models_freed++;
}

static void require(bool succeeded) {
    if (!succeeded) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
}

static Creature *spawn(CreatureCache *cache, const char *name) {
    Creature *creature = creature_cache_get(cache, name);
    require(creature != NULL);
    printf("spawned a %s with %d health and model %d\n", creature->kind, (int)creature->health,
           (int)creature->model);
    return creature;
}

static void print_counts(const CreatureCache *cache, const char *when) {
    GfCacheStats stats = creature_cache_stats(cache, NULL);
    printf("%s: %zu live, %zu idle\n", when, stats.live, stats.idle);
}

int main(void) {
    Renderer renderer = {0};
    CreatureCache cache;
    require(creature_cache_init(&cache, &(GfCacheConfig){.context = &renderer}) == GF_OK);

    CreatureCacheDesc dogs = {.prefab = &(Creature){.kind = "dog", .health = 50}};
    CreatureCacheDesc bats = {
        .prefab = &(Creature){.kind = "bat", .health = 5},
        .scene = SCENE_CAVE,
        .prewarm = 3,
        .expire_seconds = 30,
    };
    require(creature_cache_add(&cache, "dog", &dogs) == GF_OK);
    require(creature_cache_add(&cache, "bat", &bats) == GF_OK);
    spawn(&cache, "dog");

    /* The second bat reuses the first: its health is reset, and its model is kept. */
    Creature *bat = spawn(&cache, "bat");
    bat->health = 0;
    creature_cache_put(&cache, bat);
    CreatureHandle target = creature_cache_handle(&cache, spawn(&cache, "bat"));
    print_counts(&cache, "in the cave");

    creature_cache_update(&cache, 60);
    print_counts(&cache, "a minute later");

    creature_cache_end_scene(&cache, SCENE_CAVE);
    printf("outside: %d models freed, and the bat's handle is %s\n", (int)renderer.models_freed,
           creature_cache_resolve(&cache, target) ? "live" : "stale");
    CREATURE_EACH(creature, &cache) {
        printf("the %s is still here\n", creature->kind);
    }

    creature_cache_destroy(&cache);
    return EXIT_SUCCESS;
}

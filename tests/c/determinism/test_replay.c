/* One random game gives the same handles and loops whatever the capacities, reserves, allocator and
 * platform. A hash of all that it sees stands for the game. */
#include "arena.h"
#include "replay.h"

/* Games rely on this value from release to release: their replays and saves do. */
#define GAME_HASH UINT64_C(0xDA7065D8E0147798)

enum { STEPS = 1500, MOST_KEPT = 4096 };

typedef enum Kind { STABLE, COMPACT, LARGE, ROW, CACHED, KIND_COUNT } Kind;

typedef struct SetUp {
    size_t capacity;
    GfAllocator allocator;
    uint64_t reserve_seed; /* 0: it never reserves. */
    uint32_t handle_seed;
} SetUp;

static const char *const names[] = {"bat", "rat", "cat"};

static struct Game {
    ReplayPools pools;
    CachedCache cache;
    uint64_t kept[KIND_COUNT][MOST_KEPT]; /* The bits of handles, some of them stale. */
    uint32_t kept_count[KIND_COUNT];
    uint32_t last_id;
    uint64_t seed, reserve_seed, hash;
} game;

static uint32_t roll(uint32_t bound) {
    return test_random(&game.seed, bound);
}

static void see(uint64_t value) {
    game.hash = (game.hash ^ value) * UINT64_C(0x100000001B3);
    game.hash ^= game.hash >> 32;
}

static uint64_t acquire_row(void) {
    Row row = {++game.last_id};
    return row_handle_bits(row_acquire_copy(&game.pools.row, &row));
}

static uint64_t get_cached(void) {
    Cached *cached = cached_cache_get(&game.cache, names[roll(COUNT_OF(names))]);
    cached->base.id = ++game.last_id;
    return cached_handle_bits(cached_cache_handle(&game.cache, cached));
}

/* Each type starts with a Thing. */
static void *numbered(void *object) {
    if (object) {
        ((Thing *)object)->id = ++game.last_id;
    }
    return object;
}

/* `type` is the start of a type's function names, and its member of the pools. */
#define ACQUIRE(type) \
    type##_handle_bits(type##_handle(&game.pools.type, numbered(type##_acquire(&game.pools.type))))

static void acquire(Kind kind) {
    uint64_t bits = kind == STABLE    ? ACQUIRE(stable)
                    : kind == COMPACT ? ACQUIRE(compact)
                    : kind == LARGE   ? ACQUIRE(large)
                    : kind == ROW     ? acquire_row()
                                      : get_cached();
    see(bits);
    if (game.kept_count[kind] < MOST_KEPT) {
        game.kept[kind][game.kept_count[kind]++] = bits;
    }
}

#define RESOLVE(type, bits) type##_resolve(&game.pools.type, type##_handle_from_bits(bits))

/* It goes by pointer, so that the pool must find the block of each address. */
static GfResult release_by_bits(Kind kind, uint64_t bits) {
    bool later = roll(4) == 0;
    if (kind == STABLE && RESOLVE(stable, bits)) {
        return (later ? stable_release_later : stable_release)(&game.pools.stable,
                                                               RESOLVE(stable, bits));
    }
    if (kind == COMPACT && RESOLVE(compact, bits)) {
        return (later ? compact_release_later : compact_release)(&game.pools.compact,
                                                                 RESOLVE(compact, bits));
    }
    if (kind == LARGE && RESOLVE(large, bits)) {
        return large_release(&game.pools.large, RESOLVE(large, bits));
    }
    if (kind == ROW && row_index(&game.pools.row, row_handle_from_bits(bits)) != SIZE_MAX) {
        return row_release_handle(&game.pools.row, row_handle_from_bits(bits));
    }
    Cached *cached = cached_cache_resolve(&game.cache, cached_handle_from_bits(bits));
    return kind == CACHED && cached ? cached_cache_put(&game.cache, cached) : GF_ERR_STALE;
}

static void release(Kind kind) {
    if (game.kept_count[kind]) {
        uint64_t *chosen = &game.kept[kind][roll(game.kept_count[kind])];
        see((uint64_t)release_by_bits(kind, *chosen));
        *chosen = game.kept[kind][--game.kept_count[kind]];
    }
}

/* The game cannot tell that this happened. */
static void reserve_now_and_then(void) {
    if (game.reserve_seed && test_random(&game.reserve_seed, 16) == 0) {
        size_t spare = test_random(&game.reserve_seed, 700);
        stable_pool_reserve(&game.pools.stable, spare);
        compact_pool_reserve(&game.pools.compact, spare);
        large_pool_reserve(&game.pools.large, spare / 16);
        row_pool_reserve(&game.pools.row, spare);
    }
}

static void visit(Kind kind, uint32_t id, uint32_t one_in) {
    see(id);
    if (roll(one_in) == 0) {
        release(kind);
    }
    if (roll(one_in) == 0) {
        reserve_now_and_then();
        acquire(kind);
    }
}

static void loop(Kind kind) {
    uint32_t one_in = 1U << roll(8);
    if (kind == STABLE) {
        STABLE_EACH(stable, &game.pools.stable) {
            visit(kind, stable->base.id, one_in);
        }
    } else if (kind == COMPACT) {
        COMPACT_EACH(compact, &game.pools.compact) {
            visit(kind, compact->base.id, one_in);
        }
    } else if (kind == LARGE) {
        LARGE_EACH(large, &game.pools.large) {
            LARGE_EACH_AFTER(other, large, &game.pools.large) {
                visit(kind, other->base.id, 8 * one_in);
            }
            if (roll(4) == 0) {
                break;
            }
        }
    } else if (kind == CACHED) {
        CACHED_EACH(cached, &game.cache) {
            visit(kind, cached->base.id, one_in);
        }
    } else {
        for (size_t row = 0; row < row_columns(&game.pools.row).count; row++) {
            see(row_columns(&game.pools.row).id[row]);
        }
    }
}

static void add_named_pool(size_t name) {
    CachedCacheDesc desc = {.prewarm = roll(20), .expire_seconds = (float)name};
    assert_int_equal(cached_cache_add(&game.cache, names[name], &desc), GF_OK);
}

static void tend_cache(void) {
    size_t name = roll(COUNT_OF(names));
    cached_cache_update(&game.cache, 1.0F / 3);
    if (roll(8) == 0) {
        assert_int_equal(cached_cache_trim(&game.cache, names[name], roll(10)), GF_OK);
    } else if (roll(8) == 0) {
        assert_int_equal(cached_cache_remove(&game.cache, names[name]), GF_OK);
        add_named_pool(name);
    }
}

static void step(void) {
    Kind kind = (Kind)roll(KIND_COUNT);
    uint32_t choice = roll(400), burst = 1U << roll(kind == LARGE ? 6 : 10);
    reserve_now_and_then();
    if (choice < 280) {
        while (burst--) {
            (choice < 170 ? acquire : release)(kind);
        }
    } else if (choice < 340) {
        loop(kind);
    } else if (choice < 370) {
        tend_cache();
    } else if (choice < 399) {
        assert_int_equal(replay_pools_flush(&game.pools), GF_OK);
    } else {
        assert_int_equal(replay_pools_clear(&game.pools), GF_OK);
    }
}

static uint64_t play(uint64_t seed, SetUp set_up) {
    memset(&game, 0, sizeof game);
    game.seed = seed;
    game.reserve_seed = set_up.reserve_seed;
    GfPoolConfig pool = {set_up.allocator, test_report, NULL, set_up.capacity, set_up.handle_seed};
    GfCacheConfig cache = {set_up.allocator, test_report, .capacity = set_up.capacity,
                           .handle_seed = set_up.handle_seed};
    assert_int_equal(replay_pools_init(&game.pools, &pool), GF_OK);
    assert_int_equal(cached_cache_init(&game.cache, &cache), GF_OK);
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        add_named_pool(name);
    }
    for (int i = 0; i < STEPS; i++) {
        step();
    }
    GfNamedPoolStats rows[REPLAY_POOL_COUNT];
    for (size_t i = replay_pools_stats(&game.pools, rows, REPLAY_POOL_COUNT); i-- > 0;) {
        assert_true(rows[i].stats.peak > 100);
        see(rows[i].stats.peak);
        see(rows[i].stats.refused);
    }
    cached_cache_destroy(&game.cache);
    replay_pools_destroy(&game.pools);
    assert_int_equal(test_reports.count, 0);
    return game.hash;
}

static void the_hash_is_the_same_on_every_platform(void **state) {
    (void)state;
    assert_int_equal(play(1, (SetUp){0}), GAME_HASH);
    assert_int_not_equal(play(1, (SetUp){.handle_seed = 1}), GAME_HASH);
}

static void capacities_and_reserves_change_nothing(void **state) {
    (void)state;
    static const size_t capacities[] = {1, 63, 64, 100, 3000};
    for (uint64_t seed = 2; seed <= 4; seed++) {
        uint64_t expected = play(seed, (SetUp){0});
        for (size_t i = 0; i < COUNT_OF(capacities); i++) {
            TestHeap heap = {0};
            SetUp set_up = {capacities[i], test_allocator(&heap), .reserve_seed = (seed + i) % 3};
            assert_int_equal(play(seed, set_up), expected);
            assert_int_equal(heap.blocks, 0);
        }
    }
}

static void addresses_change_nothing(void **state) {
    (void)state;
    for (Placing placing = PACKED_UP; placing <= BOTH_ENDS; placing++) {
        Arena arena;
        SetUp set_up = {1 + 7 * (size_t)placing, .allocator = arena_open(&arena, placing)};
        assert_int_equal(play(1, set_up), GAME_HASH);
        arena_close(&arena);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hash_is_the_same_on_every_platform),
        cmocka_unit_test(capacities_and_reserves_change_nothing),
        cmocka_unit_test(addresses_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Random calls on a pool of any layout, against a list of what should be live. */
#include "rig.h"

enum { MAX_LIVES = 6000 };

static struct Model {
    BulletHandle handles[MAX_LIVES]; /* All that were issued, by the bullet's id. */
    bool is_live[MAX_LIVES];
    uint32_t issued;
    size_t live, peak, refused;
    size_t other_bytes; /* Held by the other pools. */
    bool has_wound;
    uint64_t seed;
} model;

static uint32_t roll(uint32_t bound) {
    return test_random(&model.seed, bound);
}

static void acquire(void) {
    if (model.issued == MAX_LIVES) {
        return;
    }
    size_t spare = STATS(bullet).spare, requests = heap.requests;
    BulletHandle handle = SPAWN(bullet);
    /* A slot that was cleared in its last life counts as spare until it is reached. */
    assert_true(!spare || heap.requests == requests || model.has_wound);
    if (!bullet_handle_bits(handle)) {
        assert_true(heap.refuse_all && heap.requests > requests);
        model.refused++;
        return;
    }
    assert_true(FIELD(bullet, handle, id) == 0 && FIELD(bullet, handle, damage) == 10);
    FIELD(bullet, handle, id) = model.issued;
    FIELD(bullet, handle, damage) = 0;
    model.handles[model.issued] = handle;
    model.is_live[model.issued++] = true;
    model.live++;
    model.peak = model.live > model.peak ? model.live : model.peak;
}

static void release(uint32_t id) {
    GfResult result = bullet_release_handle(&pools.bullet, model.handles[id]);
    assert_int_equal(result, model.is_live[id] ? GF_OK : GF_ERR_STALE);
    if (!model.is_live[id]) {
        assert_reported(GF_ERR_STALE, "Bullet");
    }
    model.live -= model.is_live[id];
    model.is_live[id] = false;
}

static void clear(void) {
    assert_int_equal(bullet_pool_clear(&pools.bullet), GF_OK);
    memset(model.is_live, 0, sizeof model.is_live);
    model.live = 0;
}

static void trim(void) {
    GfResult result = bullet_pool_trim(&pools.bullet);
    assert_true(result == GF_OK || (result == GF_ERR_OUT_OF_MEMORY && heap.refuse_all));
}

static void reserve(void) {
    size_t spare = roll(200), capacity = STATS(bullet).capacity;
    GfResult result = bullet_pool_reserve(&pools.bullet, spare);
    if (result == GF_OK) {
        assert_true(STATS(bullet).spare >= spare);
    } else {
        assert_true(result == GF_ERR_OUT_OF_MEMORY && heap.refuse_all);
        assert_int_equal(STATS(bullet).capacity, capacity);
    }
}

/* Visits what is live, and may change the pool on the way. */
static void visit(uint32_t id, bool *seen, uint32_t one_in) {
    assert_true(model.is_live[id] && !seen[id]);
    seen[id] = true;
    if (roll(one_in) == 0) {
        release(id);
    }
#ifndef LAYOUT_SOA
    if (roll(one_in) == 0) {
        uint32_t neighbour = id + 1 + roll(70);
        release(neighbour < model.issued ? neighbour : roll(model.issued));
    }
    if (roll(2 * one_in) == 0) {
        (roll(20) ? acquire : trim)();
    }
#endif
}

static void iterate(void) {
    bool seen[MAX_LIVES] = {false};
    uint32_t issued_before = model.issued, one_in = 1U << roll(10);
#ifdef LAYOUT_SOA
    BulletColumns columns = bullet_columns(&pools.bullet);
    for (size_t row = columns.count; row-- > 0;) {
        visit(columns.id[row], seen, one_in);
    }
#else
    BULLET_EACH(bullet, &pools.bullet) {
        visit(bullet->id, seen, one_in);
    }
#endif
    for (uint32_t id = 0; id < issued_before; id++) {
        assert_true(seen[id] || !model.is_live[id]);
    }
}

#ifndef LAYOUT_SOA
/* A loop after one of the listed objects goes on in the list's order, whatever its body does. */
static void iterate_after(void) {
    static Bullet *listed[MAX_LIVES];
    static uint32_t ids[MAX_LIVES];
    bool seen[MAX_LIVES] = {false};
    uint32_t count = (uint32_t)bullet_pool_list(&pools.bullet, listed, MAX_LIVES);
    assert_int_equal(count, model.live);
    if (!count) {
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        ids[i] = listed[i]->id;
    }
    uint32_t first = roll(count), next = first + 1;
    uint32_t issued_before = model.issued, one_in = 1U << roll(10);
    if (roll(2)) {
        release(ids[first]);
    }
    BULLET_EACH_AFTER(bullet, listed[first], &pools.bullet) {
        while (next < count && !model.is_live[ids[next]]) {
            next++;
        }
        if (bullet->id < issued_before) {
            assert_true(next < count && ids[next++] == bullet->id);
        }
        visit(bullet->id, seen, one_in);
    }
    for (; next < count; next++) {
        assert_false(model.is_live[ids[next]]);
    }
}
#endif

static void check(void) {
    GfPoolStats stats = STATS(bullet);
    assert_int_equal(stats.live, model.live);
    assert_int_equal(stats.peak, model.peak);
    assert_int_equal(stats.refused, model.refused);
    assert_int_equal(stats.acquired, model.issued);
    assert_int_equal(stats.released, model.issued - model.live);
    assert_int_equal(stats.live + stats.spare, stats.capacity);
    assert_int_equal(stats.bytes, heap.bytes - model.other_bytes);
    for (uint32_t id = 0; id < model.issued; id++) {
        if (IS_LIVE(bullet, model.handles[id]) != model.is_live[id] ||
            (model.is_live[id] && FIELD(bullet, model.handles[id], id) != id)) {
            fail_msg("the handle of bullet %u resolves wrongly", (unsigned)id);
        }
    }
}

static void step(bool may_wind) {
    uint32_t choice = roll(100), burst = 1U << roll(9);
    heap.refuse_all = roll(6) == 0;
    if (choice < 35 || !model.issued) {
        while (burst--) {
            acquire();
        }
    } else if (choice < 60) {
        for (uint32_t id = roll(model.issued); burst-- && id < model.issued; id++) {
            release(id);
        }
#ifndef LAYOUT_SOA
    } else if (choice < 66) {
        iterate_after();
#endif
    } else if (choice < 75) {
        iterate();
    } else if (choice < 93) {
        (choice < 85 ? trim : choice < 90 ? reserve : clear)();
    } else if (may_wind && model.is_live[model.issued - 1]) {
        model.handles[model.issued - 1] = WIND(bullet, model.handles[model.issued - 1]);
        model.has_wound = true;
    }
}

static void random_calls_match_the_model(void **state) {
    for (uint64_t seed = 1; seed <= 24; seed++) {
        bullet_pool_destroy(&pools.bullet);
        model = (struct Model){.seed = seed, .other_bytes = heap.bytes};
        GfPoolConfig config = config_with(1 + roll(1U << (seed % 12)));
        assert_int_equal(bullet_pool_init(&pools.bullet, &config), GF_OK);
        while (model.issued < MAX_LIVES) {
            step(seed > 12);
            check();
        }
        rig_tear_down(state);
        rig_set_up(state);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(random_calls_match_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

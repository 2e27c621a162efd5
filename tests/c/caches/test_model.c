/* Random calls from outside and from inside every hook, against a model that allows each hook only
 * where the rules call for it. */
#include "rig.h"

enum { MAX_OBJECTS = 400, MAX_POOLS = 2000, MAX_DEPTH = 3 };

typedef enum Stage { GONE, IN_HOOK, IDLE, LIVE } Stage;

typedef struct Pool {
    EnemyCacheDesc desc;
    EnemyCacheId id;
    bool is_open, is_prewarming;
    GfCacheStats stats;
} Pool;

typedef struct Object {
    Stage stage;
    Pool *pool;
    Enemy *enemy;
    EnemyHandle handle, last_handle;
    float idle_since;
} Object;

static const char *const names[] = {"orc", "imp", "wyrm", "troll", "bat"};

static struct Model {
    Pool pools[MAX_POOLS];
    size_t pool_count;
    Pool *named[COUNT_OF(names)];
    Object objects[2 * MAX_OBJECTS]; /* By number. */
    Object *being_put;
    float now;
    bool updating, trimming;
    int depth;
    uint64_t seed;
} model;

static uint32_t roll(uint32_t bound) {
    return test_random(&model.seed, bound);
}

static Pool *open_pool(size_t name) {
    return model.named[name] && model.named[name]->is_open ? model.named[name] : NULL;
}

static bool has_expired(const Object *object) {
    float lifetime = object->pool->desc.expire_seconds;
    return object->stage == IDLE && lifetime > 0 && model.now - object->idle_since >= lifetime;
}

static void move(Object *object, Stage stage) {
    GfCacheStats *stats = &object->pool->stats;
    stats->idle = stats->idle - (object->stage == IDLE) + (stage == IDLE);
    stats->live = stats->live - (object->stage == LIVE) + (stage == LIVE);
    object->stage = stage;
    object->idle_since = model.now;
}

static void add_at_random(size_t name) {
    Pool *pool = model.named[name] = &model.pools[model.pool_count++];
    Enemy prefab = {.health = (int32_t)(pool - model.pools)};
    *pool = (Pool){{&prefab, pool, .scene = roll(3)}, .is_open = true, .is_prewarming = true};
    pool->desc.max_idle = 1 + roll(12);
    pool->desc.prewarm = model.depth ? 0 : roll(5);
    pool->desc.expire_seconds = (float)roll(4);
    GfResult result = enemy_cache_add(&cache, names[name], &pool->desc);
    pool->is_prewarming = false;
    pool->is_open = result == GF_OK;
    pool->id = enemy_cache_find(&cache, names[name]);
    assert_true(result == GF_OK || (result == GF_ERR_OUT_OF_MEMORY && rig.heap.refuse_all));
}

static void get_from(size_t name) {
    Pool *pool = model.named[name];
    bool may_fail = model.depth || rig.heap.refuse_all || rig.failing_number > rig.numbered;
    uint64_t puts = pool->stats.released;
    Enemy *enemy =
        roll(2) ? enemy_cache_get(&cache, names[name]) : enemy_cache_get_by_id(&cache, pool->id);
    assert_true(enemy ? enemy->parent == pool && model.objects[enemy->number].stage == LIVE
                      : may_fail || pool->stats.released > puts);
}

static void use_at_random(void) {
    size_t name = roll(COUNT_OF(names));
    uint32_t recent = rig.numbered < 30 ? rig.numbered : 30;
    Object *object = &model.objects[rig.numbered - roll(roll(2) ? recent : rig.numbered)];
    if (object->stage == LIVE) {
        model.being_put = object;
        put(object->enemy);
    } else if (!open_pool(name)) {
        if (model.pool_count < MAX_POOLS) {
            add_at_random(name);
        }
    } else if (!model.named[name]->is_prewarming && rig.numbered < MAX_OBJECTS) {
        get_from(name);
    }
}

static void meddle(void) {
    model.depth++;
    while (model.depth <= MAX_DEPTH && roll(5) == 0) {
        use_at_random();
    }
    model.depth--;
}

static void in_create(Object *object, Enemy *enemy) {
    Pool *pool = enemy->parent;
    bool fails = enemy->number == rig.failing_number;
    assert_true(pool->is_open && enemy->health == pool - model.pools);
    assert_true(pool->is_prewarming || model.updating || model.trimming || pool->stats.idle == 0);
    *object = (Object){IN_HOOK, pool, .enemy = enemy};
    meddle();
    pool->stats.created += !fails;
    move(object, fails ? GONE : IDLE);
}

static void in_get(Object *object, Enemy *enemy) {
    assert_true(object->stage == IDLE && enemy->health == object->pool - model.pools);
    enemy->health = -1;
    object->handle = enemy_cache_handle(&cache, enemy);
    object->pool->stats.acquired++;
    move(object, LIVE);
    meddle();
}

static void in_put(Object *object) {
    assert_true(object->stage == LIVE && (object == model.being_put || !object->pool->is_open));
    assert_null(enemy_cache_resolve(&cache, object->handle));
    object->last_handle = object->handle;
    object->pool->stats.released++;
    move(object, IN_HOOK);
    meddle();
    move(object, IDLE);
}

static void in_destroy(Object *object) {
    Pool *pool = object->pool;
    assert_int_equal(object->stage, IDLE);
    assert_true(!pool->is_open || pool->stats.idle > pool->desc.max_idle ||
                (model.updating && has_expired(object)) || model.trimming ||
                (pool->is_prewarming && rig.heap.refuse_all));
    pool->stats.destroyed++;
    move(object, GONE);
    meddle();
}

static void in_hook(Hook hook, Enemy *enemy) {
    Object *object = &model.objects[enemy->number];
    if (hook == CREATE || hook == GET) {
        (hook == CREATE ? in_create : in_get)(object, enemy);
    } else {
        (hook == PUT ? in_put : in_destroy)(object);
    }
}

static void check(void) {
    size_t live = 0, visits = 0;
    for (size_t number = 1; number <= rig.numbered; number++) {
        const Object *object = &model.objects[number];
        assert_true(object->stage == GONE || (object->pool->is_open && !has_expired(object)));
        assert_ptr_equal(enemy_cache_resolve(&cache, object->handle),
                         object->stage == LIVE ? object->enemy : NULL);
        assert_null(enemy_cache_resolve(&cache, object->last_handle));
        live += object->stage == LIVE;
    }
    Enemy *listed[2 * MAX_OBJECTS];
    assert_int_equal(enemy_cache_list_live(&cache, listed, COUNT_OF(listed)), live);
    ENEMY_EACH(enemy, &cache) {
        assert_int_equal(model.objects[enemy->number].stage, LIVE);
        assert_ptr_equal(enemy, listed[visits++]);
    }
    if (live) {
        size_t at = roll((uint32_t)live);
        ENEMY_EACH_AFTER(enemy, listed[at], &cache) {
            assert_ptr_equal(enemy, listed[++at]);
        }
        assert_int_equal(at, live - 1);
    }
    GfCacheStats all = enemy_cache_stats(&cache, NULL);
    assert_true(visits == live && all.live == live && all.idle == rig.existing - live);
    assert_int_equal(all.bytes, rig.heap.bytes);
    for (size_t name = 0; name < COUNT_OF(names); name++) {
        const Pool *pool = open_pool(name);
        GfCacheStats stats = enemy_cache_stats(&cache, names[name]);
        assert_int_equal(enemy_cache_contains(&cache, names[name]), pool != NULL);
        if (pool) {
            assert_true(stats.live == pool->stats.live && stats.idle == pool->stats.idle);
            assert_true(stats.created == pool->stats.created && stats.idle <= pool->desc.max_idle);
            assert_int_equal(stats.acquired, pool->stats.acquired);
        }
    }
}

static void end_scene(uint32_t scene) {
    for (size_t i = 0; i < model.pool_count; i++) {
        model.pools[i].is_open &= model.pools[i].desc.scene != scene;
    }
    assert_int_equal(enemy_cache_end_scene(&cache, scene), GF_OK);
}

/* Hooks may make more objects idle, so the counts are exact only if they keep still. */
static void trim(size_t name, bool is_exact) {
    size_t keep = roll(4), before[COUNT_OF(names)];
    bool every_pool = !open_pool(name);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        before[i] = open_pool(i) ? open_pool(i)->stats.idle : 0;
    }
    model.trimming = true;
    model.depth = is_exact ? MAX_DEPTH : 0;
    assert_int_equal(enemy_cache_trim(&cache, every_pool ? NULL : names[name], keep), GF_OK);
    model.depth = 0;
    model.trimming = false;
    for (size_t i = 0; is_exact && i < COUNT_OF(names); i++) {
        bool is_cut = (every_pool || i == name) && before[i] > keep;
        assert_int_equal(enemy_cache_stats(&cache, names[i]).idle, is_cut ? keep : before[i]);
    }
}

static void step(void) {
    uint32_t choice = roll(100), name = roll(COUNT_OF(names));
    rig.heap.refuse_all = roll(8) == 0;
    rig.failing_number = 0;
    if (choice < 6) {
        float seconds = (float)roll(4) / 2;
        model.now += seconds;
        model.updating = true;
        enemy_cache_update(&cache, seconds);
        model.updating = false;
    } else if (choice < 7) {
        end_scene(1 + roll(2));
    } else if (choice < 9 && open_pool(name)) {
        model.named[name]->is_open = false;
        assert_int_equal(enemy_cache_remove(&cache, names[name]), GF_OK);
    } else if (choice < 14 && open_pool(name)) {
        rig.failing_number = rig.numbered + 1;
        get_from(name);
    } else if (choice < 17) {
        trim(name, roll(2));
    } else {
        use_at_random();
    }
}

static void random_calls_from_every_hook_match_the_model(void **state) {
    for (uint64_t seed = 1; seed <= 40; seed++) {
        memset(&model, 0, sizeof model);
        model.seed = seed;
        rig.in_hook = in_hook;
        while (rig.numbered < MAX_OBJECTS) {
            step();
            check();
        }
        rig.in_hook = NULL;
        rig_tear_down(state);
        rig_set_up(state);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {RIG_TEST(random_calls_from_every_hook_match_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

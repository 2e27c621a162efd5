/* Runs one hot path a known number of times, for tests/python/pools/test_instruction_counts.py.
 * Only what runs inside `measure` is counted. */
#include <stdio.h>

#include "counts.h"

enum { COUNT = 4096 };

static CountsPools pools;
static CachedCache cache;
static JobTasks jobs;
static void *objects[COUNT];
static StableHandle handles[COUNT];
static GfStart start_result;

static void touch(const void *pointer) {
    __asm__ volatile("" : : "r"(pointer) : "memory");
}

GfStart job_agent_start(JobAgent *agent, JobTask *task) {
    (void)agent;
    (void)task;
    return start_result;
}

void job_agent_update(JobAgent *agent, JobTask *task, float dt, float real_dt) {
    (void)agent;
    (void)dt;
    (void)real_dt;
    task->data.ticks++;
}

#define BURST(acquire, release)          \
    for (size_t i = 0; i < COUNT; i++) { \
        touch(objects[i] = (acquire));   \
    }                                    \
    for (size_t i = 0; i < COUNT; i++) { \
        touch(&objects[i] + (release));  \
    }

static void stable_burst(void) {
    BURST(stable_acquire(&pools.stable), stable_release(&pools.stable, objects[i]))
}

static void compact_burst(void) {
    BURST(compact_acquire(&pools.compact), compact_release(&pools.compact, objects[i]))
}

static void front_burst(void) {
    SharedLocal local;
    shared_local_init(&local, &pools.shared);
    BURST(shared_local_acquire(&local), shared_local_release(&local, objects[i]))
    shared_local_flush(&local);
}

static void cache_burst(void) {
    CachedCacheId id = cached_cache_find(&cache, "enemy");
    BURST(cached_cache_get_by_id(&cache, id), cached_cache_put(&cache, objects[i]))
}

static void soa_burst(void) {
    BURST((row_acquire(&pools.row), NULL), row_release_at(&pools.row, 0))
}

static void fill_pools(void) {
    for (size_t i = 0; i < COUNT; i++) {
        handles[i] = stable_handle(&pools.stable, stable_acquire(&pools.stable));
        compact_acquire(&pools.compact);
    }
}

static void resolve(void) {
    for (size_t i = 0; i < COUNT; i++) {
        touch(stable_resolve(&pools.stable, handles[i]));
    }
}

static void stable_each(void) {
    STABLE_EACH(object, &pools.stable) {
        object->base.position.x += object->base.velocity.x;
    }
}

static void compact_each(void) {
    COMPACT_EACH(object, &pools.compact) {
        object->base.position.x += object->base.velocity.x;
    }
}

static void clear(void) {
    stable_pool_clear(&pools.stable);
    compact_pool_clear(&pools.compact);
}

static void stable_refill(void) {
    stable_pool_clear(&pools.stable);
    for (size_t i = 0; i < COUNT; i++) {
        touch(stable_acquire(&pools.stable));
    }
}

static void compact_refill(void) {
    compact_pool_clear(&pools.compact);
    for (size_t i = 0; i < COUNT; i++) {
        touch(compact_acquire(&pools.compact));
    }
}

static void update(void) {
    job_tasks_update(&jobs, 0, 0);
}

static void run_tasks(void) {
    for (int32_t i = 0; i < COUNT; i++) {
        job_tasks_add(&jobs, i % 8, 0);
    }
    update();
}

static void start_agents(void) {
    start_result = GF_START_RESUME;
    run_tasks();
}

static const struct {
    const char *name;
    void (*prepare)(void);
    void (*run)(void);
} paths[] = {
    {"stable", stable_burst, stable_burst},
    {"compact", compact_burst, compact_burst},
    {"front", front_burst, front_burst},
    {"cache", cache_burst, cache_burst},
    {"soa", soa_burst, soa_burst},
    {"resolve", fill_pools, resolve},
    {"stable_each", fill_pools, stable_each},
    {"compact_each", fill_pools, compact_each},
    {"clear", fill_pools, clear},
    {"stable_refill", stable_refill, stable_refill},
    {"compact_refill", compact_refill, compact_refill},
    {"tasks", run_tasks, run_tasks},
    {"agents", start_agents, update},
};

__attribute__((noinline)) void measure(void (*run)(void)) {
    run();
    touch(NULL);
}

/* The arguments are a path, and "sized" or "grown". */
int main(int argc, char **argv) {
    size_t capacity = argc == 3 && strcmp(argv[2], "sized") == 0 ? COUNT : 0;
    GfCacheConfig cache_config = {.capacity = capacity, .max_idle = COUNT};
    if (argc != 3 || counts_pools_init(&pools, &(GfPoolConfig){.capacity = capacity}) != GF_OK ||
        cached_cache_init(&cache, &cache_config) != GF_OK ||
        cached_cache_add(&cache, "enemy", NULL) != GF_OK || job_tasks_init(&jobs, NULL) != GF_OK) {
        return 1;
    }
    for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
        if (strcmp(argv[1], paths[i].name) == 0) {
            paths[i].prepare();
            measure(paths[i].run);
            printf("%d\n", COUNT);
            return 0;
        }
    }
    return 1;
}

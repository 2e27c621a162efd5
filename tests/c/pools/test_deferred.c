/* release_later and the flushes: their rules, and random calls against a queue. */
#include "deferred.h"
#include "support.h"
#include "wind.h"

enum { MAX_SHIPS = 3000 };

typedef enum Stage { GONE, LIVE, WAITING, IN_HOOK } Stage;

static TestHeap heap;
static DeferredPools pools;

static struct Model {
    Ship *ships[MAX_SHIPS]; /* By id. */
    ShipHandle handles[MAX_SHIPS];
    Stage stages[MAX_SHIPS];
    uint32_t queue[MAX_SHIPS];
    uint32_t issued, queued, flushed;
    size_t live, peak, drones_ended;
    bool clearing;
    void (*in_hook)(void);
    uint64_t seed;
} model;

static int set_up(void **state) {
    (void)state;
    heap = (TestHeap){0};
    memset(&model, 0, sizeof model);
    GfPoolConfig config = {test_allocator(&heap), test_report, .capacity = 2};
    return (int)deferred_pools_init(&pools, &config);
}

static int tear_down(void **state) {
    (void)state;
    model.clearing = true;
    deferred_pools_destroy(&pools);
    for (uint32_t id = 0; id < model.issued; id++) {
        assert_int_equal(model.stages[id], GONE);
    }
    assert_int_equal(heap.blocks, 0);
    assert_int_equal(test_reports.count, 0);
    return 0;
}

static Ship *acquire(void) {
    Ship *ship = model.issued < MAX_SHIPS ? ship_acquire(&pools.ship) : NULL;
    if (ship) {
        ship->id = model.issued++;
        model.ships[ship->id] = ship;
        model.handles[ship->id] = ship_handle(&pools.ship, ship);
        model.stages[ship->id] = LIVE;
        model.peak = ++model.live > model.peak ? model.live : model.peak;
    }
    return ship;
}

static void release_later(Ship *ship) {
    size_t requests = heap.requests;
    assert_int_equal(ship_release_later(&pools.ship, ship), GF_OK);
    assert_int_equal(heap.requests, requests);
    if (model.stages[ship->id] == LIVE) {
        model.stages[ship->id] = WAITING;
        model.queue[model.queued++] = ship->id;
        model.live--;
    }
}

void ship_on_release(Ship *ship, void *context) {
    (void)context;
    if (model.stages[ship->id] == WAITING) {
        assert_int_equal(ship->id, model.queue[model.flushed++]);
    } else {
        assert_int_equal(model.stages[ship->id], LIVE);
        model.live--;
    }
    model.stages[ship->id] = IN_HOOK;
    if (ship->drone) {
        assert_int_equal(drone_release_later(&pools.drone, ship->drone), GF_OK);
    }
    if (model.in_hook) {
        model.in_hook();
    }
    model.stages[ship->id] = GONE;
}

void drone_on_release(Drone *drone, void *context) {
    (void)context;
    model.drones_ended++;
    if (drone->ship && model.stages[drone->ship->id] == LIVE) {
        release_later(drone->ship);
    }
}

static void a_waiting_object_is_stale_and_readable(void **state) {
    (void)state;
    Shell *shell = shell_acquire(&pools.shell);
    ShellHandle handle = shell_handle(&pools.shell, shell);
    shell->id = 7;
    assert_int_equal(shell_release_later(&pools.shell, shell), GF_OK);
    assert_int_equal(shell_release_later(&pools.shell, shell), GF_OK);
    assert_null(shell_resolve(&pools.shell, handle));
    assert_int_equal(shell_pool_list(&pools.shell, NULL, 0), 0);
    assert_ptr_not_equal(shell_acquire(&pools.shell), shell);
    assert_int_equal(shell->id, 7);
    assert_int_equal(shell_release(&pools.shell, shell), GF_ERR_DOUBLE_RELEASE);
    assert_reported(GF_ERR_DOUBLE_RELEASE, "Shell");
    assert_int_equal(shell_pool_flush(&pools.shell), GF_OK);
    assert_int_equal(shell_release_later(&pools.shell, shell), GF_ERR_DOUBLE_RELEASE);
    assert_reported(GF_ERR_DOUBLE_RELEASE, "Shell");
    assert_int_equal(shell_release_later(&pools.shell, NULL), GF_ERR_FOREIGN);
    assert_reported(GF_ERR_FOREIGN, "Shell");
    assert_ptr_equal(shell_acquire(&pools.shell), shell);
}

static void a_waiting_object_counts_against_the_limit(void **state) {
    (void)state;
    Shell *shells[3];
    assert_int_equal(shell_acquire_many(&pools.shell, shells, 3), 3);
    assert_int_equal(shell_release_later(&pools.shell, shells[2]), GF_OK);
    assert_null(shell_acquire(&pools.shell));
    assert_int_equal(shell_pool_reserve(&pools.shell, 1), GF_ERR_LIMIT);
    assert_int_equal(shell_pool_trim(&pools.shell), GF_OK);
    GfPoolStats stats = shell_pool_stats(&pools.shell);
    assert_true(stats.live == 2 && stats.spare == 0 && stats.refused == 1);
    assert_int_equal(shell_pool_flush(&pools.shell), GF_OK);
    assert_int_equal(shell_pool_stats(&pools.shell).spare, 1);
    assert_ptr_equal(shell_acquire(&pools.shell), shells[2]);
}

static void a_slot_in_its_last_life_waits_and_then_retires(void **state) {
    (void)state;
    Shell *shell = shell_acquire(&pools.shell), *others[3];
    wind_to_last_life(&pools.shell, shell_handle_bits(shell_handle(&pools.shell, shell)));
    assert_int_equal(shell_release_later(&pools.shell, shell), GF_OK);
    assert_int_equal(shell_release_later(&pools.shell, shell), GF_OK);
    assert_int_equal(shell_pool_flush(&pools.shell), GF_OK);
    assert_int_equal(shell_acquire_many(&pools.shell, others, 3), 2);
    assert_true(others[0] != shell && others[1] != shell);
}

static void try_to_flush(void) {
    assert_int_equal(ship_pool_flush(&pools.ship), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "flush");
    assert_int_equal(deferred_pools_flush(&pools), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "flush");
}

static void no_hook_may_flush(void **state) {
    (void)state;
    model.in_hook = try_to_flush;
    release_later(acquire());
    assert_int_equal(ship_release(&pools.ship, acquire()), GF_OK);
    assert_int_equal(model.flushed, 0);
    assert_int_equal(ship_pool_flush(&pools.ship), GF_OK);
    assert_int_equal(model.flushed, 1);
}

/* Each ship's hook defers a drone, whose hook defers the next ship. */
static void make_a_chain(void) {
    Ship *ship = acquire();
    for (int i = 0; i < 5; i++) {
        ship->drone = drone_acquire(&pools.drone);
        ship = ship->drone->ship = acquire();
    }
    release_later(model.ships[0]);
}

static void flushing_all_pools_goes_on_until_none_waits(void **state) {
    (void)state;
    make_a_chain();
    assert_int_equal(ship_pool_flush(&pools.ship), GF_OK);
    assert_true(model.flushed == 1 && model.drones_ended == 0);
    assert_int_equal(deferred_pools_flush(&pools), GF_OK);
    assert_true(model.flushed == 6 && model.drones_ended == 5);
}

static void clearing_all_pools_flushes_first(void **state) {
    (void)state;
    make_a_chain();
    acquire();
    assert_int_equal(deferred_pools_clear(&pools), GF_OK);
    assert_true(model.flushed == 6 && model.drones_ended == 5 && model.live == 0);
}

static void a_zeroed_pool_refuses_work(void **state) {
    (void)state;
    Shell *shell = shell_acquire(&pools.shell);
    shell_pool_destroy(&pools.shell);
    assert_int_equal(shell_pool_flush(&pools.shell), GF_OK);
    assert_int_equal(shell_release_later(&pools.shell, shell), GF_ERR_FOREIGN);
    assert_reported(GF_ERR_FOREIGN, "release");
}

static uint32_t roll(uint32_t bound) {
    return test_random(&model.seed, bound);
}

static void use_at_random(void) {
    uint32_t recent = model.issued < 300 ? model.issued : 300;
    uint32_t id = model.issued - 1 - roll(recent);
    if (!recent || model.stages[id] == GONE || roll(3) == 0) {
        assert_true(acquire() || heap.refuse_all || model.clearing || model.issued == MAX_SHIPS);
    } else if (model.stages[id] == LIVE && roll(4) == 0) {
        assert_int_equal(ship_release(&pools.ship, model.ships[id]), GF_OK);
    } else if (model.stages[id] != IN_HOOK) {
        release_later(model.ships[id]);
    }
}

static void meddle(void) {
    while (roll(3) == 0) {
        use_at_random();
    }
}

static void check(void) {
    size_t visits = 0;
    for (uint32_t id = 0; id < model.issued; id++) {
        bool resolves = ship_resolve(&pools.ship, model.handles[id]) != NULL;
        if (resolves != (model.stages[id] == LIVE) ||
            (model.stages[id] != GONE && model.ships[id]->id != id)) {
            fail_msg("ship %u is not as it should be", (unsigned)id);
        }
    }
    SHIP_EACH(ship, &pools.ship) {
        visits += model.stages[ship->id] == LIVE ? 1 : MAX_SHIPS;
    }
    GfPoolStats stats = ship_pool_stats(&pools.ship);
    assert_true(visits == model.live && stats.live == model.live);
    assert_int_equal(stats.peak, model.peak);
    assert_int_equal(stats.acquired, model.issued);
}

static void loop_and_meddle(void) {
    SHIP_EACH(ship, &pools.ship) {
        assert_int_equal(model.stages[ship->id], LIVE);
        meddle();
        if (roll(50) == 0) {
            assert_int_equal(ship_pool_flush(&pools.ship), GF_OK);
        }
    }
}

static void step(void) {
    uint32_t choice = roll(100);
    heap.refuse_all = roll(8) == 0;
    if (choice < 70) {
        for (uint32_t burst = 1U << roll(7); burst; burst--) {
            use_at_random();
        }
    } else if (choice < 77) {
        loop_and_meddle();
    } else if (choice < 85) {
        assert_int_equal(ship_pool_trim(&pools.ship), GF_OK);
    } else {
        model.clearing = choice >= 97;
        assert_int_equal((model.clearing ? ship_pool_clear : ship_pool_flush)(&pools.ship), GF_OK);
        assert_true(model.flushed == model.queued && (!model.clearing || !model.live));
        model.clearing = false;
    }
}

static void random_calls_match_the_model(void **state) {
    for (uint64_t seed = 1; seed <= 12; seed++) {
        model.seed = seed;
        model.in_hook = meddle;
        while (model.issued < MAX_SHIPS) {
            step();
            check();
        }
        tear_down(state);
        set_up(state);
    }
}

#define DEFERRED_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        DEFERRED_TEST(a_waiting_object_is_stale_and_readable),
        DEFERRED_TEST(a_waiting_object_counts_against_the_limit),
        DEFERRED_TEST(a_slot_in_its_last_life_waits_and_then_retires),
        DEFERRED_TEST(no_hook_may_flush),
        DEFERRED_TEST(flushing_all_pools_goes_on_until_none_waits),
        DEFERRED_TEST(clearing_all_pools_flushes_first),
        DEFERRED_TEST(a_zeroed_pool_refuses_work),
        DEFERRED_TEST(random_calls_match_the_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

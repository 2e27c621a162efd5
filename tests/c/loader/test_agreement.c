/* A background load does what a direct one does: the same values, hooks, errors and limits. */
#include <math.h>

#include "rig.h"

enum { ROOMS = 10, LOADS = 3 };

static World *const world = &rig.world;
static GfContent *const content = &rig.world.content;

typedef struct Outcome {
    GfError error;
    uint64_t digest;
    GfContentStats stats;
    char log[sizeof world->log];
} Outcome;

/* Mostly later rooms, so that most rounds have no cycle. */
static void add_names(char *out, uint64_t *seed, uint32_t room, uint32_t count, bool may_pin) {
    static const char *const odd[] = {"gone", "sky", "../out", "r0", "./r1", "x/../r9"};
    for (*out = '\0'; count > 0; count--) {
        out += sprintf(out, "%s", may_pin && test_random(seed, 2) ? " +" : " ");
        if (test_random(seed, 40) == 0) {
            out += sprintf(out, "%s", odd[test_random(seed, COUNT_OF(odd))]);
        } else {
            out += sprintf(out, "r%u", (unsigned)(room + 1 + test_random(seed, ROOMS - room)));
        }
    }
}

static void write_rooms(uint64_t *seed) {
    texture_file(world, "sky", 2);
    room_file(world, "r10", (RoomPlan){.floor = 1});
    for (uint32_t room = 0; room < ROOMS; room++) {
        char name[16], doors[128], wishes[128];
        snprintf(name, sizeof name, "r%u", (unsigned)room);
        add_names(doors, seed, room, test_random(seed, 5), false);
        add_names(wishes, seed, room, test_random(seed, 4) ? 0 : 2, true);
        RoomPlan plan = {NULL, doors, wishes, (int)test_random(seed, 3), 0};
        plan.floor = test_random(seed, 4) ? (int)test_random(seed, 200) : 1100;
        File *file = room_file(world, name, plan);
        uint32_t fault = test_random(seed, 60);
        if (fault == 0) {
            set_size(file, 11 + test_random(seed, (uint32_t)file->size - 11));
        } else if (fault == 1) {
            put(file, "b", 0);
        } else if (fault == 2) {
            file->data[4] = 3;
        }
    }
}

static GfContentConfig random_limits(uint64_t *seed) {
    GfContentConfig config = rig_content_config();
    config.max_depth = test_random(seed, 3) ? 0 : 2 + test_random(seed, 12);
    config.max_file_depth = test_random(seed, 3) ? 0 : 1 + test_random(seed, 6);
    config.max_asset_memory = test_random(seed, 3) ? 0 : 900 + test_random(seed, 1500);
    config.max_file_size = test_random(seed, 10) ? 0 : 4000;
    return config;
}

static uint64_t digest(const Room *room) {
    if (!room) {
        return 1;
    }
    uint64_t sum = digest(room->inner) * 31 + (uint64_t)room->granted;
    for (size_t i = 0; i < room->name.size; i++) {
        sum = sum * 31 + (uint8_t)room->name.data[i];
    }
    for (size_t i = 0; i < room->floor.count; i += 7) {
        sum = sum * 31 + room->floor.items[i];
    }
    for (size_t i = 0; i < room->doors.count; i++) {
        sum = sum * 31 + digest(room->doors.items[i]);
    }
    return sum;
}

static void observe(Outcome *outcome, GfAny asset, const GfError *error) {
    *outcome = (Outcome){*error, digest(room_from_any(asset)), gf_content_stats(content), ""};
    memcpy(outcome->log, world->log, sizeof outcome->log);
    world->log[0] = '\0';
}

/* The last outcome is that of destroying the manager. */
static void play(uint64_t seed, bool in_background, Outcome outcomes[LOADS + 1]) {
    static const char *const names[] = {"r0", "r1", "r2", "r4", "r7"};
    GfContentConfig config = random_limits(&seed);
    assert_int_equal(game_content_init(content, &config), GF_OK);
    world->refuse = test_random(&seed, 8) ? NULL : names[test_random(&seed, COUNT_OF(names))];
    for (size_t i = 0; i < LOADS; i++) {
        const char *name = names[test_random(&seed, COUNT_OF(names))];
        gf_content_set_scene(content, test_random(&seed, 2));
        if (in_background) {
            const Record *record = rig_load(name, 0);
            rig_run();
            observe(&outcomes[i], record->asset, &record->error);
        } else {
            GfAny asset = gf_content_load_any(content, name);
            observe(&outcomes[i], asset, gf_content_error(content));
        }
    }
    gf_content_end_scene(content, 1);
    gf_content_destroy(content);
    observe(&outcomes[LOADS], (GfAny){0}, gf_content_error(content));
}

static void compare_rounds(GfTasksConfig mode, uint64_t first, uint64_t last) {
    size_t codes[GF_ERR_TIMEOUT + 1] = {0};
    rig_begin(mode);
    for (uint64_t round = first; round < last; round++) {
        Outcome direct[LOADS + 1], background[LOADS + 1];
        uint64_t seed = round;
        write_rooms(&seed);
        fetch_tasks_set_budget(&rig.tasks, round % 4 ? INFINITY : 0);
        play(seed, false, direct);
        play(seed, true, background);
        for (size_t i = 0; i <= LOADS; i++) {
            assert_string_equal(background[i].error.message, direct[i].error.message);
            assert_int_equal(background[i].error.code, direct[i].error.code);
            assert_string_equal(background[i].log, direct[i].log);
            assert_int_equal(background[i].digest, direct[i].digest);
            assert_int_equal(background[i].stats.assets, direct[i].stats.assets);
            assert_int_equal(background[i].stats.pinned, direct[i].stats.pinned);
            codes[direct[i].error.code] += i < LOADS;
        }
        while (fetch_tasks_progress(&rig.tasks).abandoned) {
            rig_tick();
        }
    }
    rig_end();
    static const GfResult expected[] = {GF_OK,           GF_ERR_LIMIT,      GF_ERR_NOT_FOUND,
                                        GF_ERR_HOOK,     GF_ERR_WRONG_TYPE, GF_ERR_CORRUPT,
                                        GF_ERR_BAD_NAME, GF_ERR_CYCLE,      GF_ERR_UNSUPPORTED};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_int_not_equal(codes[expected[i]], 0);
    }
}

static void random_content_with_no_threads(void **state) {
    (void)state;
    compare_rounds((GfTasksConfig){.no_threads = true}, 0, 1000);
}

static void random_content_with_workers(void **state) {
    (void)state;
    compare_rounds((GfTasksConfig){0}, 1000, 1200);
}

static void many_missing_names_stay_within_the_memory_limit(void **state) {
    (void)state;
    enum { NAMES = 100000, LIMIT = 4 << 20 };
    rig_begin((GfTasksConfig){0});
    GfContentConfig config = rig_content_config();
    config.max_asset_memory = LIMIT;
    assert_int_equal(game_content_init(content, &config), GF_OK);
    File *file = new_file(world, "hall", REFLECTIVE("Room") ";$ListReader`1[[Sample.Room]]", 0);
    put(file, "v v vi", 1, 0, 2, NAMES);
    for (unsigned i = 0; i < NAMES; i++) {
        char name[16];
        snprintf(name, sizeof name, "%x", i);
        put(file, "s", name);
    }
    const Record *record = rig_load("hall", 0);
    rig_run();
    assert_contains(record->error.message, "Room.doors: needs '0': there is no file");
    size_t bound = file->size + 2 * (size_t)LIMIT;
    rig_end();
    assert_in_range(rig.heap.peak_bytes, 0, bound);
}

/* With so low a limit, one parse cannot note every name. */
static void a_file_may_wait_more_than_once(void **state) {
    (void)state;
    enum { NAMES = 1500 };
    static char doors[NAMES * 8];
    rig_begin((GfTasksConfig){.no_threads = true});
    GfContentConfig config = rig_content_config();
    config.max_asset_memory = 48 << 10;
    assert_int_equal(game_content_init(content, &config), GF_OK);
    for (int i = 0, used = 0; i < NAMES; i++) {
        used += sprintf(doors + used, " %d", i);
    }
    room_file(world, "hall", (RoomPlan){.doors = doors});
    world->stand_in = room_file(world, "cell", (RoomPlan){0});
    const Record *record = rig_load("hall", 0);
    rig_run();
    assert_true(record->successes == 1 && record->loaded == NAMES + 1 &&
                record->total == NAMES + 1);
    assert_int_equal(world->opened, NAMES + 1);
    rig_end();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_content_with_no_threads),
        cmocka_unit_test(random_content_with_workers),
        cmocka_unit_test(many_missing_names_stay_within_the_memory_limit),
        cmocka_unit_test(a_file_may_wait_more_than_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

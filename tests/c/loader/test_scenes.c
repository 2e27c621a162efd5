/* Scenes against a model: an asset is loaded exactly when a pin reaches it. */

#include "rig.h"

enum { ROOMS = 9, SCENES = 4 };

static World *const world = &rig.world;
static GfContent *const content = &rig.world.content;

/* Sets of rooms are bit masks. A room refers only to later ones. */
static struct Model {
    uint32_t in_file[ROOMS], broken;
    uint32_t refers_to[ROOMS]; /* As it was last read. */
    uint32_t pinned[SCENES];
    uint32_t current, ends[SCENES];
    int copies[ROOMS]; /* What the hooks have seen. */
    bool reloading;
    struct Order {
        uint32_t room, scene, ends;
    } orders[MAX_TASKS];
    size_t stale, failed, succeeded;
} model;

static uint64_t seed;

static const char *name_of(uint32_t room) {
    static const char *const names[ROOMS] = {"0", "1", "2", "3", "4", "5", "6", "7", "8"};
    return names[room];
}

static uint32_t closure(uint32_t rooms, const uint32_t *edges) {
    for (uint32_t room = 0; room < ROOMS; room++) {
        rooms |= rooms >> room & 1 ? edges[room] : 0;
    }
    return rooms;
}

static uint32_t all_pinned(void) {
    uint32_t rooms = 0;
    for (size_t scene = 0; scene < SCENES; scene++) {
        rooms |= model.pinned[scene];
    }
    return rooms;
}

static bool can_read(uint32_t room) {
    bool can = !(model.broken >> room & 1);
    for (uint32_t other = room + 1; other < ROOMS && can; other++) {
        can = !(model.in_file[room] >> other & 1) || model.copies[other] || can_read(other);
    }
    return can;
}

static void hear_content_hook(World *unused, const char *event) {
    uint32_t room = (uint32_t)(event[1] - '0');
    (void)unused;
    if (event[0] == '+') {
        model.refers_to[room] = model.in_file[room];
        assert_true(model.copies[room]++ == 0 || model.reloading);
    } else {
        model.copies[room]--;
        assert_true(model.reloading || !(closure(all_pinned(), model.refers_to) >> room & 1));
    }
}

static void hear_task_hook(const char *event, FetchTask *task) {
    struct Order order = model.orders[(Record *)task->user - rig.records];
    bool has_ended = model.ends[order.scene] != order.ends;
    if (strcmp(event, "success") == 0) {
        assert_false(has_ended);
        model.pinned[order.scene] |= 1U << order.room;
        model.succeeded++;
    } else if (strcmp(event, "failure") == 0) {
        assert_int_equal(task->data.error.code == GF_ERR_STALE, has_ended);
        assert_true(has_ended || (closure(1U << order.room, model.in_file) & model.broken));
        ++*(has_ended ? &model.stale : &model.failed);
    }
}

/* Half of the references are in the file, and the load hook needs the rest. */
static void write_room(uint32_t room) {
    char names[2][32] = {"", ""};
    model.in_file[room] = 0;
    for (uint32_t other = room + 1; other < ROOMS; other++) {
        if (test_random(&seed, 4) == 0) {
            char *list = names[test_random(&seed, 2)];
            sprintf(list + strlen(list), " %s", name_of(other));
            model.in_file[room] |= 1U << other;
        }
    }
    File *file = room_file(world, name_of(room), (RoomPlan){.doors = names[0], .wishes = names[1]});
    model.broken &= ~(1U << room);
    if (test_random(&seed, 8) == 0) {
        set_size(file, file->size - 1);
        model.broken |= 1U << room;
    }
}

static void check_model(bool is_idle) {
    uint32_t kept = closure(all_pinned(), model.refers_to);
    size_t assets = 0, pinned = 0;
    for (uint32_t room = 0; room < ROOMS; room++) {
        assert_in_range(model.copies[room], kept >> room & 1, !is_idle || (kept >> room & 1));
        assets += (size_t)model.copies[room];
        pinned += all_pinned() >> room & 1;
    }
    GfContentStats stats = gf_content_stats(content);
    assert_true(stats.assets == assets && stats.pinned == pinned);
}

static void end_scene(uint32_t scene) {
    model.pinned[scene] = 0;
    model.ends[scene]++;
    model.current = model.current == scene ? 0 : model.current;
    assert_int_equal(gf_content_end_scene(content, scene), GF_OK);
}

static void load(uint32_t room) {
    bool can = model.copies[room] || can_read(room);
    assert_int_equal(room_load(content, name_of(room)) != NULL, can);
    model.pinned[model.current] |= (uint32_t)can << room;
}

static void unload(uint32_t room) {
    for (size_t scene = 0; scene < SCENES; scene++) {
        model.pinned[scene] &= ~(1U << room);
    }
    GfResult expected = model.copies[room] ? GF_OK : GF_ERR_NOT_FOUND;
    assert_int_equal(gf_content_unload(content, name_of(room)), expected);
}

static void reload(uint32_t room) {
    bool can = model.copies[room] && can_read(room);
    model.reloading = true;
    if (test_random(&seed, 3) == 0) {
        assert_true(gf_content_reload_all(content) == GF_OK || model.broken);
    } else {
        assert_int_equal(gf_content_reload(content, name_of(room)) == GF_OK, can);
    }
    model.reloading = false;
}

static void take_a_step(void) {
    uint32_t room = test_random(&seed, ROOMS), scene = test_random(&seed, SCENES);
    uint32_t choice = test_random(&seed, 20);
    if (choice < 3) {
        assert_int_equal(gf_content_set_scene(content, model.current = scene), GF_OK);
    } else if (choice < 5 && scene > 0) {
        end_scene(scene);
    } else if (choice < 7) {
        load(room);
    } else if (choice < 10) {
        model.orders[rig.record_count] =
            (struct Order){room, model.current, model.ends[model.current]};
        rig_load(name_of(room), 0);
    } else if (choice < 13) {
        unload(room);
    } else if (choice == 13) {
        reload(room);
    } else if (choice == 14 && rig.record_count > 0) {
        fetch_tasks_remove(&rig.tasks, rig.records[rig.record_count - 1].handle);
    } else if (choice == 15) { /* Files change only while no worker has read ahead. */
        for (rig_run(); fetch_tasks_progress(&rig.tasks).abandoned;) {
            rig_tick();
        }
        write_room(room);
    } else {
        rig_tick();
    }
}

static void follow_the_model(GfTasksConfig mode, int steps) {
    rig_begin(mode);
    memset(&model, 0, sizeof model);
    world->in_hook = hear_content_hook;
    rig.in_hook = hear_task_hook;
    fetch_tasks_set_budget(&rig.tasks, 0);
    for (uint32_t room = 0; room < ROOMS; room++) {
        write_room(room);
    }
    for (int step = 0; step < steps; step++) {
        take_a_step();
        check_model(fetch_tasks_list(&rig.tasks, NULL, 0) == 0);
    }
    assert_true(model.stale > 0 && model.failed > 0 && model.succeeded > 0);
    world->in_hook = NULL;
    rig_end();
}

static void random_calls_with_no_threads(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 3; round++) {
        seed = round;
        follow_the_model((GfTasksConfig){.no_threads = true}, 20000);
    }
}

static void random_calls_with_workers(void **state) {
    (void)state;
    seed = 3;
    follow_the_model((GfTasksConfig){0}, 4000);
}

static void a_background_load_keeps_what_the_last_scene_lets_go(void **state) {
    (void)state;
    rig_begin((GfTasksConfig){0});
    room_file(world, "one", (RoomPlan){.doors = "hall"});
    room_file(world, "two", (RoomPlan){.doors = "slow hall", .wishes = "+lamp"});
    room_file(world, "hall", (RoomPlan){0});
    room_file(world, "slow", (RoomPlan){0});
    room_file(world, "lamp", (RoomPlan){0});
    gf_content_set_scene(content, 1);
    assert_non_null(room_load(content, "one"));
    gf_content_set_scene(content, 2);
    rig_hold("slow.xnb");
    rig_load("two", 0);
    gf_content_set_scene(content, 3);
    rig_run_until_held();
    gf_content_end_scene(content, 1);
    rig_let_go();
    rig_run();
    gf_content_end_scene(content, 3);
    assert_string_equal(world->log, "+hall +one -one +slow +lamp +two ");
    gf_content_end_scene(content, 2);
    assert_int_equal(world->live, 0);
    rig_end();
}

static void tasks_fail_when_their_manager_is_destroyed(void **state) {
    (void)state;
    for (int ticks = 0; ticks < 4; ticks++) {
        rig_begin((GfTasksConfig){.no_threads = ticks % 2});
        room_file(world, "a", (RoomPlan){.doors = "b c"});
        room_file(world, "b", (RoomPlan){0});
        room_file(world, "c", (RoomPlan){0});
        fetch_tasks_set_budget(&rig.tasks, 0);
        gf_content_set_scene(content, 1);
        for (int i = 0; i < 6; i++) {
            rig_load("a", 0);
        }
        for (int i = 0; i < ticks; i++) {
            rig_tick();
        }
        gf_content_destroy(content);
        assert_int_equal(world->live, 0);
        memset(content, 0xFF, sizeof *content);
        rig_run();
        for (int i = 0; i < 6; i++) {
            assert_int_equal(rig.records[i].error.code, GF_ERR_STALE);
            assert_contains(rig.records[i].error.message, "'a': its content manager was destroyed");
        }
        memset(content, 0, sizeof *content);
        rig_end();
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_calls_with_no_threads),
        cmocka_unit_test(random_calls_with_workers),
        cmocka_unit_test(a_background_load_keeps_what_the_last_scene_lets_go),
        cmocka_unit_test(tasks_fail_when_their_manager_is_destroyed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Who keeps an asset: scenes, the assets that need it, and pins made by hooks. */
#include "suite.h"

static void add_rooms(void) {
    room_file(&world, "axe", (RoomPlan){0});
    room_file(&world, "bow", (RoomPlan){0});
}

TEST(an_asset_stays_for_the_next_scene) {
    add_rooms();
    assert_int_equal(gf_content_set_scene(content, 1), GF_OK);
    const Room *axe = loaded(room_load(content, "axe"));
    loaded(room_load(content, "bow"));
    assert_int_equal(gf_content_set_scene(content, 2), GF_OK);
    assert_ptr_equal(room_load(content, "axe"), axe);
    size_t requests = heap.requests;
    assert_ptr_equal(room_load(content, "AXE"), axe);
    assert_true(heap.requests == requests && gf_content_stats(content).bytes == heap.bytes);
    assert_int_equal(gf_content_end_scene(content, 1), GF_OK);
    assert_log("+axe +bow -bow ");
    assert_int_equal(gf_content_end_scene(content, 2), GF_OK);
    loaded(room_load(content, "bow")); /* For scene 0. */
    assert_int_equal(gf_content_end_scene(content, 2), GF_OK);
    assert_log("-axe +bow ");
    assert_int_equal(gf_content_end_scene(content, 0), GF_ERR_INVALID_ARGUMENT);
    assert_reported(GF_ERR_INVALID_ARGUMENT, "scene 0 cannot end");
}

static void change_scenes(World *it, const char *event) {
    (void)it, (void)event;
    assert_int_equal(gf_content_set_scene(content, 1), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "gf_content_set_scene");
    assert_int_equal(gf_content_end_scene(content, 1), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "gf_content_end_scene");
    if (event[0] == '-') {
        assert_null(gf_texture2d_need(content, "tex"));
        assert_reported(GF_ERR_INVALID_ARGUMENT, "only a load hook");
    }
}

TEST(calls_that_are_out_of_place) {
    add_rooms();
    assert_null(room_need(content, "axe"));
    assert_reported(GF_ERR_INVALID_ARGUMENT, "only a load hook");
    world.in_hook = change_scenes;
    loaded(room_load(content, "axe"));
    gf_content_unload_all(content);
    assert_log("+axe -axe ");
}

TEST(what_a_hook_needs_is_a_dependency) {
    add_rooms();
    room_file(&world, "chest", (RoomPlan){.wishes = "axe axe"});
    loaded(room_load(content, "chest"));
    assert_int_equal(gf_content_stats(content).pinned, 1);
    room_file(&world, "axe", (RoomPlan){.title = "axe2"});
    assert_int_equal(gf_content_reload_all(content), GF_OK);
    assert_log("+axe +chest +axe2 -axe +chest -chest ");
    room_file(&world, "chest", (RoomPlan){.wishes = "bow gone"});
    assert_int_equal(gf_content_reload(content, "chest"), GF_ERR_HOOK);
    assert_error(GF_ERR_HOOK, "returned false after: 'gone': there is no file");
    room_file(&world, "chest", (RoomPlan){.wishes = "bow"});
    assert_int_equal(gf_content_reload(content, "chest"), GF_OK);
    assert_log("+bow -bow +bow +chest -chest -axe2 ");
    room_file(&world, "bow", (RoomPlan){.wishes = "chest"});
    assert_int_equal(gf_content_reload(content, "bow"), GF_ERR_HOOK);
    assert_error(GF_ERR_HOOK, "cycle");
    gf_content_unload(content, "chest");
    assert_log("-chest -bow ");
}

TEST(a_failed_load_takes_back_the_pins_of_its_hooks) {
    add_rooms();
    room_file(&world, "chest", (RoomPlan){.wishes = "+axe +bow"});
    room_file(&world, "hall", (RoomPlan){.doors = "chest gone"});
    loaded(room_load(content, "bow"));
    assert_refused("hall", GF_ERR_NOT_FOUND, "'gone'");
    assert_log("+bow +axe +chest -chest -axe ");
    room_file(&world, "hall", (RoomPlan){.doors = "chest"});
    loaded(room_load(content, "hall"));
    gf_content_unload(content, "hall");
    assert_log("+axe +chest +hall -hall -chest ");
    gf_content_unload(content, "axe");
    room_file(&world, "bow", (RoomPlan){.wishes = "+axe gone"});
    assert_int_equal(gf_content_reload(content, "bow"), GF_ERR_HOOK);
    assert_log("-axe +axe -axe ");
}

static const Room *watched;

static void check_watched(World *it, const char *event) {
    (void)it, (void)event;
    assert_true(watched->name.data && watched->floor.count == 3);
}

TEST(hooks_never_see_a_half_read_asset) {
    add_rooms();
    room_file(&world, "hall", (RoomPlan){.floor = 3});
    room_file(&world, "cave", (RoomPlan){.doors = "hall"});
    watched = loaded(room_load(content, "hall"));
    loaded(room_load(content, "cave"));
    world.in_hook = check_watched;
    room_file(&world, "hall", (RoomPlan){.doors = "axe cave", .floor = 3});
    room_file(&world, "cave", (RoomPlan){0});
    assert_int_equal(gf_content_reload_all(content), GF_OK);
    room_file(&world, "hall", (RoomPlan){.doors = "bow gone", .floor = 3});
    assert_int_equal(gf_content_reload(content, "hall"), GF_ERR_NOT_FOUND);
    assert_log("+hall +cave +axe +cave -cave +hall -hall +bow -bow ");
}

TEST(a_hold_keeps_an_asset_until_it_is_settled) {
    add_rooms();
    GfAny root;
    gf_content_set_scene(content, 5);
    GfiPin *axe = loaded(gfi_content_hold(content, (GfString){"axes", 3}, NULL, &root));
    GfiPin *bow = loaded(gfi_content_hold(content, (GfString){"bow", 3}, NULL, &root));
    assert_true(room_from_any(root));
    heap.refuse_all = true;
    gfi_content_settle(content, axe, true);
    gfi_content_settle(content, bow, false);
    assert_log("+axe +bow -bow ");
    gf_content_end_scene(content, 5);
    assert_log("-axe ");
}

TEST(every_allocation_may_fail) {
    add_rooms();
    room_file(&world, "chest", (RoomPlan){.wishes = "+axe bow"});
    room_file(&world, "hall", (RoomPlan){.doors = "chest bow"});
    GfContentConfig config = suite_config();
    for (size_t request = 1; heap.requests >= heap.refuse_at; request++) {
        restart(&config);
        heap.refuse_at = heap.requests + request;
        if (gf_content_set_scene(content, 1) == GF_OK && room_load(content, "hall")) {
            gf_content_reload_all(content);
            assert_int_equal(world.live, 4);
        } else {
            assert_contains(gf_content_error(content)->message, "no memory");
            assert_int_equal(world.live, 0);
        }
        assert_int_equal(gf_content_stats(content).bytes, heap.bytes);
        gf_content_end_scene(content, 1);
        assert_int_equal(world.live, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUN(an_asset_stays_for_the_next_scene), RUN(calls_that_are_out_of_place),
        RUN(what_a_hook_needs_is_a_dependency), RUN(a_failed_load_takes_back_the_pins_of_its_hooks),
        RUN(hooks_never_see_a_half_read_asset), RUN(a_hold_keeps_an_asset_until_it_is_settled),
        RUN(every_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Hooks, undoing, and reloading. */
#include "suite.h"

TEST(children_come_first_and_go_last) {
    loaded(node_load(content, "chain"));
    assert_log("+c +b +a +root +chain ");
    gf_content_unload(content, "chain");
    assert_log("-chain -root -a -b -c ");
    loaded(gf_model_load(content, "model"));
    loaded(bag_load(content, "bag"));
    assert_log("+2 +skin +bow +rope +axe ");
}

TEST(a_base_hook_follows_the_children_of_its_subclass) {
    File *file =
        new_file(&world, "a", REFLECTIVE("Quiver") ";" REFLECTIVE("Item") ";$StringReader", 0);
    put(file, "v vsi if vvsi", 1, 3, "quiver", 1, 7, 1.0, 2, 3, "arrow", 2);
    const Item *item = loaded(item_load(content, "a"));
    assert_log("+arrow +quiver ");
    assert_int_equal(item_as_quiver(item)->arrow->id, 2);
    assert_ptr_equal(weapon_as_quiver(item_as_weapon(item)), item);
}

TEST(a_refusal_undoes_the_load_in_reverse) {
    world.refuse = "chain";
    assert_refused("chain", GF_ERR_HOOK, "'chain': the load hook of Node returned false");
    assert_log("+c +b +a +root +chain -root -a -b -c ");
    world.refuse = "a";
    assert_refused("chain", GF_ERR_HOOK, "needs 'ring'");
    assert_log("+c +b +a -b -c ");
    world.refuse = "skin";
    assert_refused("model", GF_ERR_HOOK, "Item");
    assert_log("+2 +skin -2 ");
}

TEST(a_broken_file_runs_no_hook_of_its_own) {
    set_size(sample("bag"), sample("bag")->size - 1);
    assert_refused("bag", GF_ERR_CORRUPT, "Weapon.damage");
    assert_log("");
}

static void own_a_texture(World *it, const char *event) {
    if (strcmp(event, "+a") == 0 && !gf_texture2d_load(content, "tex")) {
        it->refuse = "a";
    } else if (strcmp(event, "-a") == 0) {
        assert_int_equal(gf_content_unload(content, "tex"), GF_OK);
        assert_int_equal(gf_content_unload(content, "a"), GF_ERR_NOT_FOUND);
    }
}

TEST(hooks_load_and_unload_other_assets) {
    world.in_hook = own_a_texture;
    node_file(&world, "a", "a", NULL);
    loaded(node_load(content, "a"));
    gf_content_unload(content, "a");
    assert_log("+a +2 -a -2 ");
    raw_file(&world, "tex", "", 0);
    assert_refused("a", GF_ERR_HOOK, "returned false after: 'tex': byte 0");
}

static void misuse_the_manager(World *it, const char *event) {
    (void)it;
    assert_int_equal(gf_content_reload(content, "a"), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "gf_content_reload");
    assert_int_equal(gf_content_reload_all(content), GF_ERR_BUSY);
    assert_reported(GF_ERR_BUSY, "gf_content_reload_all");
    gf_content_unload_all(content);
    assert_reported(GF_ERR_BUSY, "gf_content_unload_all");
    gf_content_destroy(content);
    assert_reported(GF_ERR_BUSY, "gf_content_destroy");
    assert_null(node_load(content, "a"));
    if (event[0] == '-') {
        assert_reported(GF_ERR_BUSY, "an unload hook cannot load");
    } else {
        assert_error(GF_ERR_CYCLE, "'a'");
        assert_int_equal(gf_content_unload(content, "a"), GF_OK);
    }
}

TEST(what_hooks_cannot_do) {
    world.in_hook = misuse_the_manager;
    node_file(&world, "a", "a", NULL);
    loaded(node_load(content, "a"));
    assert_int_equal(gf_content_unload(content, "a"), GF_OK);
    assert_log("+a -a ");
}

static Node *watched;

static void check_root(World *it, const char *event) {
    (void)it;
    if (event[1] == 'b') {
        assert_string_equal(watched->name.data, event + 1);
    }
}

TEST(reloading_keeps_the_root) {
    node_file(&world, "a", "a", "b");
    node_file(&world, "b", "b1", "c");
    node_file(&world, "c", "c", NULL);
    node_file(&world, "d", "d", NULL);
    const Node *a = loaded(node_load(content, "a"));
    assert_log("+c +b1 +a ");
    watched = a->link;
    world.in_hook = check_root;
    node_file(&world, "b", "b2", "d");
    assert_int_equal(gf_content_reload(content, "B"), GF_OK);
    assert_log("+d +b2 -b1 -c ");
    assert_string_equal(a->link->name.data, "b2");
    assert_int_equal(gf_content_reload(content, "b"), GF_OK);
    assert_log("+b2 -b2 ");
    gf_content_unload(content, "a");
    assert_log("-a -b2 -d ");
    assert_int_equal(gf_content_reload(content, "b"), GF_ERR_NOT_FOUND);
}

TEST(a_failed_reload_keeps_the_old_value) {
    node_file(&world, "a", "a", "b");
    node_file(&world, "b", "b", "c");
    node_file(&world, "c", "c", NULL);
    node_file(&world, "d", "d", NULL);
    const Node *c = ((Node *)loaded(node_load(content, "a")))->link->link;
    assert_log("+c +b +a ");
    node_file(&world, "c", "new", "a");
    assert_int_equal(gf_content_reload(content, "c"), GF_ERR_CYCLE);
    node_file(&world, "c", "new", "d");
    node_file(&world, "d", "d", "b");
    assert_int_equal(gf_content_reload(content, "c"), GF_ERR_CYCLE);
    node_file(&world, "d", "d", NULL);
    world.refuse = "new";
    assert_int_equal(gf_content_reload(content, "c"), GF_ERR_HOOK);
    assert_log("+d +new -d ");
    texture_file(&world, "c", 1);
    assert_int_equal(gf_content_reload(content, "c"), GF_ERR_WRONG_TYPE);
    assert_true(strcmp(c->name.data, "c") == 0 && !c->link);
}

static void explain(World *it, const char *event) {
    (void)it;
    if (strcmp(event, "+a") == 0) {
        assert_null(node_load(content, "gone"));
        assert_false(gf_content_fail(content, "%d%%\n%s", 5, gf_content_error(content)->message));
        loaded(node_load(content, "b")); /* Neither this nor its hook loses the cause. */
    }
}

TEST(a_hook_says_why_it_refused) {
    node_file(&world, "a", "a", NULL);
    node_file(&world, "b", "b", NULL);
    world.in_hook = explain;
    world.refuse = "a";
    assert_refused("a", GF_ERR_HOOK, "'a': the load hook of Node returned false: 5%?'gone': there");
    assert_false(gf_content_fail(content, "out of place"));
    assert_reported(GF_ERR_INVALID_ARGUMENT, "only a load hook");
}

TEST(reloading_all_follows_the_new_references) {
    assert_int_equal(gf_content_reload_all(content), GF_OK);
    node_file(&world, "a", "a1", "b");
    node_file(&world, "b", "b1", "c");
    node_file(&world, "c", "c1", NULL);
    node_file(&world, "d", "d1", "a");
    const Node *a = loaded(node_load(content, "a"));
    const Node *d = loaded(node_load(content, "d"));
    assert_log("+c1 +b1 +a1 +d1 ");
    node_file(&world, "a", "a2", "b");
    node_file(&world, "b", "b2", "d"); /* The reference between a and d turns around. */
    node_file(&world, "d", "d2", NULL);
    raw_file(&world, "c", "", 0);
    assert_int_equal(gf_content_reload_all(content), GF_OK);
    assert_log("+d2 -d1 +b2 -b1 -c1 +a2 -a1 ");
    assert_ptr_equal(a->link->link, d);
    assert_string_equal(d->name.data, "d2");
}

TEST(reloading_all_goes_on_after_a_failure) {
    node_file(&world, "a", "a1", "b");
    node_file(&world, "b", "b1", "c");
    node_file(&world, "c", "c1", NULL);
    node_file(&world, "d", "d1", NULL);
    const Node *a = loaded(node_load(content, "a"));
    loaded(node_load(content, "d"));
    assert_log("+c1 +b1 +a1 +d1 ");
    node_file(&world, "a", "a2", "b");
    raw_file(&world, "b", "", 0);
    node_file(&world, "c", "c2", NULL);
    node_file(&world, "d", "d2", "d");
    assert_int_equal(gf_content_reload_all(content), GF_ERR_CORRUPT);
    assert_error(GF_ERR_CORRUPT, "'b': byte 0");
    assert_log("+a2 -a1 +c2 -c1 ");
    assert_string_equal(a->link->link->name.data, "c2");
}

static uint64_t seed;

static const char *any_name(void) {
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    return names[test_random(&seed, COUNT_OF(names))];
}

static void meddle(World *it, const char *event) {
    it->log[0] = '\0';
    uint32_t choice = test_random(&seed, 6);
    if (choice == 0) {
        gf_content_unload(content, any_name());
    } else if (choice == 1 && event[0] == '+') {
        node_load(content, any_name());
    }
}

/* A cycle that slipped through would outlive gf_content_unload_all. */
TEST(reloading_all_while_files_change_and_hooks_meddle) {
    world.in_hook = meddle;
    for (int round = 0; round < 4000; round++) {
        const char *name = any_name();
        node_file(&world, name, name, test_random(&seed, 4) ? any_name() : NULL);
        node_load(content, any_name());
        world.refuse = any_name();
        if (round % 3 == 0) {
            gf_content_reload_all(content);
        }
        assert_int_equal(gf_content_stats(content).bytes, heap.bytes);
        assert_int_equal(gf_content_stats(content).assets, world.live);
        if (round % 40 == 0) {
            gf_content_unload_all(content);
            assert_int_equal(world.live, 0);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUN(children_come_first_and_go_last),
        RUN(a_base_hook_follows_the_children_of_its_subclass),
        RUN(a_refusal_undoes_the_load_in_reverse),
        RUN(a_broken_file_runs_no_hook_of_its_own),
        RUN(hooks_load_and_unload_other_assets),
        RUN(what_hooks_cannot_do),
        RUN(reloading_keeps_the_root),
        RUN(a_failed_reload_keeps_the_old_value),
        RUN(a_hook_says_why_it_refused),
        RUN(reloading_all_follows_the_new_references),
        RUN(reloading_all_goes_on_after_a_failure),
        RUN(reloading_all_while_files_change_and_hooks_meddle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

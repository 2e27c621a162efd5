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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

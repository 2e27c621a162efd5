/* Names, the cache, pinning and files. */
#include <stdlib.h>

#include "folders.h"
#include "suite.h"

TEST(one_asset_has_many_spellings) {
    texture_file(&world, "Dir/T\303\211x", 7);
    const GfTexture2D *texture = loaded(gf_texture2d_load(content, "Dir\\T\303\211x"));
    size_t requests = heap.requests;
    assert_ptr_equal(gf_texture2d_load(content, "dir/t\303\251x"), texture);
    assert_ptr_equal(gf_texture2d_load(content, "./a/../dir//t\303\251X"), texture);
    assert_int_equal(heap.requests, requests);
    assert_int_equal(gf_content_unload(content, "DIR\\t\303\251x"), GF_OK);
    assert_log("+7 -7 ");
    assert_int_equal(gf_content_unload(content, "dir/t\303\251x"), GF_ERR_NOT_FOUND);
}

TEST(only_case_and_slashes_are_ignored) {
    texture_file(&world, "az/`{@[]/long/zz", 1);
    const GfTexture2D *texture = loaded(gf_texture2d_load(content, "az/`{@[]/long/zz"));
    for (int at = 0; at < 16; at++) {
        for (int byte = 1; byte < 256; byte++) {
            char name[] = "az/`{@[]/long/zz";
            bool same = byte == name[at] || (name[at] == '/' && byte == '\\') ||
                        (byte >= 'A' && byte <= 'Z' && byte + 32 == name[at]);
            name[at] = (char)byte;
            assert_ptr_equal(gf_texture2d_load(content, name), same ? texture : NULL);
        }
    }
}

TEST(names_are_literal) {
    texture_file(&world, "tes#t", 1);
    texture_file(&world, "a%20b", 3);
    loaded(gf_texture2d_load(content, "tes#t"));
    loaded(gf_texture2d_load(content, "a%20b"));
    assert_refused("a b", GF_ERR_NOT_FOUND, "'a b': there is no file a b.xnb");
    assert_refused("tex.xnb", GF_ERR_NOT_FOUND, "leave .xnb out");
}

TEST(names_stay_inside_the_root) {
    static const char *const names[] = {"",      ".",     "..",    "a/../../b", "/etc/a",
                                        "\\\\a", "C:\\a", "a/.. ", "a\nb",      NULL};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_refused(names[i], GF_ERR_BAD_NAME, "is no asset name");
    }
    char name[600] = {0};
    assert_refused(memset(name, 'a', 512), GF_ERR_NOT_FOUND, "there is no file");
    assert_refused(memset(name, 'a', 513), GF_ERR_BAD_NAME, "longer than 512");
    assert_int_equal(world.opened, 0);

    node_file(&world, "b", "b", NULL);
    node_file(&world, "music/a", "a", "../b");
    node_file(&world, "music/out", "out", "../../b");
    assert_ptr_equal(((Node *)loaded(node_load(content, "music/a")))->link,
                     node_load(content, "b"));
    assert_refused("music/out", GF_ERR_BAD_NAME, "'../../b' is no asset name: it leaves the");
    put(new_file(&world, "song", "$SongReader", 0), "vsv", 1, "../a.wma", 0);
    assert_refused("song", GF_ERR_BAD_NAME, "GfSong.file");
}

TEST(the_wrong_type_leaves_the_cache_alone) {
    assert_null(node_load(content, "tex"));
    assert_error(GF_ERR_WRONG_TYPE, "holds GfTexture2D, not Node");
    const GfTexture2D *texture = loaded(gf_texture2d_load(content, "tex"));
    assert_true(gf_content_error(content)->code == GF_OK && !*gf_content_error(content)->message);
    assert_null(node_load(content, "tex"));
    assert_error(GF_ERR_WRONG_TYPE, "loaded as GfTexture2D, not Node");
    node_file(&world, "a", "a", "tex");
    assert_refused("a", GF_ERR_WRONG_TYPE, "Node.link: needs 'tex'");
    assert_ptr_equal(gf_texture2d_load(content, "tex"), texture);
    assert_log("+2 ");
}

TEST(an_asset_lives_while_pinned_or_referred_to) {
    node_file(&world, "a", "a", "c");
    node_file(&world, "b", "b", "c");
    node_file(&world, "c", "c", NULL);
    loaded(node_load(content, "a"));
    loaded(node_load(content, "b"));
    assert_int_equal(gf_content_unload(content, "c"), GF_OK);
    gf_content_unload(content, "a");
    assert_log("+c +a +b -a ");
    gf_content_unload(content, "b");
    assert_log("-b -c ");
    loaded(node_load(content, "a"));
    loaded(node_load(content, "c"));
    gf_content_unload(content, "a");
    assert_log("+c +a -a ");
    loaded(node_load(content, "b"));
    gf_content_unload_all(content);
    assert_log("+b -b -c ");
}

TEST(names_and_statistics) {
    texture_file(&world, "Art/Sky", 3);
    put(new_file(&world, "level", "Sample.LevelReader", 0), "v ss i", 1, ".\\Art\\Sky", "", 0);
    const Level *level = loaded(level_load(content, "level"));
    assert_string_equal(gf_content_name(content, level), "level");
    assert_string_equal(gf_content_name(content, level->sky), "Art/Sky");
    assert_null(gf_content_name(content, &level->points));
    assert_null(gf_content_name(content, NULL));
    GfContentStats stats = gf_content_stats(content);
    assert_true(stats.assets == 2 && stats.pinned == 1 && stats.bytes == heap.bytes);
    gf_content_destroy(content);
    stats = gf_content_stats(content);
    assert_true(stats.assets == 0 && stats.pinned == 0 && stats.bytes == 0);
}

TEST(destroy_is_safe_when_zeroed_and_twice) {
    GfContent zeroed = {0};
    gf_content_destroy(&zeroed);
    loaded(node_load(content, "chain"));
    gf_content_destroy(content);
    gf_content_destroy(content);
    assert_int_equal(heap.blocks, 0);
}

TEST(a_cycle_of_files_fails) {
    node_file(&world, "a", "a", "b");
    node_file(&world, "b", "b", "A");
    assert_refused("a", GF_ERR_CYCLE, "Node.link: needs 'a': the references form a cycle");
    node_file(&world, "b", "b", "gone");
    assert_refused("a", GF_ERR_NOT_FOUND, "needs 'gone': there is no file gone.xnb");
    assert_log("");
}

TEST(long_chains_of_files) {
    char name[16], link[16];
    for (int i = 0; i < 40; i++) {
        snprintf(name, sizeof name, "n%d", i);
        snprintf(link, sizeof link, "n%d", i - 1);
        node_file(&world, name, "", i ? link : NULL);
    }
    assert_refused("n32", GF_ERR_LIMIT, "deeper than max_file_depth, 32");
    loaded(node_load(content, "n31"));
    loaded(node_load(content, "n39"));
    gf_content_unload(content, "n31");
    gf_content_unload(content, "n39");
    assert_int_equal(world.live, 0);
}

TEST(plain_names_start_from_their_folder) {
    node_file(&world, "gear/axe", "axe", NULL);
    node_file(&world, "gear/rare/axe", "rare", NULL);
    node_file(&world, "maps/axe", "near", NULL);
    File *file = new_file(&world, "maps/chest",
                          "Sample.ChestReader;$ListReader`1[[System.String]];$StringReader;"
                          "$ListReader`1[[Sample.Node]]",
                          0);
    put(file, "v ss vi vs v vs vis iss", 1, "tex", "axe", 2, 3, 3, "axe", 0, 3, "..\\Axe", 4, 1,
        "axe", 2, "", "rare/axe");
    const Chest *chest = loaded(chest_load(content, "maps/chest"));
    assert_log("+2 +axe +rare +near ");
    assert_true(chest->lid->width == 2 && chest->rest.count == 3 && !chest->rest.items[1]);
    assert_ptr_equal(chest->rest.items[2], chest->first);
    assert_int_equal(gf_any_kind(chest->counted.items[0]), GF_ANY_NULL);
    assert_ptr_equal(node_from_any(chest->counted.items[1]), chest->rest.items[0]);
    gf_content_unload(content, "maps/chest");
    assert_int_equal(gf_content_stats(content).assets, 0);
    put(new_file(&world, "bad", "Sample.ChestReader", 0), "vss", 1, "", "../../axe");
    assert_refused("bad", GF_ERR_BAD_NAME, "leaves the content root");
}

TEST(localized_names) {
    GfContentConfig config = suite_config();
    config.language = "en_US";
    config.root = "data";
    restart(&config);
    static const char *const files[] = {"data/a", "data/a.en", "data/a.en-US"};
    for (int i = 0; i < 3; i++) {
        texture_file(&world, files[i], i + 1);
        assert_int_equal(((GfTexture2D *)loaded(gf_texture2d_load(content, "a")))->width, i + 1);
        gf_content_unload_all(content);
    }
    raw_file(&world, "data/a.en-US", "broken translation", 18);
    assert_refused("a", GF_ERR_CORRUPT, "does not start with XNB");
}

TEST(bad_configs) {
    GfContent other;
    GfContentConfig config = suite_config();
    config.language = "../x";
    assert_int_equal(game_content_init(&other, &config), GF_ERR_INVALID_ARGUMENT);
    assert_reported(GF_ERR_INVALID_ARGUMENT, "config.language");
    config = suite_config();
    config.files.read = NULL;
    assert_int_equal(game_content_init(&other, &config), GF_ERR_INVALID_ARGUMENT);
    assert_reported(GF_ERR_INVALID_ARGUMENT, "config.files");
    gf_content_destroy(&other);
}

TEST(the_file_system_ignores_case) {
    char root[] = "content \346\270\270\346\210\217", folder[64], path[96], fake[96];
    snprintf(folder, sizeof folder, "%s/\303\204rt", root);
    snprintf(path, sizeof path, "%s/Hero.XNB", folder);
    snprintf(fake, sizeof fake, "%s/folder.xnb", root);
    assert_true(test_make_folder(root) && test_make_folder(folder) && test_make_folder(fake));
    FILE *out = loaded(gfi_fopen(path, "wb"));
    fwrite(sample("tex")->data, 1, sample("tex")->size, out);
    fclose(out);

    GfContentConfig config = suite_config();
    config.files = (GfFiles){0};
    config.root = root;
    restart(&config);
    const GfTexture2D *texture = gf_texture2d_load(content, "\303\244RT\\hero");
    assert_refused("\303\244rt/heron", GF_ERR_NOT_FOUND, "there is no file");
    assert_refused("folder", GF_ERR_NOT_FOUND, "there is no file");
    assert_true(test_remove(path) && test_remove(folder) && test_remove(fake) && test_remove(root));
    assert_int_equal(((GfTexture2D *)loaded(texture))->width, 2);
}

static void check_info(const GfXnbInfo *info, void *user) {
    assert_true(info->header.platform == 'V' && info->header.hidef && info->shared_count == 0);
    assert_true(info->reader_count == 2 && info->root_reader == info->readers);
    assert_string_equal(info->readers->name, "Shapes.TriangleTypeReader");
    assert_string_equal(info->readers->stored_name, "Shapes.TriangleTypeReader, Shapes");
    ++*(int *)user;
}

TEST(inspecting_a_file) {
    int visits = 0;
    memcpy(sample("triangle")->data + 3, "V\5\1", 3);
    assert_int_equal(gf_content_inspect(content, "triangle", check_info, &visits), GF_OK);
    assert_int_equal(gf_content_inspect(content, "gone", check_info, &visits), GF_ERR_NOT_FOUND);
    assert_int_equal(visits, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        RUN(one_asset_has_many_spellings),
        RUN(only_case_and_slashes_are_ignored),
        RUN(names_are_literal),
        RUN(names_stay_inside_the_root),
        RUN(the_wrong_type_leaves_the_cache_alone),
        RUN(an_asset_lives_while_pinned_or_referred_to),
        RUN(names_and_statistics),
        RUN(destroy_is_safe_when_zeroed_and_twice),
        RUN(a_cycle_of_files_fails),
        RUN(long_chains_of_files),
        RUN(plain_names_start_from_their_folder),
        RUN(localized_names),
        RUN(bad_configs),
        RUN(the_file_system_ignores_case),
        RUN(inspecting_a_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

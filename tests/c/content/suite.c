#include "suite.h"

#include <stdlib.h>

World world;
TestHeap heap;
GfContent *const content = &world.content;

GfContentConfig suite_config(void) {
    GfContentConfig config = world_config(&world);
    config.allocator = test_allocator(&heap);
    config.report = test_report;
    return config;
}

void restart(const GfContentConfig *config) {
    gf_content_destroy(content);
    assert_int_equal(game_content_init(content, config), GF_OK);
}

int suite_setup(void **state) {
    (void)state;
    memset(&world, 0, sizeof world);
    heap = (TestHeap){0};
    test_reports.count = 0;
    add_samples(&world);
    GfContentConfig config = suite_config();
    return (int)game_content_init(content, &config);
}

int suite_teardown(void **state) {
    (void)state;
    world.in_hook = NULL;
    gf_content_destroy(content);
    world_free_files(&world);
    assert_int_equal(world.live, 0);
    assert_int_equal(world.opened, world.closed);
    assert_int_equal(heap.blocks, 0);
    assert_int_equal(test_reports.count, 0);
    return 0;
}

void *loaded(const void *object) {
    if (!object) {
        fail_msg("NULL, after \"%s\"", gf_content_error(content)->message);
        abort();
    }
    return (void *)object;
}

File *sample(const char *name) {
    char path[64];
    snprintf(path, sizeof path, "%s.xnb", name);
    File *file = world.files;
    while (file < world.files + world.file_count && strcmp(file->path, path) != 0) {
        file++;
    }
    assert_string_equal(file->path, path);
    return file;
}

#include "support.h"

#include <stdio.h>
#include <string.h>

#include "gf_names.h"

static void results_have_their_names(void **state) {
    (void)state;
    assert_string_equal(gf_result_name(GF_OK), "GF_OK");
    assert_string_equal(gf_result_name(GF_ERR_DOUBLE_RELEASE), "GF_ERR_DOUBLE_RELEASE");
    assert_string_equal(gf_result_name((GfResult)31), "(not a GfResult)");
}

static void the_default_heap_aligns_and_refuses_overflow(void **state) {
    (void)state;
    GfiHost host = {0};
    for (size_t align = 1; align <= 4096; align *= 2) {
        void *block = gfi_alloc(&host, 100, align);
        assert_non_null(block);
        assert_int_equal((uintptr_t)block % align, 0);
        gf_default_allocator().free(NULL, block, 100);
    }
    assert_null(gfi_alloc_array(&host, SIZE_MAX / 4 + 2, 4, 4));
}

static void names_match_a_model(void **state) {
    (void)state;
    enum { NAME_COUNT = 500 };
    static char text[NAME_COUNT][32];
    bool present[NAME_COUNT] = {0};
    for (int i = 0; i < NAME_COUNT; i++) {
        snprintf(text[i], sizeof text[i], "%.*s%d", i % 20, "levels/forest/enemy/", i);
    }
    TestHeap heap = {0};
    GfiHost host = {.allocator = test_allocator(&heap)};
    GfiNames names = {0};
    uint64_t seed = 1;
    for (int step = 0; step < 50000; step++) {
        uint32_t i = test_random(&seed, NAME_COUNT);
        size_t length = strlen(text[i]);
        assert_ptr_equal(gfi_names_find(&names, text[i], length), present[i] ? text[i] : NULL);
        heap.refuse_all = test_random(&seed, 2) == 0;
        if (present[i]) {
            gfi_names_remove(&names, text[i], length);
            present[i] = false;
        } else {
            present[i] = gfi_names_add(&names, &host, text[i], length, text[i]) == GF_OK;
            assert_true(present[i] || heap.refuse_all);
        }
    }
    gfi_names_destroy(&names, &host);
    assert_int_equal(heap.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_have_their_names),
        cmocka_unit_test(the_default_heap_aligns_and_refuses_overflow),
        cmocka_unit_test(names_match_a_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

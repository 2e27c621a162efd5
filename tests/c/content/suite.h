/* What the content suites share: a fresh manager over the samples for each test. */
#ifndef SUITE_H
#define SUITE_H

#include "files.h"
#include "support.h"

extern World world;
extern TestHeap heap;
extern GfContent *const content;

/* The config that each test starts with, and a way to start again with another. */
GfContentConfig suite_config(void);
void restart(const GfContentConfig *config);

int suite_setup(void **state);

/* Checks that hooks, files and memory all came out even. */
int suite_teardown(void **state);

#define TEST(name) static void name(void **state __attribute__((unused)))
#define RUN(name) cmocka_unit_test_setup_teardown(name, suite_setup, suite_teardown)

#define assert_error(expected_code, text)                                 \
    do {                                                                  \
        assert_contains(gf_content_error(content)->message, text);        \
        assert_int_equal(gf_content_error(content)->code, expected_code); \
    } while (0)

#define assert_refused(name, expected_code, text)                                       \
    do {                                                                                \
        assert_int_equal(gf_any_kind(gf_content_load_any(content, name)), GF_ANY_NULL); \
        assert_error(expected_code, text);                                              \
    } while (0)

/* Checks the hooks that ran since the last check. */
#define assert_log(expected)                      \
    do {                                          \
        assert_string_equal(world.log, expected); \
        world.log[0] = '\0';                      \
    } while (0)

#define assert_vec3(vector, first) \
    assert_memory_equal(&(vector), (&(GfVec3){(first), (first) + 1, (first) + 2}), sizeof(GfVec3))

/* Returns `object`, or fails the test with the manager's message. */
void *loaded(const void *object) __attribute__((returns_nonnull));

/* Returns the sample of this name. */
File *sample(const char *name);

#endif

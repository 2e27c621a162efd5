/* What every C suite shares: cmocka, a heap that counts and can refuse, and seeded randomness. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "gf_core.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Zeroed, it never refuses. It checks that each block comes back with the size it went out with. */
typedef struct TestHeap {
    size_t requests; /* Calls to alloc, refused or not. */
    size_t blocks;   /* Not yet freed. */
    size_t bytes;
    size_t peak_bytes;
    size_t refuse_at; /* Refuses the request with this number, from 1. */
    bool refuse_all;
} TestHeap;

GfAllocator test_allocator(TestHeap *heap);

/* Records misuse in `test_reports`, whatever the context. */
void test_report(void *context, GfResult code, const char *message);

typedef struct TestReports {
    size_t count;
    GfResult code;
    char message[512];
} TestReports;

extern TestReports test_reports;

/* Asserts exactly one report since the last check, with this code and this text in it. */
#define assert_reported(expected_code, text)                \
    do {                                                    \
        assert_int_equal(test_reports.count, 1);            \
        assert_int_equal(test_reports.code, expected_code); \
        assert_contains(test_reports.message, text);        \
        test_reports.count = 0;                             \
    } while (0)

#define assert_contains(text, part) test_assert_contains(text, part, __FILE__, __LINE__)
void test_assert_contains(const char *text, const char *part, const char *file, int line);

/* Returns a number below `bound`; the same sequence for the same seed on every platform. */
uint32_t test_random(uint64_t *seed, uint32_t bound);

#endif

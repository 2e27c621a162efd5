#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct BlockHeader {
    void *start;
    size_t size;
} BlockHeader;

TestReports test_reports;

static void *heap_alloc(void *user, size_t size, size_t align) {
    TestHeap *heap = user;
    assert_true(size > 0 && align > 0 && (align & (align - 1)) == 0);
    if (++heap->requests == heap->refuse_at || heap->refuse_all) {
        return NULL;
    }
    BlockHeader header = {malloc(sizeof header + 2 * align + size), size};
    if (!header.start) {
        return NULL;
    }
    /* Aligned as asked and no better, and full of junk, to expose code that assumes more. */
    char *block = (char *)header.start + sizeof header;
    block += (align - (uintptr_t)block) & (2 * align - 1);
    memcpy(block - sizeof header, &header, sizeof header);
    memset(block, 0xA5, size);
    heap->blocks++;
    heap->bytes += size;
    if (heap->bytes > heap->peak_bytes) {
        heap->peak_bytes = heap->bytes;
    }
    return block;
}

static void heap_free(void *user, void *block, size_t size) {
    TestHeap *heap = user;
    BlockHeader header;
    memcpy(&header, (char *)block - sizeof header, sizeof header);
    assert_int_equal(header.size, size);
    memset(block, 0x5A, size); /* Also proves that no poisoning was left behind. */
    heap->blocks--;
    heap->bytes -= size;
    free(header.start);
}

GfAllocator test_allocator(TestHeap *heap) {
    return (GfAllocator){heap_alloc, heap_free, heap};
}

void test_report(void *context, GfResult code, const char *message) {
    (void)context;
    test_reports.count++;
    test_reports.code = code;
    snprintf(test_reports.message, sizeof test_reports.message, "%s", message);
}

void test_assert_contains(const char *text, const char *part, const char *file, int line) {
    if (!strstr(text, part)) {
        fail_msg("%s:%d: \"%s\" is not in \"%s\"", file, line, part, text);
    }
}

uint32_t test_random(uint64_t *seed, uint32_t bound) {
    *seed = *seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)(((*seed >> 32) * bound) >> 32);
}

#include "heap.h"

#include <stdlib.h>

static void *heap_alloc(void *user, size_t size, size_t align) {
    Heap *heap = user;
    /* aligned_alloc wants a multiple of the alignment. */
    void *block = aligned_alloc(align, (size + align - 1) / align * align);
    if (block) {
        heap->allocations++;
        heap->bytes += size;
    }
    return block;
}

static void heap_free(void *user, void *block, size_t size) {
    Heap *heap = user;
    heap->bytes -= size;
    free(block);
}

GfAllocator heap_allocator(Heap *heap) {
    return (GfAllocator){heap_alloc, heap_free, heap};
}

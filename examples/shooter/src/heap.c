#include "heap.h"

static void *heap_alloc(void *user, size_t size, size_t align) {
    Heap *heap = user;
    GfAllocator base = gf_default_allocator();
    void *block = base.alloc(base.user, size, align);
    if (block) {
        heap->allocations++;
        heap->bytes += size;
    }
    return block;
}

static void heap_free(void *user, void *block, size_t size) {
    Heap *heap = user;
    heap->bytes -= size;
    GfAllocator base = gf_default_allocator();
    base.free(base.user, block, size);
}

GfAllocator heap_allocator(Heap *heap) {
    return (GfAllocator){heap_alloc, heap_free, heap};
}

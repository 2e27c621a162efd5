/* An allocator that counts, to show when gfgen allocates and that it gives everything back. */
#ifndef HEAP_H
#define HEAP_H

#include <stdatomic.h>

#include "shooter.h"

/* Atomic, because the load agent's workers allocate too. */
typedef struct Heap {
    atomic_size_t allocations;
    atomic_size_t bytes;
} Heap;

GfAllocator heap_allocator(Heap *heap);

#endif

/* The one place where tests reach inside a pool, as 2^31 lives would take too long. */
#ifndef POOLS_WIND_H
#define POOLS_WIND_H

#ifdef LAYOUT_SOA
#include "gf_soa.h"
#elif defined(LAYOUT_THREADS)
#include "gf_shared.h"
#else
#include "gf_slab.h"
#endif

/* Puts a live object of a pool or cache into its slot's last life. Returns its handle's new bits.
 */
static inline uint64_t wind_to_last_life(void *pool, uint64_t handle_bits) {
    uint32_t index = (uint32_t)handle_bits;
#ifdef LAYOUT_SOA
    GfiSoa *soa = pool;
    soa->slots[index].generation = soa->rows[soa->slots[index].row].generation = UINT32_MAX;
#elif defined(LAYOUT_THREADS)
    *gfi_chunks_generation(&((GfiShared *)pool)->chunks, index) = UINT32_MAX;
#else
    *gfi_slab_generation(pool, index) = UINT32_MAX;
#endif
    return (uint64_t)UINT32_MAX << 32 | index;
}

#endif

/* gf_pool.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_pool.h"

#include <time.h>

GfiHost gfi_pool_host(const GfPoolConfig *config) {
    return config ? (GfiHost){config->allocator, config->report, config->context} : (GfiHost){0};
}

size_t gfi_pool_first_capacity(const GfPoolConfig *config, const GfiPoolType *type) {
    size_t capacity = config && config->capacity ? config->capacity : type->capacity;
    return capacity < type->limit ? capacity : type->limit;
}

/* Every bit of the result depends on every bit of `bits`. */
static uint64_t gfi_pool_scramble(uint64_t bits) {
    for (int round = 0; round < 2; round++) {
        bits = (bits ^ bits >> 32) * UINT64_C(0x9E3779B97F4A7C15);
    }
    return bits ^ bits >> 32;
}

uint32_t gfi_first_generation(const char *type_name, uint32_t handle_seed) {
    uint64_t hash = gfi_pool_scramble(handle_seed);
    for (; *type_name; type_name++) {
        hash = gfi_pool_scramble(hash + (unsigned char)*type_name);
    }
    return GFI_FIRST_GENERATION + 2 * (uint32_t)(hash % ((UINT32_C(1) << 29) - 1));
}

/* Linux's clock counts nanoseconds. Others are too coarse to tell two inits apart: those of
 * browsers and MinGW count milliseconds. There, this is the runtime's only mutable global. Nothing
 * is lost if a reload of the game's code resets it, as the clock has moved by then. */
static uint32_t gfi_count_identity(void) {
#if !defined(__linux__) && defined(__GCC_ATOMIC_INT_LOCK_FREE) && __GCC_ATOMIC_INT_LOCK_FREE == 2
    static uint32_t count;
    return __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
#else
    return 0;
#endif
}

uint64_t gfi_new_identity(const void *address) {
#ifdef TIME_UTC
    struct timespec now = {0};
    (void)timespec_get(&now, TIME_UTC);
    uint64_t ticks = (uint64_t)now.tv_sec << 30 | (uint64_t)now.tv_nsec;
#else
    uint64_t ticks = (uint64_t)clock();
#endif
    uint64_t moment = gfi_pool_scramble(gfi_pool_scramble(ticks) + gfi_count_identity());
    return gfi_pool_scramble(moment + (uintptr_t)address) | 1;
}

GfResult gfi_pool_refuse_unready(const GfiHost *host) {
    return gfi_report(host, GF_ERR_INVALID_ARGUMENT,
                      "a pool was used before init or after destroy");
}

GfResult gfi_pool_refuse_frozen(const GfiHost *host, const char *type_name, const char *action) {
    return gfi_report(host, GF_ERR_BUSY, "cannot %s while the state that holds this %s is restored",
                      action, type_name);
}

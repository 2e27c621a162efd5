/* Internal: locks, threads and atomics, over pthreads and Win32. */
#ifndef GF_THREAD_H
#define GF_THREAD_H

#include "gf_core.h"

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

GFI_BEGIN_C

/* Room for one of the system's objects, so that games are spared <windows.h> and <pthread.h>. An
 * SRWLOCK and a CONDITION_VARIABLE are each one pointer; the largest pthread_mutex_t is macOS's. */
typedef union GfiNative {
    void *pointer;
#ifndef _WIN32
    uint64_t words[8];
#endif
} GfiNative;

typedef struct GfiMutex {
    GfiNative native;
} GfiMutex;

typedef struct GfiCondition {
    GfiNative native;
} GfiCondition;

typedef struct GfiThread {
    GfiNative native;
    void (*run)(void *argument);
    void *argument;
} GfiThread;

bool gfi_mutex_init(GfiMutex *mutex);
void gfi_mutex_destroy(GfiMutex *mutex);
void gfi_mutex_lock(GfiMutex *mutex);
void gfi_mutex_unlock(GfiMutex *mutex);

bool gfi_condition_init(GfiCondition *condition);
void gfi_condition_destroy(GfiCondition *condition);
void gfi_condition_wait(GfiCondition *condition, GfiMutex *mutex);
void gfi_condition_wake_one(GfiCondition *condition);
void gfi_condition_wake_all(GfiCondition *condition);

/* False where there are no threads. `thread` must stay in place until it is joined. */
bool gfi_thread_start(GfiThread *thread, void (*run)(void *argument), void *argument);
void gfi_thread_join(GfiThread *thread);

/* Loads acquire, stores release, and the others do both. */
#if defined(__GNUC__) || defined(__clang__)

GFI_INLINE uint32_t gfi_atomic_load(const uint32_t *value) {
    return __atomic_load_n(value, __ATOMIC_ACQUIRE);
}

GFI_INLINE void gfi_atomic_store(uint32_t *value, uint32_t desired) {
    __atomic_store_n(value, desired, __ATOMIC_RELEASE);
}

GFI_INLINE bool gfi_atomic_replace(uint32_t *value, uint32_t expected, uint32_t desired) {
    return __atomic_compare_exchange_n(value, &expected, desired, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

GFI_INLINE void gfi_atomic_add(uint32_t *value, int32_t amount) {
    __atomic_fetch_add(value, (uint32_t)amount, __ATOMIC_ACQ_REL);
}

#elif defined(_MSC_VER)

GFI_INLINE uint32_t gfi_atomic_load(const uint32_t *value) {
    return (uint32_t)_InterlockedOr((volatile long *)value, 0);
}

GFI_INLINE void gfi_atomic_store(uint32_t *value, uint32_t desired) {
    _InterlockedExchange((volatile long *)value, (long)desired);
}

GFI_INLINE bool gfi_atomic_replace(uint32_t *value, uint32_t expected, uint32_t desired) {
    return _InterlockedCompareExchange((volatile long *)value, (long)desired, (long)expected) ==
           (long)expected;
}

GFI_INLINE void gfi_atomic_add(uint32_t *value, int32_t amount) {
    _InterlockedExchangeAdd((volatile long *)value, amount);
}

#else
#error "gfgen's threads need the atomic built-ins of GCC, Clang or MSVC."
#endif

GFI_END_C

#endif

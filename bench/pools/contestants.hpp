// Each contestant behind one interface: `Ref acquire()`, `Object *get(Ref)`, `release(Ref)`. Every
// acquire gives a zeroed object.
#pragma once

#include <memory>

#include "objects.h"
#include "peers.hpp"

#if __has_include(<boost/pool/pool.hpp>)
#include <boost/pool/pool.hpp>
#define WITH_BOOST
#endif
#if __has_include(<plf_colony.h>)
#include <plf_colony.h>
#define WITH_COLONY
#endif
#if __has_include(<entt/entt.hpp>)
#include <entt/entt.hpp>
#define WITH_ENTT
#endif
#ifdef WITH_FOONATHAN
#include <foonathan/memory/memory_pool.hpp>
#endif

// An adapter must add no call of its own to any contestant.
#define ADAPTER [[gnu::always_inline]] inline

using Object = Stable;
static_assert(sizeof(Object) == 64);

inline Object *zeroed(void *memory) {
    return static_cast<Object *>(std::memset(memory, 0, sizeof(Object)));
}

template <class T> struct ByPointer {
    using Ref = T *;
    T *get(T *object) {
        return object;
    }
};

// In a config, this leaves the capacity to the schema, whose default is 256.
constexpr size_t DEFAULT_CAPACITY = 0;
constexpr size_t DEFAULT_MAX_IDLE = 0;

inline GfPoolConfig with_capacity(size_t capacity) {
    GfPoolConfig config = {};
    config.capacity = capacity;
    return config;
}

struct GfStable : ByPointer<Stable> {
    StablePool pool;
    explicit GfStable(size_t capacity) {
        GfPoolConfig config = with_capacity(capacity);
        bench::require(stable_pool_init(&pool, &config) == GF_OK, "init");
    }
    ~GfStable() {
        stable_pool_destroy(&pool);
    }
    ADAPTER Ref acquire() {
        return stable_acquire(&pool);
    }
    ADAPTER void release(Ref object) {
        stable_release(&pool, object);
    }
    StableHandle handle(Ref object) const {
        return stable_handle(&pool, object);
    }
    Ref resolve(StableHandle handle) const {
        return stable_resolve(&pool, handle);
    }
    size_t bytes() const {
        return stable_pool_stats(&pool).bytes;
    }
    template <class Step> void each(Step step) {
        STABLE_EACH(object, &pool) {
            step(*object);
        }
    }
};

struct GfCompact : ByPointer<Compact> {
    CompactPool pool;
    explicit GfCompact(size_t capacity) {
        GfPoolConfig config = with_capacity(capacity);
        bench::require(compact_pool_init(&pool, &config) == GF_OK, "init");
    }
    ~GfCompact() {
        compact_pool_destroy(&pool);
    }
    ADAPTER Ref acquire() {
        return compact_acquire(&pool);
    }
    ADAPTER void release(Ref object) {
        compact_release(&pool, object);
    }
    CompactHandle handle(Ref object) const {
        return compact_handle(&pool, object);
    }
    Ref resolve(CompactHandle handle) const {
        return compact_resolve(&pool, handle);
    }
    size_t bytes() const {
        return compact_pool_stats(&pool).bytes;
    }
    template <class Step> void each(Step step) {
        COMPACT_EACH(object, &pool) {
            step(*object);
        }
    }
};

struct GfCache : ByPointer<Cached> {
    CachedCache cache;
    CachedCacheId id;
    explicit GfCache(size_t capacity, size_t max_idle = SIZE_MAX) {
        GfCacheConfig config = {};
        config.capacity = capacity;
        config.max_idle = max_idle;
        bench::require(cached_cache_init(&cache, &config) == GF_OK, "init");
        bench::require(cached_cache_add(&cache, "enemy", nullptr) == GF_OK, "add");
        id = cached_cache_find(&cache, "enemy");
    }
    ~GfCache() {
        cached_cache_destroy(&cache);
    }
    ADAPTER Ref acquire() {
        return cached_cache_get_by_id(&cache, id);
    }
    ADAPTER void release(Ref object) {
        cached_cache_put(&cache, object);
    }
    CachedHandle handle(Ref object) const {
        return cached_cache_handle(&cache, object);
    }
    Ref resolve(CachedHandle handle) const {
        return cached_cache_resolve(&cache, handle);
    }
    size_t bytes() const {
        return cached_cache_stats(&cache, nullptr).bytes;
    }
    template <class Step> void each(Step step) {
        CACHED_EACH(object, &cache) {
            step(*object);
        }
    }
};

struct GfSoa {
    using Ref = RowHandle;
    struct Hits {
        int32_t hits;
    };
    RowPool pool;
    explicit GfSoa(size_t capacity) {
        GfPoolConfig config = with_capacity(capacity);
        bench::require(row_pool_init(&pool, &config) == GF_OK, "init");
    }
    ~GfSoa() {
        row_pool_destroy(&pool);
    }
    ADAPTER Ref acquire() {
        return row_acquire(&pool);
    }
    Hits *get(Ref handle) {
        return reinterpret_cast<Hits *>(&row_columns(&pool).hits[row_index(&pool, handle)]);
    }
    ADAPTER void release(Ref handle) {
        row_release_handle(&pool, handle);
    }
    size_t bytes() const {
        return row_pool_stats(&pool).bytes;
    }
};

// The least that handles and a double-release check can cost: a free list that steps a generation.
// It has no counters, growth, reports, check of its links or care for overflow.
struct BareGenerations : ByPointer<Object> {
    Object *objects;
    uint32_t *generations;
    size_t count;
    Object *top = nullptr;
    explicit BareGenerations(size_t capacity)
        : objects(static_cast<Object *>(std::aligned_alloc(64, capacity * sizeof(Object)))),
          generations(new uint32_t[capacity]()), count(capacity) {
        for (size_t i = capacity; i-- > 0;) {
            push(&objects[i]);
        }
    }
    ~BareGenerations() {
        std::free(objects);
        delete[] generations;
    }
    void push(Object *object) {
        std::memcpy(object, &top, sizeof(void *));
        top = object;
    }
    ADAPTER Ref acquire() {
        Object *object = top;
        std::memcpy(&top, object, sizeof(void *));
        generations[object - objects]++;
        return zeroed(object);
    }
    ADAPTER void release(Ref object) {
        size_t index = static_cast<size_t>(object - objects);
        if (GFI_LIKELY(index < count && (generations[index] & 1))) {
            generations[index]++;
            push(object);
        }
    }
};

struct Heap : ByPointer<Object> {
    bench::Malloc heap;
    explicit Heap(bench::Malloc which) : heap(which) {
    }
    ADAPTER Ref acquire() {
        return zeroed(heap.alloc(sizeof(Object)));
    }
    ADAPTER void release(Ref object) {
        heap.free(object);
    }
};

// mimalloc's heap interface, which skips its thread-local lookup.
struct MimallocHeap : ByPointer<Object> {
    template <class Function> static Function find(const char *name) {
        return reinterpret_cast<Function>(bench::find_symbol("libmimalloc.so", name));
    }
    void *heap = find<void *(*)()>("mi_heap_new")();
    void *(*alloc)(void *, size_t) = find<void *(*)(void *, size_t)>("mi_heap_malloc_small");
    void (*free)(void *) = find<void (*)(void *)>("mi_free");
    ADAPTER Ref acquire() {
        return zeroed(alloc(heap, sizeof(Object)));
    }
    ADAPTER void release(Ref object) {
        free(object);
    }
};

#ifdef WITH_BOOST
struct BoostPool : ByPointer<Object> {
    // Its blocks get the alignment that gfgen's have, so that no object straddles cache lines.
    struct Blocks {
        using size_type = size_t;
        using difference_type = ptrdiff_t;
        static char *malloc(size_t bytes) {
            return static_cast<char *>(std::aligned_alloc(64, (bytes + 63) / 64 * 64));
        }
        static void free(char *block) {
            std::free(block);
        }
    };
    boost::pool<Blocks> pool;
    explicit BoostPool(size_t capacity) : pool(sizeof(Object), capacity) {
    }
    ADAPTER Ref acquire() {
        return zeroed(pool.malloc());
    }
    ADAPTER void release(Ref object) {
        pool.free(object);
    }
};
#endif

#ifdef WITH_FOONATHAN
struct Foonathan : ByPointer<Object> {
    foonathan::memory::memory_pool<> pool;
    explicit Foonathan(size_t capacity) : pool(sizeof(Object), (capacity + 64) * sizeof(Object)) {
    }
    ADAPTER Ref acquire() {
        return zeroed(pool.allocate_node());
    }
    ADAPTER void release(Ref object) {
        pool.deallocate_node(object);
    }
};
#endif

#ifdef WITH_COLONY
struct Colony {
    using Ref = plf::colony<Object>::iterator;
    plf::colony<Object> colony;
    explicit Colony(size_t capacity) {
        colony.reserve(capacity);
    }
    ADAPTER Ref acquire() {
        return colony.emplace();
    }
    Object *get(Ref object) {
        return &*object;
    }
    ADAPTER void release(Ref object) {
        colony.erase(object);
    }
    template <class Step> void each(Step step) {
        for (Object &object : colony) {
            step(object);
        }
    }
};
#endif

#ifdef WITH_ENTT
struct Entt {
    using Ref = entt::entity;
    entt::registry registry;
    entt::storage_for_t<Object> &objects = registry.storage<Object>();
    explicit Entt(size_t capacity) {
        objects.reserve(capacity);
    }
    ADAPTER Ref acquire() {
        Ref entity = registry.create();
        objects.emplace(entity);
        return entity;
    }
    Object *get(Ref entity) {
        return &objects.get(entity);
    }
    ADAPTER void release(Ref entity) {
        registry.destroy(entity);
    }
    template <class Step> void each(Step step) {
        registry.view<Object>().each(step);
    }
};
#endif

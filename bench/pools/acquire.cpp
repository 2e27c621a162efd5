// Acquiring and releasing: pair, burst and churn, for pools and caches; and their memory.
#include "contestants.hpp"

namespace {

constexpr int ROUNDS = 200;
constexpr size_t CHURN_BATCH = 64;

template <class Pool> inline typename Pool::Ref spawn(Pool &pool) {
    auto ref = pool.acquire();
    auto *object = pool.get(ref);
    object->hits = 1;
    bench::touch(object);
    return ref;
}

template <class Pool> inline void despawn(Pool &pool, typename Pool::Ref ref) {
    pool.release(ref);
    bench::touch(&pool);
}

template <class Pool> struct Population {
    std::shared_ptr<Pool> pool;
    std::vector<typename Pool::Ref> live;
    Population(std::shared_ptr<Pool> from, size_t count) : pool(std::move(from)) {
        for (size_t i = 0; i < count; i++) {
            live.push_back(spawn(*pool));
        }
    }
    ~Population() {
        for (auto ref : live) {
            pool->release(ref);
        }
    }
};

struct Pair {
    size_t capacity = 256;
    size_t operations = 50000;
    template <class Pool> std::function<void()> on(std::shared_ptr<Pool> pool) const {
        auto others = std::make_shared<Population<Pool>>(pool, 100);
        return [others, count = operations] {
            Pool &own = *others->pool;
            for (size_t left = count; left; left--) {
                despawn(own, spawn(own));
            }
        };
    }
};

struct Burst {
    size_t size;
    size_t capacity = size;
    size_t operations = 10 * size;
    template <class Pool> std::function<void()> on(std::shared_ptr<Pool> pool) const {
        auto refs = std::make_shared<std::vector<typename Pool::Ref>>(size);
        return [pool, refs] {
            Pool &own = *pool;
            for (int repeat = 0; repeat < 10; repeat++) {
                for (auto &ref : *refs) {
                    ref = spawn(own);
                }
                for (auto ref : *refs) {
                    despawn(own, ref);
                }
            }
        };
    }
};

struct Churn {
    size_t capacity;
    size_t operations = std::max<size_t>(capacity / CHURN_BATCH, 1000) * CHURN_BATCH;
    std::shared_ptr<std::vector<uint32_t>> victims = choose();

    std::shared_ptr<std::vector<uint32_t>> choose() const {
        auto chosen = std::make_shared<std::vector<uint32_t>>();
        for (bench::Random random; chosen->size() < operations;) {
            uint32_t victim = random.below(static_cast<uint32_t>(capacity));
            auto batch = chosen->end() - static_cast<ptrdiff_t>(chosen->size() % CHURN_BATCH);
            if (std::find(batch, chosen->end(), victim) == chosen->end()) {
                chosen->push_back(victim);
            }
        }
        return chosen;
    }

    template <class Pool> std::function<void()> on(std::shared_ptr<Pool> pool) const {
        auto population = std::make_shared<Population<Pool>>(pool, capacity);
        return [population, chosen = victims] {
            Pool &own = *population->pool;
            auto *live = population->live.data();
            const uint32_t *end = chosen->data() + chosen->size();
            for (const uint32_t *batch = chosen->data(); batch != end; batch += CHURN_BATCH) {
                for (size_t i = 0; i < CHURN_BATCH; i++) {
                    despawn(own, live[batch[i]]);
                }
                for (size_t i = 0; i < CHURN_BATCH; i++) {
                    live[batch[i]] = spawn(own);
                }
            }
        };
    }
};

template <class Work> void compare(const std::string &name, Work work, int rounds = ROUNDS) {
    if (!bench::wanted(name)) {
        return;
    }
    using std::make_shared;
    size_t capacity = work.capacity;
    std::vector<bench::Contestant> all = {
        {"stable", work.on(make_shared<GfStable>(capacity))},
        {"stable, undersized", work.on(make_shared<GfStable>(capacity / 8))},
        {"compact", work.on(make_shared<GfCompact>(capacity))},
        {"bare generations", work.on(make_shared<BareGenerations>(capacity))},
        {"cache", work.on(make_shared<GfCache>(capacity))},
    };
    for (bench::Malloc heap : bench::installed_mallocs()) {
        all.push_back({heap.name, work.on(make_shared<Heap>(heap))});
    }
    if (bench::mimalloc()) {
        all.push_back({"mimalloc heap", work.on(make_shared<MimallocHeap>())});
    }
#ifdef WITH_BOOST
    all.push_back({"boost::pool", work.on(make_shared<BoostPool>(capacity))});
#endif
#ifdef WITH_FOONATHAN
    all.push_back({"foonathan", work.on(make_shared<Foonathan>(capacity))});
#endif
#ifdef WITH_COLONY
    all.push_back({"plf::colony", work.on(make_shared<Colony>(capacity))});
#endif
#ifdef WITH_ENTT
    all.push_back({"EnTT", work.on(make_shared<Entt>(capacity))});
#endif
    bench::race(name, static_cast<double>(work.operations), rounds, all);
}

void compare_resolves() {
    constexpr size_t LIVE = 1000;
    constexpr size_t LOOKUPS = 4096;
    constexpr int REPEATS = 20;
    GfStable own(LIVE);
    std::vector<StableHandle> all;
    for (size_t i = 0; i < LIVE; i++) {
        all.push_back(stable_handle(&own.pool, own.acquire()));
    }
    std::vector<Object> array(LIVE);
    std::vector<uint32_t> indices;
    std::vector<StableHandle> handles;
    for (bench::Random random; indices.size() < LOOKUPS;) {
        indices.push_back(random.below(LIVE));
        handles.push_back(all[indices.back()]);
    }
    auto by_handle = [&] {
        const StablePool *pool = &own.pool;
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            for (StableHandle handle : handles) {
                if (Object *object = stable_resolve(pool, handle)) {
                    object->hits++;
                    bench::touch(object);
                }
            }
        }
    };
    auto by_index = [&] {
        for (int repeat = 0; repeat < REPEATS; repeat++) {
            for (uint32_t index : indices) {
                Object *object = &array[index];
                object->hits++;
                bench::touch(object);
            }
        }
    };
    bench::race("resolve", LOOKUPS * REPEATS, ROUNDS, {{"stable", by_handle}, {"array", by_index}});
}

// The same ten names are asked for however many there are, which sets cache misses aside.
bench::Contestant by_name(int name_count) {
    auto own = std::make_shared<GfCache>(16);
    auto asked = std::make_shared<std::vector<std::string>>();
    for (int i = 0; i < name_count; i++) {
        std::string name = "enemies/kind" + std::to_string(10000 + i);
        bench::require(cached_cache_add(&own->cache, name.c_str(), nullptr) == GF_OK, "add");
        if (i % (name_count / 10) == 0) {
            asked->push_back(name);
        }
    }
    return {std::to_string(name_count) + " names", [own, asked] {
                for (int repeat = 0; repeat < 2000; repeat++) {
                    for (const std::string &name : *asked) {
                        despawn(*own, cached_cache_get(&own->cache, name.c_str()));
                    }
                }
            }};
}

template <class Pool, class Clear>
bench::Contestant clearing(const char *name, size_t live, Clear clear) {
    auto own = std::make_shared<Pool>(live);
    return {name, [=] { clear(&own->pool); },
            [=] {
                for (size_t i = 0; i < live; i++) {
                    own->acquire();
                }
                Pool other(1); // Brings the code back into the cache.
                clear(&other.pool);
            }};
}

void measure_memory() {
    constexpr size_t COUNT = 100000;
    if (!bench::wanted("memory")) {
        return;
    }
    auto overhead = [](size_t bytes) {
        return static_cast<double>(bytes) / COUNT - sizeof(Object);
    };
    GfStable stable(COUNT);
    GfCompact compact(COUNT);
    bench::record("memory over each object", "stable",
                  overhead(stable_pool_stats(&stable.pool).bytes), "bytes");
    bench::record("memory over each object", "compact",
                  overhead(compact_pool_stats(&compact.pool).bytes), "bytes");
}

} // namespace

int main() {
    compare("pair", Pair{});
    compare("burst", Burst{10000});
    compare("churn 1k", Churn{1000});
    compare("churn 100k", Churn{100000}, 20);
    compare("churn 1M", Churn{1000000}, 4);
    compare_resolves();
    bench::race("cache by name", 20000, ROUNDS, {by_name(10), by_name(1000), by_name(10000)});
    bench::race("clear", 1, 50,
                {clearing<GfStable>("stable, 1k", 1000, stable_pool_clear),
                 clearing<GfStable>("stable, 100k", 100000, stable_pool_clear),
                 clearing<GfCompact>("compact, 1k", 1000, compact_pool_clear),
                 clearing<GfCompact>("compact, 100k", 100000, compact_pool_clear)});
    measure_memory();
}

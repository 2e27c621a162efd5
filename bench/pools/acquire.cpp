// Acquiring and releasing: pair, burst and churn, for pools and caches; and their memory.
#include <numeric>

#include "contestants.hpp"

namespace {

constexpr int ROUNDS = 200;
constexpr size_t CHURN_BATCH = 64;

template <class Pool> ADAPTER typename Pool::Ref spawn(Pool &pool) {
    auto ref = pool.acquire();
    auto *object = pool.get(ref);
    object->hits = 1;
    bench::touch(object);
    return ref;
}

template <class Pool> ADAPTER void despawn(Pool &pool, typename Pool::Ref ref) {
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

// Enough others are live that a pool of the default capacity has grown.
struct Pair {
    size_t capacity = 1001;
    size_t operations = 50000;
    template <class Pool> std::function<void()> on(std::shared_ptr<Pool> pool) const {
        auto others = std::make_shared<Population<Pool>>(pool, capacity - 1);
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
        {"stable, grown", work.on(make_shared<GfStable>(DEFAULT_CAPACITY))},
        {"compact", work.on(make_shared<GfCompact>(capacity))},
        {"compact, grown", work.on(make_shared<GfCompact>(DEFAULT_CAPACITY))},
        {"cache", work.on(make_shared<GfCache>(capacity))},
        {"cache, grown", work.on(make_shared<GfCache>(DEFAULT_CAPACITY))},
        {"soa", work.on(make_shared<GfSoa>(capacity))},
        {"soa, grown", work.on(make_shared<GfSoa>(DEFAULT_CAPACITY))},
        {"bare generations", work.on(make_shared<BareGenerations>(capacity))},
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

constexpr size_t RESOLVE_LIVE = 1000;
constexpr size_t LOOKUPS = 4096;
constexpr int LOOKUP_REPEATS = 20;

template <class Key> std::vector<Key> pick_at_random(const std::vector<Key> &all) {
    std::vector<Key> picked;
    for (bench::Random random; picked.size() < LOOKUPS;) {
        picked.push_back(all[random.below(RESOLVE_LIVE)]);
    }
    return picked;
}

template <class Pool> std::function<void()> by_handle(size_t capacity) {
    auto own = std::make_shared<Pool>(capacity);
    std::vector<decltype(own->handle(nullptr))> all;
    while (all.size() < RESOLVE_LIVE) {
        all.push_back(own->handle(own->acquire()));
    }
    return [own, handles = pick_at_random(all)] {
        const Pool &pool = *own;
        for (int repeat = 0; repeat < LOOKUP_REPEATS; repeat++) {
            for (auto handle : handles) {
                if (auto *object = pool.resolve(handle)) {
                    object->hits++;
                    bench::touch(object);
                }
            }
        }
    };
}

void compare_resolves() {
    std::vector<Object> array(RESOLVE_LIVE);
    std::vector<uint32_t> all(RESOLVE_LIVE);
    std::iota(all.begin(), all.end(), 0);
    auto by_index = [&array, indices = pick_at_random(all)] {
        for (int repeat = 0; repeat < LOOKUP_REPEATS; repeat++) {
            for (uint32_t index : indices) {
                Object *object = &array[index];
                object->hits++;
                bench::touch(object);
            }
        }
    };
    bench::race("resolve", LOOKUPS * LOOKUP_REPEATS, ROUNDS,
                {{"stable", by_handle<GfStable>(RESOLVE_LIVE)},
                 {"stable, grown", by_handle<GfStable>(DEFAULT_CAPACITY)},
                 {"compact", by_handle<GfCompact>(RESOLVE_LIVE)},
                 {"compact, grown", by_handle<GfCompact>(DEFAULT_CAPACITY)},
                 {"cache", by_handle<GfCache>(RESOLVE_LIVE)},
                 {"cache, grown", by_handle<GfCache>(DEFAULT_CAPACITY)},
                 {"array", by_index}});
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

// The count is one that doubling from the default capacity reaches, so that no slot is spare.
template <class Pool, class... Settings>
void measure_memory(const std::string &name, Settings... settings) {
    constexpr size_t COUNT = 131072;
    if (!bench::wanted("memory")) {
        return;
    }
    for (size_t capacity : {COUNT, DEFAULT_CAPACITY}) {
        Pool own(capacity, settings...);
        for (size_t i = 0; i < COUNT; i++) {
            own.acquire();
        }
        bench::record("memory over each object", capacity == COUNT ? name : name + ", grown",
                      static_cast<double>(own.bytes()) / COUNT - sizeof(Object), "bytes");
    }
}

} // namespace

int main() {
    compare("pair", Pair{});
    compare("burst", Burst{10000});
    compare("churn 1k", Churn{1000});
    compare("churn 10k", Churn{10000}, 100);
    compare("churn 100k", Churn{100000}, 20);
    compare("churn 1M", Churn{1000000}, 4);
    compare_resolves();
    bench::race("cache by name", 20000, ROUNDS, {by_name(10), by_name(1000), by_name(10000)});
    bench::race("clear", 1, 50,
                {clearing<GfStable>("stable, 1k", 1000, stable_pool_clear),
                 clearing<GfStable>("stable, 100k", 100000, stable_pool_clear),
                 clearing<GfCompact>("compact, 1k", 1000, compact_pool_clear),
                 clearing<GfCompact>("compact, 100k", 100000, compact_pool_clear)});
    measure_memory<GfStable>("stable");
    measure_memory<GfCompact>("compact");
    measure_memory<GfCache>("cache", DEFAULT_MAX_IDLE);
    measure_memory<GfCache>("cache with no max_idle");
    measure_memory<GfSoa>("soa");
}

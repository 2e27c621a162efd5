// A collision test on each pair of live objects, in pools that are full.
#include "contestants.hpp"

namespace {

template <class T> void scatter(T &object, bench::Random &random) {
    object.position = {static_cast<float>(random.below(1000)),
                       static_cast<float>(random.below(1000)), 0};
}

template <class T> ADAPTER void collide(T &a, T &b) {
    float dx = a.position.x - b.position.x, dy = a.position.y - b.position.y;
    if (dx * dx + dy * dy < 100) {
        a.hits++;
        b.hits++;
    }
}

void pair_up(std::vector<Object> &array) {
    for (Object *a = array.data(), *end = a + array.size(); a != end; a++) {
        for (Object *b = a + 1; b != end; b++) {
            collide(*a, *b);
        }
    }
}

void pair_up(GfCompact &own) {
    COMPACT_EACH(a, &own.pool) {
        COMPACT_EACH_AFTER(b, a, &own.pool) {
            collide(*a, *b);
        }
    }
}

void pair_up(GfStable &own) {
    STABLE_EACH(a, &own.pool) {
        STABLE_EACH_AFTER(b, a, &own.pool) {
            collide(*a, *b);
        }
    }
}

template <class Pool> std::function<void()> on_pool(size_t live, size_t capacity, int32_t hits) {
    auto own = std::make_shared<Pool>(capacity);
    bench::Random random;
    for (size_t i = 0; i < live; i++) {
        scatter(*own->acquire(), random);
    }
    pair_up(*own);
    own->each([&](auto &object) { hits -= object.hits; });
    bench::require(hits == 0, "a pool finds the array's collisions");
    return [own] { pair_up(*own); };
}

void compare(size_t live) {
    std::vector<Object> array(live);
    bench::Random random;
    int32_t hits = 0;
    for (Object &object : array) {
        scatter(object, random);
    }
    pair_up(array);
    for (const Object &object : array) {
        hits += object.hits;
    }
    bench::race("pairs of " + std::to_string(live), static_cast<double>(live * (live - 1) / 2), 500,
                {{"array", [&array] { pair_up(array); }},
                 {"compact", on_pool<GfCompact>(live, live, hits)},
                 {"compact, grown", on_pool<GfCompact>(live, DEFAULT_CAPACITY, hits)},
                 {"stable", on_pool<GfStable>(live, live, hits)},
                 {"stable, grown", on_pool<GfStable>(live, DEFAULT_CAPACITY, hits)}});
}

} // namespace

int main() {
    compare(100);
    compare(1000);
}

// A C++ range loop against EACH, over the same pool: velocity is added to position in 10k slots,
// which fit the processor's cache, so that memory does not hide the cost of the loop.
#include "ranges.hpp"
#include "harness.hpp"

#include <random>

namespace {

constexpr size_t SLOTS = 10000;
constexpr int PASSES = 20;

template <class Object> void step(Object &object) {
    object.position.x += object.velocity.x;
    object.position.y += object.velocity.y;
    object.position.z += object.velocity.z;
}

// Aligned alike, since a short loop's place in the instruction cache moves its time by itself.
#define ONE_PASS __attribute__((noinline, aligned(64))) void

ONE_PASS by_macro(const StablePool &pool) {
    STABLE_EACH(object, &pool) {
        step(*object);
    }
}

ONE_PASS by_macro(const CompactPool &pool) {
    COMPACT_EACH(object, &pool) {
        step(*object);
    }
}

template <class Pool> ONE_PASS by_range(const Pool &pool) {
    for (auto &object : gfgen::each(pool)) {
        step(object);
    }
}

template <class Pool> std::function<void()> passes(void (*pass)(const Pool &), const Pool &pool) {
    return [pass, &pool] {
        for (int i = 0; i < PASSES; i++) {
            pass(pool);
        }
    };
}

template <class Pool, class Object>
void compare(const std::string &layout, size_t percent, Object *(*acquire)(Pool *),
             GfResult (*release)(Pool *, Object *)) {
    gfgen::Owned<Pool> pool;
    bench::require(pool.result() == GF_OK, "init");
    std::vector<Object *> objects(SLOTS);
    for (Object *&object : objects) {
        object = acquire(pool.get());
        object->velocity.x = 1;
    }
    std::shuffle(objects.begin(), objects.end(), std::mt19937(1));
    for (; objects.size() > SLOTS * percent / 100; objects.pop_back()) {
        release(pool.get(), objects.back());
    }
    by_macro(*pool);
    by_range(*pool);
    for (Object *object : objects) {
        bench::require(object->position.x == 2, "each loop visits every live object once");
    }
    bench::race("range loop, " + layout + " " + std::to_string(percent) + "%",
                static_cast<double>(objects.size() * PASSES), 200,
                {{"EACH", passes<Pool>(by_macro, *pool)},
                 {"gfgen::each", passes<Pool>(by_range<Pool>, *pool)}});
}

} // namespace

int main() {
    for (size_t percent : {100, 50}) {
        compare("stable", percent, stable_acquire, stable_release);
        compare("compact", percent, compact_acquire, compact_release);
    }
}

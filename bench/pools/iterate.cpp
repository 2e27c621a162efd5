// Adding velocity to position for each live object in 100k slots.
#include "contestants.hpp"

extern "C" void move_rows(const RowPool *pool);
extern "C" void move_structs(Stable *objects, size_t count);

namespace {

constexpr size_t SLOTS = 100000;
constexpr int PASSES = 10;

const auto step = [](auto &object) {
    object.position.x += object.velocity.x;
    object.position.y += object.velocity.y;
    object.position.z += object.velocity.z;
};

template <class Pass> std::function<void()> passes(Pass pass) {
    return [pass]() mutable {
        for (int i = 0; i < PASSES; i++) {
            pass();
            bench::touch(&pass);
        }
    };
}

// Fills every slot and releases at random. Churn then replaces each object ten times on average.
template <class Pool>
std::vector<typename Pool::Ref> populate(Pool &pool, size_t live, bool churn) {
    std::vector<typename Pool::Ref> refs;
    bench::Random random;
    auto release_one = [&] {
        std::swap(refs[random.below(static_cast<uint32_t>(refs.size()))], refs.back());
        pool.release(refs.back());
        refs.pop_back();
    };
    while (refs.size() < SLOTS) {
        refs.push_back(pool.acquire());
    }
    while (refs.size() > live) {
        release_one();
    }
    for (size_t replaced = 0; churn && replaced < 10 * live; replaced += 64) {
        for (int i = 0; i < 64; i++) {
            release_one();
        }
        while (refs.size() < live) {
            refs.push_back(pool.acquire());
        }
    }
    return refs;
}

template <class Pool>
std::function<void()> own_loop(size_t live, bool churn, size_t capacity = SLOTS) {
    auto pool = std::make_shared<Pool>(capacity);
    populate(*pool, live, churn);
    size_t visited = 0;
    pool->each([&](auto &) { visited++; });
    bench::require(visited == live, "a loop visits every live object");
    return passes([pool] { pool->each(step); });
}

template <class Pool>
std::function<void()> pointer_list(std::shared_ptr<Pool> pool, size_t live, bool churn) {
    return passes([pool, objects = populate(*pool, live, churn)] {
        for (Object *object : objects) {
            step(*object);
        }
    });
}

std::function<void()> plain_array(size_t live, bool at_o3) {
    std::shared_ptr<Object> block(
        static_cast<Object *>(std::aligned_alloc(64, live * sizeof(Object))), std::free);
    std::memset(block.get(), 0, live * sizeof(Object));
    if (at_o3) {
        return passes([block, live] { move_structs(block.get(), live); });
    }
    return passes([block, live] {
        for (Object *object = block.get(), *end = object + live; object != end; object++) {
            step(*object);
        }
    });
}

std::function<void()> columns(size_t live) {
    auto pool = std::make_shared<RowPool>();
    GfPoolConfig config = with_capacity(SLOTS);
    bench::require(row_pool_init(pool.get(), &config) == GF_OK, "init");
    bench::require(row_acquire_many(pool.get(), nullptr, live) == live, "acquire");
    return passes([pool] { move_rows(pool.get()); });
}

void compare(size_t percent, bool churn) {
    std::string name = "iterate " + std::to_string(percent) + (churn ? "%" : "%, scattered");
    size_t live = SLOTS * percent / 100;
    if (!bench::wanted(name)) {
        return;
    }
    std::vector<bench::Contestant> all = {
        {"array", plain_array(live, false)},
        {"array, -O3", plain_array(live, true)},
        {"compact", own_loop<GfCompact>(live, churn)},
        {"compact, grown", own_loop<GfCompact>(live, churn, DEFAULT_CAPACITY)},
        {"stable", own_loop<GfStable>(live, churn)},
        {"stable, grown", own_loop<GfStable>(live, churn, DEFAULT_CAPACITY)},
        {"cache", own_loop<GfCache>(live, churn)},
        {"cache, grown", own_loop<GfCache>(live, churn, DEFAULT_CAPACITY)},
        {"soa", columns(live)},
    };
    if (auto heap = bench::mimalloc()) {
        all.push_back({"mimalloc", pointer_list(std::make_shared<Heap>(*heap), live, churn)});
    }
#ifdef WITH_COLONY
    all.push_back({"plf::colony", own_loop<Colony>(live, churn)});
#endif
#ifdef WITH_ENTT
    all.push_back({"EnTT", own_loop<Entt>(live, churn)});
#endif
    bench::race(name, static_cast<double>(live * PASSES), 60, all);
}

} // namespace

int main() {
    for (size_t percent : {100, 50, 10}) {
        compare(percent, true);
    }
    for (size_t percent : {50, 10}) {
        compare(percent, false);
    }
}

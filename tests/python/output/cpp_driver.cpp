// Uses NAME.hpp as a game would. test_cpp.py has its schema, and runs it under the sanitizers.
#include "game.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <set>
#include <type_traits>
#include <unordered_map>
#include <vector>

#define CHECK(condition) require(condition, #condition, __LINE__)

namespace {

void require(bool condition, const char *text, int line) {
    if (!condition) {
        std::fprintf(stderr, "cpp_driver.cpp:%d: %s\n", line, text);
        std::exit(1);
    }
}

// Plays the same random moves in any loop's body, and records what that loop visits.
template <class Owner, class Object> class Player {
  public:
    using Take = Object *(*)(Owner *);
    using Give = GfResult (*)(Owner *, Object *);

    Player(unsigned seed, Take take, Give give) : random_(seed), take_(take), give_(give) {
        for (int i = 0; i < 700; i++) {
            acquire();
        }
        for (auto gaps = random_() % 3 * 300; gaps > 0; gaps--) {
            release(random_() % live_.size());
        }
    }

    // False ends the loop.
    bool visit(Object &object) {
        auto place = std::find(live_.begin(), live_.end(), &object);
        CHECK(place != live_.end());
        visited.push_back(object.id);
        auto move = random_() % 16;
        if (move == 0) {
            release(static_cast<size_t>(place - live_.begin()));
        } else if (move == 1) {
            release(random_() % live_.size());
        } else if (move < 4) {
            acquire();
        }
        return random_() % 1000 != 0;
    }

    gfgen::Owned<Owner> owner;
    std::vector<int> visited;

  private:
    void acquire() {
        live_.push_back(take_(owner.get()));
        live_.back()->id = next_id_++;
    }

    void release(size_t index) {
        CHECK(give_(owner.get(), live_[index]) == GF_OK);
        live_.erase(live_.begin() + static_cast<std::ptrdiff_t>(index));
    }

    std::mt19937 random_;
    Take take_;
    Give give_;
    std::vector<Object *> live_;
    int next_id_ = 0;
};

template <class Owner, class Object, class ByMacro>
void compare_loops(Object *(*take)(Owner *), GfResult (*give)(Owner *, Object *),
                   ByMacro by_macro) {
    for (unsigned seed = 0; seed < 6; seed++) {
        Player<Owner, Object> in_c(seed, take, give);
        Player<Owner, Object> in_cpp(seed, take, give);
        by_macro(in_c);
        for (Object &object : gfgen::each(*in_cpp.owner)) {
            if (object.id % 200 == 0) {
                for (Object &other : gfgen::each_after(object, *in_cpp.owner)) {
                    if (!in_cpp.visit(other)) {
                        break;
                    }
                }
            } else if (!in_cpp.visit(object)) {
                break;
            }
        }
        CHECK(!in_c.visited.empty() && in_c.visited == in_cpp.visited);
    }
}

// The loop of compare_loops, with a type's macros.
#define BY_MACRO(EACH)                                            \
    [](auto &player) {                                            \
        EACH(object, player.owner.get()) {                        \
            if (object->id % 200 == 0) {                          \
                EACH##_AFTER(other, object, player.owner.get()) { \
                    if (!player.visit(*other)) {                  \
                        break;                                    \
                    }                                             \
                }                                                 \
            } else if (!player.visit(*object)) {                  \
                break;                                            \
            }                                                     \
        }                                                         \
    }

Enemy *get_bat(EnemyCache *cache) {
    if (!enemy_cache_contains(cache, "bat")) {
        enemy_cache_add(cache, "bat", nullptr);
    }
    return enemy_cache_get(cache, "bat");
}

void range_loops_visit_what_the_macros_do() {
    compare_loops(object_acquire, object_release, BY_MACRO(OBJECT_EACH));
    compare_loops(range_acquire, range_release, BY_MACRO(RANGE_EACH));
    compare_loops(range_acquire, range_release_later, BY_MACRO(RANGE_EACH));
    compare_loops(mail_acquire, mail_release, BY_MACRO(MAIL_EACH));
    compare_loops(get_bat, enemy_cache_put, BY_MACRO(ENEMY_EACH));
}

void ranges_work_with_the_standard_algorithms() {
    gfgen::Owned<ObjectPool> pool;
    auto all = gfgen::each(*pool);
    CHECK(all.begin() == all.end());
    for (int id : {5, 2, 9, 4}) {
        object_acquire(pool.get())->id = id;
    }
    auto by_id = [](const Object &a, const Object &b) { return a.id < b.id; };
    CHECK(std::distance(all.begin(), all.end()) == 4);
    CHECK(std::min_element(all.begin(), all.end(), by_id)->id == 2);
    CHECK(std::max_element(all.begin(), all.end(), by_id)->id == 9);
    for (auto next = all.begin(); next != all.end();) {
        CHECK(object_release(pool.get(), &*next++) == GF_OK);
    }
    CHECK(object_pool_stats(pool.get()).live == 0);
}

void handles_compare_and_hash() {
    gfgen::Owned<ObjectPool> pool;
    std::unordered_map<ObjectHandle, int> ages;
    std::set<size_t> low_bits;
    ObjectHandle last{};
    for (int age = 0; age < 1000; age++) {
        Object *object = object_acquire(pool.get());
        ObjectHandle handle = object_handle(pool.get(), object);
        CHECK(handle == object_handle(pool.get(), object) && handle != last && !(handle == last));
        ages[last = handle] = age;
        low_bits.insert(std::hash<ObjectHandle>()(handle) % 1024);
        object_release(pool.get(), object);
    }
    CHECK(ages.size() == 1000 && ages.at(last) == 999);
    CHECK(low_bits.size() > 500); // All of these handles are of one slot.
    CHECK(RowHandle{} == RowHandle{} && BuffTaskHandle{} == BuffTaskHandle{});
}

template <class Owner> void reports_a_failed_init() {
    using Owned = gfgen::Owned<Owner>;
    static_assert(!std::is_copy_constructible_v<Owned> && !std::is_move_constructible_v<Owned>);
    static_assert(!std::is_copy_assignable_v<Owned> && !std::is_move_assignable_v<Owned>);
    static_assert(std::is_nothrow_default_constructible_v<Owned>);
    const Owned fine;
    CHECK(fine.result() == GF_OK && fine.get() == &*fine);

    typename Owned::Config config{};
    config.allocator.alloc = [](void *, size_t, size_t) -> void * { return nullptr; };
    CHECK(Owned(config).result() == GF_ERR_OUT_OF_MEMORY);
}

void owned_destroys_what_is_left() {
    int finished = 0;
    {
        GfTasksConfig config{};
        config.context = &finished;
        gfgen::Owned<BuffTasks> buffs(config);
        buff_tasks_add(buffs.get(), 0, 0);
        buff_tasks_add(buffs.get(), 0, 0);
        CHECK(finished == 0);
    }
    CHECK(finished == 2);
}

void a_state_is_owned_and_its_members_are_ranges() {
    gfgen::Owned<World> world;
    CHECK(world.result() == GF_OK && world->tick == 7);
    for (int id : {1, 2, 4}) {
        range_acquire(&world->ranges)->id = id;
    }
    get_bat(&world->enemies)->id = 8;
    auto sum = [&] {
        int total = 0;
        for (const Range &range : gfgen::each(world->ranges)) {
            total += range.id;
        }
        for (const Enemy &enemy : gfgen::each(world->enemies)) {
            total += enemy.id;
        }
        return total;
    };
    WorldSnapshot before{};
    CHECK(world_snapshot(world.get(), &before) == GF_OK);
    Range &first = *gfgen::each(world->ranges).begin();
    RangeHandle handle = range_handle(&world->ranges, &first);
    range_release_later(&world->ranges, &first);
    CHECK(sum() == 14 && world_flush(world.get()) == GF_OK);
    CHECK(world_restore(world.get(), &before) == GF_OK && sum() == 15);
    CHECK(range_handle(&world->ranges, &*gfgen::each(world->ranges).begin()) == handle);
    world_snapshot_destroy(&before);
}

} // namespace

GfStart buff_agent_start(BuffAgent *, BuffTask *) {
    return GF_START_DONE;
}

void buff_agent_update(BuffAgent *, BuffTask *, float, float) {
}

void buff_task_on_finish(BuffTask *, GfOutcome, void *context) {
    ++*static_cast<int *>(context);
}

int main() {
    range_loops_visit_what_the_macros_do();
    ranges_work_with_the_standard_algorithms();
    handles_compare_and_hash();
    reports_a_failed_init<ObjectPool>();
    reports_a_failed_init<RowPool>();
    reports_a_failed_init<MailPool>();
    reports_a_failed_init<GamePools>();
    reports_a_failed_init<EnemyCache>();
    reports_a_failed_init<BuffTasks>();
    reports_a_failed_init<World>();
    owned_destroys_what_is_left();
    a_state_is_owned_and_its_members_are_ranges();
}

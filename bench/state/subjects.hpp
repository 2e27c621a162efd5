// What is copied, hashed and saved: the same units in a state, in plain arrays and in EnTT.
#pragma once

#include <cstring>
#include <memory>

#if __has_include(<entt/entt.hpp>)
#include <entt/entt.hpp>
#define WITH_ENTT
#endif

#include "peers.hpp"
#include "worlds.h"

static_assert(sizeof(Unit) == 64);

inline std::vector<Unit> random_units(size_t count) {
    bench::Random random;
    auto real = [&] { return float(random.below(1 << 20)) / 64; };
    auto byte = [&] { return uint8_t(random.below(256)); };
    std::vector<Unit> units(count);
    for (Unit &unit : units) {
        unit.position = {real(), real(), real()};
        unit.velocity = {real(), real(), real()};
        unit.target = unit_handle_from_bits(uint64_t(3) << 32 | random.below(uint32_t(count)));
        unit.heading = real();
        unit.cooldown = real();
        unit.health = byte();
        unit.score = random.below(1 << 30);
        unit.flags = random.below(1 << 30);
        unit.tint = {byte(), byte(), byte(), byte()};
        unit.ammo = unit.animation = byte();
        unit.team = unit.kind = unit.level = byte();
        unit.visible = byte() & 1;
    }
    return units;
}

inline void add(UnitPool &pool, const Unit &unit) {
    *unit_acquire(&pool) = unit;
}

inline void add(PackedPool &pool, const Unit &unit) {
    packed_acquire(&pool)->unit = unit;
}

inline void add(RowPool &pool, const Unit &unit) {
    Row row;
    static_assert(sizeof row == sizeof unit);
    std::memcpy(&row, &unit, sizeof row);
    row_acquire_copy(&pool, &row);
}

inline void add(KeptCache &cache, const Unit &unit) {
    if (!kept_cache_contains(&cache, "unit")) {
        kept_cache_add(&cache, "unit", nullptr);
    }
    kept_cache_get(&cache, "unit")->unit = unit;
}

// One state of the schema, with a snapshot and a save that it uses again and again.
struct State {
    virtual ~State() = default;
    virtual void snapshot() = 0;
    virtual void restore() = 0;
    virtual uint64_t checksum() = 0;
    virtual size_t save() = 0;
    virtual void load() = 0;
};

#define DEFINE_STATE(World, world)                                                         \
    struct World##State : State {                                                          \
        World state;                                                                       \
        World##Snapshot taken = {};                                                        \
        GfSave saved = {};                                                                 \
        explicit World##State(const std::vector<Unit> &units) {                            \
            bench::require(world##_init(&state, nullptr) == GF_OK, "init");                \
            for (const Unit &unit : units) {                                               \
                add(state.units, unit);                                                    \
            }                                                                              \
        }                                                                                  \
        ~World##State() override {                                                         \
            gf_save_destroy(&saved);                                                       \
            world##_snapshot_destroy(&taken);                                              \
            world##_destroy(&state);                                                       \
        }                                                                                  \
        void snapshot() override {                                                         \
            bench::require(world##_snapshot(&state, &taken) == GF_OK, "snapshot");         \
        }                                                                                  \
        void restore() override {                                                          \
            bench::require(world##_restore(&state, &taken) == GF_OK, "restore");           \
        }                                                                                  \
        uint64_t checksum() override {                                                     \
            return world##_checksum(&state);                                               \
        }                                                                                  \
        size_t save() override {                                                           \
            bench::require(world##_save(&state, &saved, nullptr) == GF_OK, "save");        \
            return saved.size;                                                             \
        }                                                                                  \
        void load() override {                                                             \
            bench::require(world##_load(&state, saved.data, saved.size, nullptr) == GF_OK, \
                           "load");                                                        \
        }                                                                                  \
    }

DEFINE_STATE(Grown, grown);
DEFINE_STATE(Sized5k, sized5k);
DEFINE_STATE(Sized100k, sized100k);
DEFINE_STATE(Sized1m, sized1m);
DEFINE_STATE(Compact, compact);
DEFINE_STATE(Soa, soa);
DEFINE_STATE(Cached, cached);

// The least that a game with handles must copy: its objects, and a generation for each.
struct Arrays {
    std::vector<Unit> units;
    std::vector<uint32_t> generations;

    explicit Arrays(const std::vector<Unit> &all) : units(all), generations(all.size(), 1) {
    }

    void copy_from(const Arrays &other) {
        std::memcpy(units.data(), other.units.data(), units.size() * sizeof(Unit));
        std::memcpy(generations.data(), other.generations.data(),
                    generations.size() * sizeof(uint32_t));
        bench::touch(this);
    }
};

#ifdef WITH_ENTT
// Its archives copy raw bytes with no checks, into memory that is there already.
struct Entt {
    entt::registry registry;
    std::vector<char> bytes;

    explicit Entt(const std::vector<Unit> &units)
        : bytes(64 + units.size() * (sizeof(Unit) + 2 * sizeof(entt::entity))) {
        for (const Unit &unit : units) {
            registry.emplace<Unit>(registry.create(), unit);
        }
    }

    void snapshot() {
        auto write = [at = bytes.data()](const auto &value) mutable {
            std::memcpy(at, &value, sizeof value);
            at += sizeof value;
        };
        entt::snapshot(registry).get<entt::entity>(write).get<Unit>(write);
        bench::touch(bytes.data());
    }

    // The loader needs an empty registry. This one keeps its memory, and emptying it is not timed.
    void empty() {
        registry.storage<Unit>().clear();
        registry.storage<entt::entity>().clear();
    }

    void load() {
        auto read = [at = bytes.data()](auto &value) mutable {
            std::memcpy(&value, at, sizeof value);
            at += sizeof value;
        };
        entt::snapshot_loader(registry).get<entt::entity>(read).get<Unit>(read);
    }
};
#endif

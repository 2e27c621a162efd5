// Snapshots, restores, checksums, saves and loads of 64-byte objects. Times are per slot in use.
#ifdef HAVE_XXHASH
#include <xxhash.h>
#endif
#ifdef HAVE_XXHASH_DISPATCH
#define XXH_DISPATCH_DISABLE_REPLACE
#include <xxh_x86dispatch.h>
#endif

#include "subjects.hpp"

namespace {

struct Entrant {
    std::string name;
    std::unique_ptr<State> state;
};

// Each contestant runs once before it is timed, so that none pays for what another evicted.
bench::Contestant warm(std::string name, std::function<void()> run) {
    return {name, run, run};
}

// Every other slot or so is free, in no order, as after a long game.
std::unique_ptr<State> half_free(const std::vector<Unit> &units) {
    auto made = std::make_unique<GrownState>(units);
    bench::Random random;
    UNIT_EACH(unit, &made->state.units) {
        if (random.below(2)) {
            unit_release(&made->state.units, unit);
        }
    }
    return made;
}

class Races {
  public:
    Races(std::string size, const std::vector<Unit> &units, std::vector<Entrant> entrants)
        : size(size), count(units.size()), entrants(std::move(entrants)), game(units), copy(units)
#ifdef WITH_ENTT
          ,
          entt(units)
#endif
    {
    }

    void run() {
        std::vector<uint64_t> checksums;
        for (Entrant &each : entrants) {
            checksums.push_back(each.state->checksum());
            each.state->snapshot();
            each.state->save();
        }
        race("snapshot", &State::snapshot, writers());
        race("restore", &State::restore, readers());
        race("checksum", &State::checksum, hashers());
        race("save", &State::save, writers());
        race("load", &State::load, readers()); // Last, since it makes the snapshots stale.
        for (size_t i = 0; i < entrants.size(); i++) {
            bench::require(entrants[i].state->checksum() == checksums[i], "the state is unchanged");
        }
#ifdef WITH_ENTT
        bench::require(entt.registry.storage<Unit>().size() == count, "EnTT has every unit");
#endif
    }

  private:
    template <typename Result>
    void race(const std::string &work, Result (State::*call)(),
              std::vector<bench::Contestant> contestants) {
        for (Entrant &each : entrants) {
            contestants.push_back(warm(each.name, [&] { (each.state.get()->*call)(); }));
        }
        int rounds = int(std::clamp<size_t>(5'000'000 / count, 10, 500));
        bench::race(work + " " + size, double(count), rounds, contestants);
    }

    std::vector<bench::Contestant> writers() {
        std::vector<bench::Contestant> all = {warm("memcpy", [this] { copy.copy_from(game); })};
#ifdef WITH_ENTT
        all.push_back(warm("EnTT snapshot", [this] { entt.snapshot(); }));
#endif
        return all;
    }

    std::vector<bench::Contestant> readers() {
        std::vector<bench::Contestant> all = {warm("memcpy", [this] { game.copy_from(copy); })};
#ifdef WITH_ENTT
        entt.snapshot();
        auto prepare = [this] {
            entt.empty();
            entt.load();
            entt.empty();
        };
        all.push_back({"EnTT loader", [this] { entt.load(); }, prepare});
#endif
        return all;
    }

    template <typename Hash> bench::Contestant hasher(const char *name, Hash hash) {
        return warm(name, [this, hash] {
            uint64_t result = hash(game.units.data(), count * sizeof(Unit));
            bench::touch(&result);
        });
    }

    std::vector<bench::Contestant> hashers() {
        std::vector<bench::Contestant> all;
#ifdef HAVE_XXHASH
        all.push_back(hasher("XXH3", XXH3_64bits));
#endif
#ifdef HAVE_XXHASH_DISPATCH
        all.push_back(hasher("XXH3, widest vectors", XXH3_64bits_dispatch));
#endif
        return all;
    }

    std::string size;
    size_t count;
    std::vector<Entrant> entrants;
    Arrays game, copy;
#ifdef WITH_ENTT
    Entt entt;
#endif
};

template <typename Sized> void race_size(const std::string &size, size_t count) {
    std::vector<Unit> units = random_units(count);
    std::vector<Entrant> entrants;
    entrants.push_back({"sized", std::make_unique<Sized>(units)});
    entrants.push_back({"grown", std::make_unique<GrownState>(units)});
    if (count == 5'000) {
        entrants.push_back({"capacity 1M", std::make_unique<Sized1mState>(units)});
    }
    if (count == 100'000) {
        entrants.push_back({"half free", half_free(units)});
        entrants.push_back({"compact", std::make_unique<CompactState>(units)});
        entrants.push_back({"soa", std::make_unique<SoaState>(units)});
        entrants.push_back({"cache", std::make_unique<CachedState>(units)});
    }
    if (std::string work = "size of a save " + size; count == 100'000 && bench::wanted(work)) {
        bench::record(work, "sized", double(entrants[0].state->save()) / double(count), "bytes");
    }
    Races(size, units, std::move(entrants)).run();
}

} // namespace

int main() {
    race_size<Sized5kState>("5k", 5'000);
    race_size<Sized100kState>("100k", 100'000);
    race_size<Sized1mState>("1M", 1'000'000);
}

// Times contestants in turn, round after round, and prints each one's best time as a JSON line.
// scripts/bench turns those lines into ratios and checks them against each targets.toml.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <string>
#include <vector>

namespace bench {

// Makes the compiler assume that `pointer`, and all memory, is read and written here.
inline void touch(const void *pointer) {
    asm volatile("" : : "r"(pointer) : "memory");
}

// A benchmark that did the wrong work has no time worth printing.
inline void require(bool condition, const char *what) {
    if (!condition) {
        std::fprintf(stderr, "benchmark failed: %s\n", what);
        std::exit(1);
    }
}

inline double now_ns() {
    auto since_start = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::nano>(since_start).count();
}

// GFGEN_BENCH_ONLY keeps the works whose names hold its text.
inline bool wanted(const std::string &work) {
    const char *only = std::getenv("GFGEN_BENCH_ONLY");
    return !only || work.find(only) != std::string::npos;
}

// Prints one measurement. Lower is better, whatever the unit.
inline void record(const std::string &work, const std::string &who, double value,
                   const char *unit) {
    std::printf("{\"work\": \"%s\", \"who\": \"%s\", \"value\": %.6g, \"unit\": \"%s\"}\n",
                work.c_str(), who.c_str(), value, unit);
    std::fflush(stdout);
}

struct Contestant {
    std::string name;
    std::function<void()> run;
    std::function<void()> prepare = [] {}; // Before each run, untimed.
};

// Records nanoseconds per operation, where one run does `operations` of them.
inline void race(const std::string &work, double operations, int rounds,
                 const std::vector<Contestant> &contestants) {
    if (!wanted(work)) {
        return;
    }
    std::vector<double> best(contestants.size(), 1e300);
    for (int round = 0; round < rounds; round++) {
        for (size_t i = 0; i < contestants.size(); i++) {
            contestants[i].prepare();
            double start = now_ns();
            contestants[i].run();
            best[i] = std::min(best[i], now_ns() - start);
        }
    }
    for (size_t i = 0; i < contestants.size(); i++) {
        record(work, contestants[i].name, best[i] / operations, "ns");
    }
}

} // namespace bench

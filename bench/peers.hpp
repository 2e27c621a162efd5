// The general-purpose allocators that the benchmarks compare with.
#pragma once

#include <dlfcn.h>

#include <cstring>
#include <optional>

#include "harness.hpp"

namespace bench {

struct Malloc {
    const char *name;
    void *(*alloc)(size_t);
    void (*free)(void *);
};

// Linking mimalloc or tcmalloc would replace malloc for the whole process, so they are opened with
// local scope. A call through a pointer costs what one through the linker's table does.
inline void *find_symbol(const char *library, const char *name) {
    void *handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
    return handle ? dlsym(handle, name) : nullptr;
}

inline std::optional<Malloc> open_malloc(const char *name, const char *library, const char *alloc,
                                         const char *free) {
    Malloc found = {name, reinterpret_cast<void *(*)(size_t)>(find_symbol(library, alloc)),
                    reinterpret_cast<void (*)(void *)>(find_symbol(library, free))};
    return found.alloc && found.free ? std::optional(found) : std::nullopt;
}

inline std::optional<Malloc> mimalloc() {
    return open_malloc("mimalloc", "libmimalloc.so", "mi_malloc", "mi_free");
}

inline std::vector<Malloc> installed_mallocs() {
    std::vector<Malloc> all;
    for (auto each : {open_malloc("glibc", "libc.so.6", "malloc", "free"), mimalloc(),
                      open_malloc("tcmalloc", "libtcmalloc_minimal.so", "tc_malloc", "tc_free")}) {
        if (each) {
            all.push_back(*each);
        }
    }
    return all;
}

// The same sequence for every contestant.
struct Random {
    uint64_t state = 1;
    uint32_t below(uint32_t bound) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        return static_cast<uint32_t>(((state >> 32) * bound) >> 32);
    }
};

} // namespace bench

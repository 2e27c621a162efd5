/* What every NAME.hpp is built on: an owner that calls init and destroy, and a hash for handles. */
#ifndef GF_CPP_HPP
#define GF_CPP_HPP

#include <cstddef>
#include <cstdint>
#include <functional>

#include "gf_core.h"

namespace gfgen {

namespace internal {

/* NAME.hpp gives each type that has an init call its `Config`, `init` and `destroy`. */
template <class Owner> struct Life {
    static_assert(sizeof(Owner) == 0, "gfgen::Owned takes a pool, a cache, a task pool or a state "
                                      "of a schema whose NAME.hpp is included");
};

} // namespace internal

/** Holds a pool, a cache, a task pool or a state from its init to its destroy. Those must stay in
 * place, so it cannot be copied or moved. */
template <class Owner> class Owned {
  public:
    /** The config that the init call takes, such as GfPoolConfig. */
    using Config = typename internal::Life<Owner>::Config;

    /** Calls init with the defaults. */
    Owned() noexcept : Owned(nullptr) {
    }

    /** Calls init with a config, which is needed only during the call. */
    explicit Owned(const Config &config) noexcept : Owned(&config) {
    }

    /** The same. NULL gives the defaults. */
    explicit Owned(const Config *config) noexcept
        : held_(), result_(internal::Life<Owner>::init(&held_, config)) {
    }

    /** Calls destroy, which runs the hooks of whatever is still live. */
    ~Owned() {
        internal::Life<Owner>::destroy(&held_);
    }

    Owned(const Owned &) = delete;
    Owned &operator=(const Owned &) = delete;

    /** What init returned. Unless it is GF_OK, do not use what this holds. */
    [[nodiscard]] GfResult result() const noexcept {
        return result_;
    }

    /** Lends the address that the C calls take. */
    Owner *get() noexcept {
        return &held_;
    }
    const Owner *get() const noexcept {
        return &held_;
    }

    /** Lends what it holds. */
    Owner &operator*() noexcept {
        return held_;
    }
    const Owner &operator*() const noexcept {
        return held_;
    }
    Owner *operator->() noexcept {
        return &held_;
    }
    const Owner *operator->() const noexcept {
        return &held_;
    }

  private:
    Owner held_;
    GfResult result_;
};

namespace internal {

/* Handles often differ only in the generation, which is their high half. This lets it reach the low
 * bits, which are all that a 32-bit size_t or a table of 2^n buckets keeps. */
constexpr std::size_t hash_handle(std::uint64_t bits) noexcept {
    std::uint64_t mixed = bits * 0x9E3779B97F4A7C15U;
    return static_cast<std::size_t>(mixed ^ mixed >> 32);
}

} // namespace internal

} // namespace gfgen

#endif

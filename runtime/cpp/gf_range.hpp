/* Range loops over the live objects of a pool or a cache. They take the same steps as EACH. */
#ifndef GF_RANGE_HPP
#define GF_RANGE_HPP

#include <iterator>
#ifdef __cpp_lib_ranges
#include <ranges>
#endif

#include "gf_cpp.hpp"
#include "gf_cursor.h"

namespace gfgen {

namespace internal {

template <class Owner> class Range;

/* NAME.hpp gives each type that has an EACH macro its `Object`, `begin`, `after` and `scan`. */
template <class Owner> struct Loop {
    static_assert(sizeof(Owner) == 0, "gfgen::each takes a cache, or a pool that is not soa, of a "
                                      "schema whose NAME.hpp is included; for a pointer or a "
                                      "gfgen::Owned, write each(*pool)");
};

} // namespace internal

/** The live objects, for `for (Unit &unit : gfgen::each(pool))`. The body may break, continue,
 * nest, acquire and release. The range borrows the pool. */
template <class Owner> internal::Range<Owner> each(const Owner &owner) noexcept;

/** The live objects that come after `object`. Inside `each`, it gives each pair once. */
template <class Owner>
internal::Range<Owner> each_after(const typename internal::Loop<Owner>::Object &object,
                                  const Owner &owner) noexcept;

/* ---- Inline bodies and internals from here on. ---- */

/* One step that is not inlined would put the whole cursor in memory. Clang inlines them unasked,
 * and keeps the stamp's check if it is made to. */
#if defined(__GNUC__) && !defined(__clang__)
#define GFI_LOOP_STEP __attribute__((always_inline))
#else
#define GFI_LOOP_STEP
#endif

/* Clang, too, would leave a loop's start out of line. */
#if defined(__GNUC__) || defined(__clang__)
#define GFI_LOOP_START __attribute__((always_inline))
#else
#define GFI_LOOP_START
#endif

namespace internal {

/* It finds its object when it is first compared or read, not when it is stepped. A range loop then
 * notes the pool's stamp right before the body, as EACH does, and compilers can drop the check. */
template <class Owner> class Iterator {
  public:
    using iterator_category = std::forward_iterator_tag;
    using value_type = typename Loop<Owner>::Object;
    using difference_type = std::ptrdiff_t;
    using pointer = value_type *;
    using reference = value_type &;

    /* The end of any range. */
    Iterator() = default;

    GFI_LOOP_STEP explicit Iterator(const GfiCursor &start)
        : cursor_(start), place_(Place::unknown) {
    }

    GFI_LOOP_STEP reference operator*() const {
        return *operator->();
    }

    GFI_LOOP_STEP pointer operator->() const {
        settle();
        return static_cast<pointer>(static_cast<void *>(cursor_.at));
    }

    GFI_LOOP_STEP Iterator &operator++() {
        settle();
        gfi_cursor_step(&cursor_, sizeof(value_type));
        place_ = Place::unknown;
        return *this;
    }

    Iterator operator++(int) {
        settle();
        Iterator before = *this;
        (++*this).settle();
        return before;
    }

    GFI_LOOP_STEP bool operator==(const Iterator &other) const {
        bool here = settle();
        return other.settle() ? here && cursor_.at == other.cursor_.at : !here;
    }

    GFI_LOOP_STEP bool operator!=(const Iterator &other) const {
        return !(*this == other);
    }

  private:
    enum class Place { unknown, object, end };

    /* False at the end. */
    GFI_LOOP_STEP bool settle() const {
        if (place_ != Place::unknown) {
            return place_ == Place::object;
        }
        if (!gfi_cursor_settle(&cursor_, sizeof(value_type), Loop<Owner>::scan)) {
            place_ = Place::end;
            return false;
        }
        gfi_cursor_visit(&cursor_);
        place_ = Place::object;
        return true;
    }

    mutable GfiCursor cursor_{};
    mutable Place place_ = Place::end;
};

/* It makes its cursor only when a loop begins, so that a stored range sees later objects too. */
template <class Owner> class Range {
  public:
    using Object = typename Loop<Owner>::Object;

    Range(const Owner &owner, const Object *after) noexcept : owner_(&owner), after_(after) {
    }

    GFI_LOOP_START Iterator<Owner> begin() const noexcept {
        return Iterator<Owner>(after_ ? Loop<Owner>::after(owner_, after_)
                                      : Loop<Owner>::begin(owner_));
    }
    Iterator<Owner> end() const noexcept {
        return {};
    }

  private:
    const Owner *owner_;
    const Object *after_;
};

} // namespace internal

template <class Owner> internal::Range<Owner> each(const Owner &owner) noexcept {
    return {owner, nullptr};
}

template <class Owner>
internal::Range<Owner> each_after(const typename internal::Loop<Owner>::Object &object,
                                  const Owner &owner) noexcept {
    return {owner, &object};
}

} // namespace gfgen

#ifdef __cpp_lib_ranges
/* An iterator needs only the pool, so std::ranges may return one from a temporary range. */
template <class Owner>
inline constexpr bool std::ranges::enable_borrowed_range<gfgen::internal::Range<Owner>> = true;
#endif

#endif

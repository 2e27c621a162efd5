/* Internal: the state behind an EACH loop.
 *
 * A cursor asks a scan for the next live slots, and walks them without looking at the pool again:
 * a solid run by adding the stride, a scattered one bit by bit. Any release sends it back to scan
 * from where it is. Where the loop's body cannot release, compilers drop that check. */
#ifndef GF_CURSOR_H
#define GF_CURSOR_H

#include "gf_slab.h"

GFI_BEGIN_C

/* Live slots from `index` on: `run` in a row, or else one for each of `bits`. Neither: the end. */
typedef struct GfiSpan {
    uint32_t index;
    uint32_t run;
    uint64_t bits;
} GfiSpan;

/* Finds the first live slots from the index `from`. It need not look past `end`. */
typedef GfiSpan (*GfiScanFn)(const GfiSlab *slab, size_t from, size_t end);

typedef struct GfiCursor {
    const GfiSlab *slab;
    char *at;
    char *run_end;
    char *span_start;
    uint64_t bits;
    uint64_t released; /* The count before the body ran. */
    size_t span_index;
    size_t end; /* The marks at the start, so that a loop that acquires at each step ends. */
    bool done;
} GfiCursor;

/* Scans generations, which every slab has. */
GfiSpan gfi_slab_scan(const GfiSlab *slab, size_t from, size_t end);

size_t gfi_slab_end_index(const GfiSlab *slab);

GFI_INLINE GfiCursor gfi_cursor_begin(const GfiSlab *slab) {
    GfiCursor cursor = {slab, NULL, NULL, NULL, 0, 0, 0, gfi_slab_end_index(slab), false};
    return cursor;
}

/* Brings `at` to a live object, if it is not at one. False at the end. */
GFI_INLINE bool gfi_cursor_settle(GfiCursor *cursor, size_t stride, GfiScanFn scan) {
    if (GFI_LIKELY(cursor->at != cursor->run_end)) {
        return true;
    }
    if (GFI_UNLIKELY(!cursor->bits)) {
        size_t walked = ((uintptr_t)cursor->at - (uintptr_t)cursor->span_start) / stride;
        GfiSpan span = scan(cursor->slab, cursor->span_index + walked, cursor->end);
        if (!span.run && !span.bits) {
            return false;
        }
        cursor->span_index = span.index;
        cursor->span_start = (char *)gfi_slab_object(cursor->slab, span.index, stride);
        cursor->bits = span.bits;
        if (span.run) {
            cursor->at = cursor->span_start;
            cursor->run_end = cursor->at + span.run * stride;
            return true;
        }
    }
    cursor->at = cursor->span_start + gfi_lowest_bit(cursor->bits) * stride;
    cursor->run_end = cursor->at + stride;
    cursor->bits &= cursor->bits - 1;
    return true;
}

GFI_INLINE void *gfi_cursor_visit(GfiCursor *cursor) {
    cursor->released = cursor->slab->released;
    return cursor->at;
}

/* Goes past the object that the body had. After a release, the rest of the span may be gone. */
GFI_INLINE void gfi_cursor_step(GfiCursor *cursor, size_t stride) {
    cursor->at += stride;
    if (GFI_UNLIKELY(cursor->released != cursor->slab->released)) {
        cursor->run_end = cursor->at;
        cursor->bits = 0;
    }
}

/* The outer loop runs once, to declare the cursor, so `break` and `continue` act as usual. */
/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are declared, not evaluated. */
#define GFI_EACH(Type, name, cursor, begin, stride, scan)                  \
    for (GfiCursor cursor = begin; !cursor.done; cursor.done = true)       \
        for (Type *name = NULL;                                            \
             gfi_cursor_settle(&cursor, stride, scan) &&                   \
                 (name = (Type *)gfi_cursor_visit(&cursor), (void)name, true); \
             gfi_cursor_step(&cursor, stride))
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

GFI_END_C

#endif

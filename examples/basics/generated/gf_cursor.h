/* gf_cursor.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: the state behind an EACH loop.
 *
 * A loop goes up the slots that were under the mark when it began, and visits each that is live
 * when it gets there. So what it visits does not depend on blocks.
 *
 * A cursor asks a scan for the next live slots, and walks them without looking at the slots again:
 * a solid run by adding the stride, a scattered one bit by bit. Any acquire or release changes the
 * slab's stamp, which sends the cursor back to scan from where it is. Where the loop's body can do
 * neither, compilers drop that check. */
#ifndef GF_CURSOR_H
#define GF_CURSOR_H

#include "gf_slab.h"

GFI_BEGIN_C

/* Live slots of one block, from the slot `index` at `start`: `run` in a row, or else one for each
 * of `bits`. No start: the end. */
typedef struct GfiSpan {
    char *start;
    uint64_t bits;
    uint32_t index;
    uint32_t run;
} GfiSpan;

/* Finds the first live slots from `from` to before `end`. It finds none unless the slab is still in
 * this life. */
typedef GfiSpan (*GfiScanFn)(const GfiSlab *slab, size_t from, size_t end, uint64_t life);

typedef struct GfiCursor {
    const GfiSlab *slab;
    char *at;
    char *run_end;
    char *span_start;
    uint64_t bits;
    uint64_t stamp; /* From before the body ran. */
    uint64_t life;
    size_t span_index;
    size_t end; /* The mark at the start, so that a loop that acquires at each step ends. */
    bool done;
} GfiCursor;

/* Scans generations, which every slab has. */
GfiSpan gfi_slab_scan(const GfiSlab *slab, size_t from, size_t end, uint64_t life);

/* The same for a slab that counts its free slots, and so knows when it has no gaps. */
GfiSpan gfi_stable_scan(const GfiSlab *slab, size_t from, size_t end, uint64_t life);

/* A bit for each odd one of `count` generations, which is at most 64. */
uint64_t gfi_live_bits(const uint32_t *generations, size_t count);

/* Where a loop after `object`, in the slot `index`, starts. If it is in none, this reports that and
 * gives a place past any end. */
size_t gfi_index_after(const GfiSlab *slab, const void *object, size_t index);

GFI_INLINE size_t gfi_scan_end(const GfiSlab *slab, size_t end, uint64_t life) {
    size_t used = slab->life == life ? slab->used : 0;
    return end < used ? end : used;
}

/* A span that starts with a live slot, cut short at `end` and at the end of its block. */
GFI_INLINE GfiSpan gfi_slab_span(const GfiSlab *slab, size_t index, size_t end, size_t run,
                                 uint64_t bits) {
    GfiSpan span = {NULL, 0, 0, 0};
    if (index < end) {
        GfiBlock block = gfi_slab_block(slab, gfi_slab_block_number(slab, index));
        size_t most = (block.first + block.count < end ? block.first + block.count : end) - index;
        span.start = block.objects + (index - block.first) * slab->type->stride;
        span.bits = most < 64 ? bits & (gfi_bit(most) - 1) : bits;
        span.index = (uint32_t)index;
        span.run = (uint32_t)(run < most ? run : most);
    }
    return span;
}

/* A release adds 2 and takes off at most 1, and an acquire under the mark adds 1. */
GFI_INLINE uint64_t gfi_slab_stamp(const GfiSlab *slab) {
    return 2 * slab->changes - slab->free_count;
}

GFI_INLINE GfiCursor gfi_cursor_begin(const GfiSlab *slab) {
    GfiCursor cursor = {slab, NULL, NULL, NULL, 0, 0, slab->life, 0, slab->used, false};
    return cursor;
}

/* Moves a new cursor past the slot of `object`, which need not be live any more. */
GFI_INLINE GfiCursor gfi_slab_after(GfiCursor cursor, const void *object, size_t stride) {
    size_t index;
    cursor.span_index =
        gfi_slab_guess(cursor.slab, object, stride, &index)
            ? index + 1
            : gfi_index_after(cursor.slab, object, gfi_slab_find(cursor.slab, object));
    return cursor;
}

/* The slot that `at` is in. */
GFI_INLINE size_t gfi_cursor_index(const GfiCursor *cursor, size_t stride) {
    return cursor->span_index + ((uintptr_t)cursor->at - (uintptr_t)cursor->span_start) / stride;
}

/* Brings `at` to a live object, if it is not at one. False at the end. */
GFI_INLINE bool gfi_cursor_settle(GfiCursor *cursor, size_t stride, GfiScanFn scan) {
    if (GFI_LIKELY(cursor->at != cursor->run_end)) {
        return true;
    }
    if (GFI_UNLIKELY(!cursor->bits)) {
        GfiSpan span =
            scan(cursor->slab, gfi_cursor_index(cursor, stride), cursor->end, cursor->life);
        if (!span.start) {
            return false;
        }
        cursor->span_index = span.index;
        cursor->span_start = span.start;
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
    cursor->stamp = gfi_slab_stamp(cursor->slab);
    return cursor->at;
}

/* Whether the body released the object that it had, and did nothing else. */
GFI_INLINE bool gfi_cursor_lost_only_its_own(const GfiCursor *cursor, size_t stride) {
    return gfi_slab_stamp(cursor->slab) == cursor->stamp + 1 &&
           !(cursor->slab->generations[gfi_cursor_index(cursor, stride)] & 1);
}

/* Goes past the object that the body had. After any other change, the rest of the span may be
 * wrong. */
GFI_INLINE void gfi_cursor_step(GfiCursor *cursor, size_t stride) {
    if (GFI_UNLIKELY(cursor->stamp != gfi_slab_stamp(cursor->slab)) &&
        !gfi_cursor_lost_only_its_own(cursor, stride)) {
        cursor->run_end = cursor->at + stride;
        cursor->bits = 0;
    }
    cursor->at += stride;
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

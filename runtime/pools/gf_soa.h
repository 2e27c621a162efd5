/* Internal: the `soa` layout. Rows are dense, with an array per field; a handle names a slot, and
 * the slot knows its row. Generated code moves the fields, and this keeps the two maps. */
#ifndef GF_SOA_H
#define GF_SOA_H

#include "gf_pool.h"

GFI_BEGIN_C

typedef struct GfiSoaSlot {
    uint32_t generation;
    uint32_t row; /* In a free slot, the next free one. */
} GfiSoaSlot;

typedef struct GfiSoaType {
    GfiPoolType pool;
    const size_t *column_sizes;
    size_t column_count;
} GfiSoaType;

typedef struct GfiSoa {
    size_t count;
    size_t room; /* Rows that have both storage and a slot; 0 while none may be acquired. */
    size_t vacancy;
    uint64_t acquired;
    size_t peak;
    GfiSoaSlot *slots;    /* Never shrinks, so that no generation is forgotten. */
    size_t slots_used;    /* Slots past this mark are free, whatever their generation. */
    size_t slots_touched; /* The highest mark ever. Past it, slots are not set. */
    size_t slot_capacity;
    size_t retired;
    uint32_t fresh_generation;
    uint64_t refused;
    uint64_t epoch; /* These three are as a slab's. */
    bool clearing;
    bool frozen;
    /* Each row's handle, so that a release writes to its slot without waiting to read it. This is
     * the start of the block that also holds the columns. */
    GfiHandle *rows;
    size_t row_capacity;
    size_t first_capacity;
    void **columns; /* The generated pool's array. */
    const GfiSoaType *type;
    GfiHost host;
} GfiSoa;

GfResult gfi_soa_init(GfiSoa *soa, const GfiSoaType *type, void **columns,
                      const GfPoolConfig *config);
void gfi_soa_destroy(GfiSoa *soa);
GfResult gfi_soa_reserve(GfiSoa *soa, size_t spare);
GfResult gfi_soa_trim(GfiSoa *soa);
GfResult gfi_soa_clear(GfiSoa *soa);
GfPoolStats gfi_soa_stats(const GfiSoa *soa);

/* The halves of a clear that spans other pools, whose hooks run in between. */
GfResult gfi_soa_begin_clear(GfiSoa *soa);
void gfi_soa_end_clear(GfiSoa *soa);

/* While a pool is frozen, every call that would change it is refused with GF_ERR_BUSY. */
void gfi_soa_freeze(GfiSoa *soa, bool frozen);
GfResult gfi_soa_check_idle(const GfiSoa *soa, const char *action);

/* To write the state from outside: make room for this many rows and slots, write, and settle. */
GfResult gfi_soa_provide(GfiSoa *soa, size_t rows, size_t slots);
void gfi_soa_settle(GfiSoa *soa, size_t old_count);

/* Tells AddressSanitizer which rows exist, after their number changed from `old_count`. */
void gfi_soa_repoison(const GfiSoa *soa, size_t old_count);

/* Makes sure that there is a spare row and a slot at `vacancy`. */
bool gfi_soa_make_vacancy(GfiSoa *soa);

/* Adds a last row, whose fields the caller sets. The zero handle if it cannot. */
GFI_INLINE GfiHandle gfi_soa_acquire(GfiSoa *soa) {
    GfiHandle handle = {0, 0};
    if (GFI_UNLIKELY(soa->count >= soa->room || soa->vacancy == GFI_NO_SLOT) &&
        !gfi_soa_make_vacancy(soa)) {
        return handle;
    }
    size_t row = soa->count++;
    GfiSoaSlot *slot = &soa->slots[soa->vacancy];
    handle.index = (uint32_t)soa->vacancy;
    handle.generation = ++slot->generation;
    soa->vacancy = slot->row;
    slot->row = (uint32_t)row;
    soa->rows[row] = handle;
    soa->acquired++;
    if (GFI_POISONING) {
        gfi_soa_repoison(soa, row);
    }
    return handle;
}

GFI_INLINE size_t gfi_soa_row(const GfiSoa *soa, uint32_t index, uint32_t generation) {
    bool is_live = index < soa->slots_used && soa->slots[index].generation == (generation | 1);
    return GFI_LIKELY(is_live) ? soa->slots[index].row : SIZE_MAX;
}

GFI_INLINE GfiHandle gfi_soa_handle(const GfiSoa *soa, size_t row) {
    GfiHandle none = {0, 0};
    return GFI_LIKELY(row < soa->count) ? soa->rows[row] : none;
}

GfResult gfi_soa_refuse_row(const GfiSoa *soa, size_t row);
GfResult gfi_soa_refuse_handle(const GfiSoa *soa);
void gfi_soa_retire_slot(GfiSoa *soa);

/* Drops a row, once the caller has copied the last row's fields over it. */
GFI_INLINE void gfi_soa_release(GfiSoa *soa, size_t row) {
    GfiHandle gone = soa->rows[row];
    GfiSoaSlot freed = {gone.generation + 1, (uint32_t)soa->vacancy};
    if (row != --soa->count) {
        GfiHandle moved = soa->rows[soa->count];
        soa->rows[row] = moved;
        soa->slots[moved.index].row = (uint32_t)row;
    }
    soa->slots[gone.index] = freed;
    if (GFI_LIKELY(freed.generation != GFI_RETIRED)) {
        soa->vacancy = gone.index;
    } else {
        gfi_soa_retire_slot(soa);
    }
    if (GFI_POISONING) {
        gfi_soa_repoison(soa, soa->count + 1);
    }
}

GFI_END_C

#endif

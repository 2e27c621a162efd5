#include "gf_soa.h"

#include <string.h>

enum { GFI_COLUMN_ALIGN = 64 };

static size_t gfi_soa_smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t gfi_column_align(const GfiSoa *soa) {
    return soa->type->pool.align > GFI_COLUMN_ALIGN ? soa->type->pool.align : GFI_COLUMN_ALIGN;
}

/* Always pads, so that the columns of a power-of-two capacity do not fight over one cache set. */
static uint64_t gfi_column_bytes(const GfiSoa *soa, size_t size, size_t capacity) {
    size_t align = gfi_column_align(soa);
    return ((uint64_t)size * capacity / align + 1) * align;
}

static uint64_t gfi_block_bytes(const GfiSoa *soa, size_t capacity) {
    uint64_t bytes = gfi_column_bytes(soa, sizeof *soa->rows, capacity);
    for (size_t i = 0; i < soa->type->column_count; i++) {
        bytes += gfi_column_bytes(soa, soa->type->column_sizes[i], capacity);
    }
    return bytes;
}

void gfi_soa_repoison(const GfiSoa *soa, size_t old_count) {
    for (size_t i = 0; i < soa->type->column_count; i++) {
        char *column = soa->columns[i];
        size_t size = soa->type->column_sizes[i];
        if (old_count < soa->count) {
            GFI_UNPOISON(column + old_count * size, (soa->count - old_count) * size);
        } else {
            GFI_POISON(column + soa->count * size, (old_count - soa->count) * size);
        }
    }
}

static void gfi_free_block(GfiSoa *soa) {
    if (soa->rows) {
        size_t bytes = (size_t)gfi_block_bytes(soa, soa->row_capacity);
        GFI_UNPOISON(soa->rows, bytes);
        gfi_free(&soa->host, soa->rows, bytes);
    }
}

static void gfi_move_rows(GfiSoa *soa, char *block, size_t capacity) {
    char *column = block + gfi_column_bytes(soa, sizeof *soa->rows, capacity);
    for (size_t i = 0; i < soa->type->column_count; i++) {
        size_t size = soa->type->column_sizes[i];
        size_t bytes = (size_t)gfi_column_bytes(soa, size, capacity);
        if (soa->count) {
            memcpy(column, soa->columns[i], soa->count * size);
        }
        GFI_POISON(column + soa->count * size, bytes - soa->count * size);
        soa->columns[i] = column;
        column += bytes;
    }
    if (soa->count) {
        memcpy(block, soa->rows, soa->count * sizeof *soa->rows);
    }
    gfi_free_block(soa);
    soa->rows = (void *)block;
    soa->row_capacity = capacity;
}

static bool gfi_soa_grow_slots(GfiSoa *soa, size_t capacity) {
    GfiSoaSlot *slots = gfi_alloc_array(&soa->host, capacity, sizeof *slots, _Alignof(GfiSoaSlot));
    if (!slots) {
        return false;
    }
    if (soa->slots_touched) {
        memcpy(slots, soa->slots, soa->slots_touched * sizeof *slots);
    }
    gfi_free(&soa->host, soa->slots, soa->slot_capacity * sizeof *slots);
    soa->slots = slots;
    soa->slot_capacity = capacity;
    return true;
}

static const char *gfi_soa_type_name(const GfiSoa *soa) {
    return soa->type ? soa->type->pool.name : "object";
}

static size_t gfi_soa_capacity(const GfiSoa *soa) {
    return gfi_soa_smaller(soa->row_capacity, soa->slot_capacity - soa->retired);
}

static void gfi_update_room(GfiSoa *soa) {
    soa->room = soa->clearing || soa->frozen ? 0 : gfi_soa_capacity(soa);
}

void gfi_soa_freeze(GfiSoa *soa, bool frozen) {
    soa->frozen = frozen;
    gfi_update_room(soa);
}

GfResult gfi_soa_check_idle(const GfiSoa *soa, const char *action) {
    if (soa->frozen) {
        return gfi_pool_refuse_frozen(&soa->host, gfi_soa_type_name(soa), action);
    }
    return soa->clearing ? gfi_report(&soa->host, GF_ERR_BUSY, "cannot %s while %s is cleared",
                                      action, gfi_soa_type_name(soa))
                         : GF_OK;
}

static GfResult gfi_soa_resize(GfiSoa *soa, size_t capacity) {
    uint64_t bytes = gfi_block_bytes(soa, capacity);
    char *block =
        bytes == (size_t)bytes ? gfi_alloc(&soa->host, (size_t)bytes, gfi_column_align(soa)) : NULL;
    size_t slots = gfi_soa_smaller(capacity + soa->retired, soa->type->pool.limit);
    if (!block || (slots > soa->slot_capacity && !gfi_soa_grow_slots(soa, slots))) {
        gfi_free(&soa->host, block, (size_t)bytes);
        return GF_ERR_OUT_OF_MEMORY;
    }
    gfi_move_rows(soa, block, capacity);
    gfi_update_room(soa);
    return GF_OK;
}

GfResult gfi_soa_init(GfiSoa *soa, const GfiSoaType *type, void **columns,
                      const GfPoolConfig *config) {
    *soa = (GfiSoa){
        .vacancy = GFI_NO_SLOT,
        .fresh_generation = gfi_first_generation(type->pool.name, config ? config->handle_seed : 0),
        .first_capacity = gfi_pool_first_capacity(config, &type->pool),
        .epoch = gfi_new_identity(soa),
        .columns = columns,
        .type = type,
        .host = gfi_pool_host(config),
    };
    GfResult result = gfi_soa_resize(soa, soa->first_capacity);
    if (result != GF_OK) {
        gfi_soa_destroy(soa);
    }
    return result;
}

void gfi_soa_destroy(GfiSoa *soa) {
    if (gfi_soa_check_idle(soa, "destroy the pool") != GF_OK) {
        return;
    }
    gfi_free_block(soa);
    gfi_free(&soa->host, soa->slots, soa->slot_capacity * sizeof *soa->slots);
    for (size_t i = 0; soa->type && i < soa->type->column_count; i++) {
        soa->columns[i] = NULL;
    }
    *soa = (GfiSoa){.host = soa->host};
}

GfResult gfi_soa_reserve(GfiSoa *soa, size_t spare) {
    if (soa->frozen) {
        return gfi_soa_check_idle(soa, "reserve");
    }
    if (spare <= gfi_soa_capacity(soa) - soa->count) {
        return GF_OK;
    }
    if (!soa->type) {
        return gfi_pool_refuse_unready(&soa->host);
    }
    size_t limit = soa->type->pool.limit - soa->retired;
    if (spare > limit - soa->count) {
        return GF_ERR_LIMIT;
    }
    size_t doubled = gfi_soa_smaller(2 * soa->row_capacity, limit);
    return gfi_soa_resize(soa, soa->count + spare > doubled ? soa->count + spare : doubled);
}

GfResult gfi_soa_provide(GfiSoa *soa, size_t rows, size_t slots) {
    if (rows > soa->type->pool.limit || slots > soa->type->pool.limit) {
        return GF_ERR_LIMIT;
    }
    if (slots > soa->slot_capacity && !gfi_soa_grow_slots(soa, slots)) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    gfi_update_room(soa);
    return rows > soa->row_capacity ? gfi_soa_resize(soa, rows) : GF_OK;
}

void gfi_soa_settle(GfiSoa *soa, size_t old_count) {
    soa->acquired = soa->acquired - old_count + soa->count;
    soa->peak = soa->count > soa->peak ? soa->count : soa->peak;
    gfi_update_room(soa);
    if (GFI_POISONING) {
        gfi_soa_repoison(soa, old_count);
    }
}

GfResult gfi_soa_trim(GfiSoa *soa) {
    if (gfi_soa_check_idle(soa, "trim the pool") != GF_OK) {
        return GF_ERR_BUSY;
    }
    soa->epoch++;
    size_t capacity = soa->count > soa->first_capacity ? soa->count : soa->first_capacity;
    return capacity < soa->room ? gfi_soa_resize(soa, capacity) : GF_OK;
}

GfResult gfi_soa_begin_clear(GfiSoa *soa) {
    GfResult result = gfi_soa_check_idle(soa, "clear the pool");
    if (result == GF_OK) {
        soa->clearing = true;
        soa->room = 0;
    }
    return result;
}

void gfi_soa_end_clear(GfiSoa *soa) {
    size_t old_count = soa->count;
    soa->count = soa->slots_used = 0;
    soa->vacancy = GFI_NO_SLOT;
    soa->clearing = false;
    gfi_update_room(soa);
    if (old_count && GFI_POISONING) {
        gfi_soa_repoison(soa, old_count);
    }
}

GfResult gfi_soa_clear(GfiSoa *soa) {
    GfResult result = gfi_soa_begin_clear(soa);
    if (result == GF_OK) {
        gfi_soa_end_clear(soa);
    }
    return result;
}

void gfi_soa_retire_slot(GfiSoa *soa) {
    soa->retired++;
    gfi_update_room(soa);
}

bool gfi_soa_make_vacancy(GfiSoa *soa) {
    if (soa->clearing || gfi_soa_check_idle(soa, "acquire") != GF_OK) {
        return false;
    }
    while (gfi_soa_reserve(soa, 1) == GF_OK) {
        if (soa->vacancy != GFI_NO_SLOT) {
            return true;
        }
        GfiSoaSlot *slot = &soa->slots[soa->slots_used];
        if (soa->slots_used++ == soa->slots_touched) {
            soa->slots_touched++;
            slot->generation = soa->fresh_generation;
        }
        /* A clear leaves the generations of live slots odd. */
        if ((slot->generation & 1) && ++slot->generation == GFI_RETIRED) {
            gfi_soa_retire_slot(soa);
        } else if (slot->generation != GFI_RETIRED) {
            slot->row = GFI_NO_SLOT;
            soa->vacancy = soa->slots_used - 1;
            /* The mark moves only when every slot under it is live. */
            soa->peak = soa->count < soa->peak ? soa->peak : soa->count + 1;
        }
    }
    soa->refused += soa->type != NULL;
    return false;
}

GfResult gfi_soa_refuse_row(const GfiSoa *soa, size_t row) {
    if (soa->frozen) {
        return gfi_soa_check_idle(soa, "release");
    }
    return gfi_report(&soa->host, GF_ERR_FOREIGN, "cannot release row %zu: the %s pool has %zu",
                      row, gfi_soa_type_name(soa), soa->count);
}

GfResult gfi_soa_refuse_handle(const GfiSoa *soa) {
    if (soa->clearing) {
        return GF_ERR_STALE;
    }
    return gfi_report(&soa->host, GF_ERR_STALE, "cannot release by a stale %s handle",
                      gfi_soa_type_name(soa));
}

GfPoolStats gfi_soa_stats(const GfiSoa *soa) {
    size_t block = soa->type ? (size_t)gfi_block_bytes(soa, soa->row_capacity) : 0;
    return (GfPoolStats){
        .live = soa->count,
        .spare = gfi_soa_capacity(soa) - soa->count,
        .peak = soa->peak,
        .capacity = gfi_soa_capacity(soa),
        .acquired = soa->acquired,
        .released = soa->acquired - soa->count,
        .bytes = block + soa->slot_capacity * sizeof *soa->slots,
        .refused = soa->refused,
    };
}

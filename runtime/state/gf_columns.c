#include "gf_columns.h"

static void gfi_list_one_row(const GfiRows *rows, GfiRowCursor *cursor, size_t count, char **out) {
    (void)cursor;
    (void)count;
    out[0] = (char *)rows->source;
}

GfiRows gfi_one_row(const void *object) {
    return (GfiRows){.count = 1, .list = gfi_list_one_row, .source = object, .are_made = true};
}

void gfi_columns_begin(GfiColumns *columns, const GfiRows *rows, void (*prepare)(void *object)) {
    columns->rows = rows;
    columns->prepare = prepare;
    columns->may_fail = columns->may_overlap = false;
    columns->leaf_count = columns->loop_count = 0;
}

GfiPlace gfi_columns_field(const GfiColumns *columns, GfiPlace outer, const GfiShapeField *field,
                           GfiLevel *rows) {
    const GfiRows *table = columns->rows;
    if (!table || !table->columns || outer.column) {
        outer.offset += field->offset;
        return outer;
    }
    *rows = (GfiLevel){NULL, table->count, table->count, field->shape->size};
    return (GfiPlace){0, table->columns[field->column], rows, outer.values};
}

static bool gfi_run_loops(const GfiLeaf *leaf, const GfiLoop *loops, size_t depth, GfiCells cells);

/* For a long array, its items make a better batch than the objects do. */
static GFI_NOINLINE bool gfi_run_items(const GfiLeaf *leaf, const GfiLoop *loops, size_t depth,
                                       char *array, size_t at) {
    const GfiLoop *loop = &loops[depth - 1];
    char *items[GFI_BATCH];
    for (size_t first = 0; first < loop->count; first += GFI_BATCH) {
        size_t count = loop->count - first < GFI_BATCH ? loop->count - first : GFI_BATCH;
        for (size_t i = 0; i < count; i++) {
            items[i] = array + (first + i) * loop->stride;
        }
        GfiCells cells = {items, count, 0, at + first * loop->step, loop->step};
        if (!gfi_run_loops(leaf, loops, depth - 1, cells)) {
            return false;
        }
    }
    return true;
}

static bool gfi_run_loops(const GfiLeaf *leaf, const GfiLoop *loops, size_t depth, GfiCells cells) {
    if (!depth) {
        return leaf->run(leaf, cells);
    }
    const GfiLoop *loop = &loops[depth - 1];
    bool ok = true;
    if (cells.count < 16 && loop->count > 2 * cells.count) {
        for (size_t i = 0; ok && i < cells.count; i++) {
            ok = gfi_run_items(leaf, loops, depth, cells.objects[i] + cells.offset,
                               cells.at + i * cells.step);
        }
        return ok;
    }
    for (size_t i = 0; ok && i < loop->count; i++) {
        ok = gfi_run_loops(leaf, loops, depth - 1, cells);
        cells.offset += loop->stride;
        cells.at += loop->step;
    }
    return ok;
}

size_t gfi_columns_coverage(const GfiColumns *columns) {
    size_t bytes = 0;
    for (size_t i = 0; i < columns->leaf_count; i++) {
        const GfiLeaf *leaf = &columns->leaves[i];
        size_t size = leaf->joins ? leaf->size : 0;
        for (size_t loop = 0; loop < leaf->loops; loop++) {
            size *= columns->loops[leaf->first_loop + loop].count;
        }
        bytes += size;
    }
    return bytes;
}

bool gfi_columns_run(GfiColumns *columns) {
    const GfiRows *rows = columns->rows;
    char *objects[GFI_BATCH];
    GfiRowCursor cursor = {0};
    while (rows && (columns->leaf_count || columns->prepare) && cursor.done < rows->count) {
        size_t count =
            rows->count - cursor.done < GFI_BATCH ? rows->count - cursor.done : GFI_BATCH;
        rows->list(rows, &cursor, count, objects);
        for (size_t i = 0; columns->prepare && i < count; i++) {
            columns->prepare(objects[i] + rows->offset);
        }
        for (size_t i = 0; i < columns->leaf_count; i++) {
            const GfiLeaf *leaf = &columns->leaves[i];
            GfiCells cells = {objects, count, rows->offset + leaf->offset,
                              cursor.done * leaf->row_step, leaf->row_step};
            if (!gfi_run_loops(leaf, columns->loops + leaf->first_loop, leaf->loops, cells)) {
                return false;
            }
        }
        cursor.done += count;
    }
    columns->prepare = NULL;
    columns->leaf_count = columns->loop_count = 0;
    return true;
}

bool gfi_columns_add(GfiColumns *columns, GfiPlace place, GfiLeaf leaf) {
    columns->may_fail = columns->may_fail || leaf.may_fail;
    if (!place.values) {
        return true;
    }
    GfiLoop *loops = columns->loops + columns->loop_count;
    leaf.size = leaf.shape->size;
    leaf.offset = place.offset;
    leaf.row_step = leaf.saved_size;
    leaf.first_loop = columns->loop_count;
    leaf.loops = 0;
    for (const GfiLevel *level = place.level; level; level = level->outer) {
        if (leaf.joins && !leaf.loops && level->stride == leaf.size && leaf.row_step == leaf.size) {
            leaf.size *= level->count;
        } else if (level->count > 1) {
            loops[leaf.loops++] = (GfiLoop){level->count, level->stride, leaf.row_step};
        }
        leaf.row_step *= level->saved;
    }
    if (place.column) {
        GfiCells cells = {&place.column, 1, leaf.offset, 0, 0};
        return gfi_run_loops(&leaf, loops, leaf.loops, cells);
    }
    columns->leaves[columns->leaf_count++] = leaf;
    columns->loop_count += leaf.loops;
    bool is_full =
        columns->leaf_count == GFI_MAX_LEAVES || columns->loop_count >= GFI_MAX_COLUMN_DEPTH;
    return !(is_full || leaf.may_fail) || gfi_columns_run(columns);
}

GFI_INLINE void gfi_move_cell(uint8_t *data, char *value, size_t size, size_t width, bool gathers) {
    gfi_copy_numbers(gathers ? (void *)data : value, gathers ? (void *)value : data, size, width);
}

/* Compilers do not unroll this themselves, and its overhead would be half of a save. */
GFI_INLINE void gfi_move_cells(uint8_t *data, GfiCells cells, size_t size, size_t width,
                               bool gathers) {
    char *const *object = cells.objects;
    size_t left = cells.count, offset = cells.offset;
    data += cells.at;
    for (; size <= 16 && cells.step == size && left >= 8;
         left -= 8, object += 8, data += 8 * size) {
        gfi_move_cell(data, object[0] + offset, size, width, gathers);
        gfi_move_cell(data + size, object[1] + offset, size, width, gathers);
        gfi_move_cell(data + 2 * size, object[2] + offset, size, width, gathers);
        gfi_move_cell(data + 3 * size, object[3] + offset, size, width, gathers);
        gfi_move_cell(data + 4 * size, object[4] + offset, size, width, gathers);
        gfi_move_cell(data + 5 * size, object[5] + offset, size, width, gathers);
        gfi_move_cell(data + 6 * size, object[6] + offset, size, width, gathers);
        gfi_move_cell(data + 7 * size, object[7] + offset, size, width, gathers);
    }
    for (size_t i = 0; i < left; i++) {
        gfi_move_cell(data + i * cells.step, object[i] + offset, size, width, gathers);
    }
}

/* A constant size makes each copy a load and a store. */
GFI_INLINE void gfi_move_numbers(const GfiLeaf *leaf, GfiCells cells, bool gathers) {
    size_t width = gfi_number_facts[leaf->shape->number].width;
    switch (leaf->size) {
    case 1:
        gfi_move_cells(leaf->data, cells, 1, width, gathers);
        break;
    case 2:
        gfi_move_cells(leaf->data, cells, 2, width, gathers);
        break;
    case 4:
        gfi_move_cells(leaf->data, cells, 4, width, gathers);
        break;
    case 8:
        gfi_move_cells(leaf->data, cells, 8, width, gathers);
        break;
    case 12:
        gfi_move_cells(leaf->data, cells, 12, width, gathers);
        break;
    case 16:
        gfi_move_cells(leaf->data, cells, 16, width, gathers);
        break;
    default:
        gfi_move_cells(leaf->data, cells, leaf->size, width, gathers);
    }
}

bool gfi_gather_numbers(const GfiLeaf *leaf, GfiCells cells) {
    gfi_move_numbers(leaf, cells, true);
    return true;
}

bool gfi_scatter_numbers(const GfiLeaf *leaf, GfiCells cells) {
    gfi_move_numbers(leaf, cells, false);
    return true;
}

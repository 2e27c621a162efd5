/* Internal: moves values between objects and the columns of a save, in either direction.
 *
 * A save or a load walks a shape, and adds a leaf for each column that holds data. Leaves then run
 * together over a batch of objects, so that each object comes from memory once. */
#ifndef GF_COLUMNS_H
#define GF_COLUMNS_H

#include "gf_shape.h"

GFI_BEGIN_C

enum {
    GFI_BATCH = 256,
    GFI_MAX_LEAVES = 32,
    GFI_MAX_COLUMN_DEPTH = 64 /* Structs and arrays within each other; gfgen refuses more. */
};

/* How far a walk over rows has come. It starts zeroed, and only `done` is not the walker's own. */
typedef struct GfiRowCursor {
    size_t done;
    size_t at;
    const void *pointer;
} GfiRowCursor;

/* The objects of one table, in the order of the save. They may be walked several times. */
typedef struct GfiRows {
    size_t count;
    /* Lists the addresses of the next `count` objects, at most GFI_BATCH. */
    void (*list)(const struct GfiRows *rows, GfiRowCursor *cursor, size_t count, char **out);
    const void *source; /* These two are for `list`. */
    const void *order;
    size_t offset; /* From each listed address to the struct that the shape describes. */
    /* In place of `list`, for soa: an array for each field. */
    void *const *columns;
    /* For a load: the objects are made already, and keep what the save lacks. Otherwise each gets
     * the shape's defaults first. */
    bool are_made;
} GfiRows;

/* An array around a value, or the rows of an soa column. */
typedef struct GfiLevel {
    const struct GfiLevel *outer;
    size_t count; /* Of the items that both the object and the save have. */
    size_t saved;
    size_t stride;
} GfiLevel;

/* Where a walk over a shape has come to. */
typedef struct GfiPlace {
    size_t offset;
    char *column; /* Within an soa column, its start. */
    const GfiLevel *level;
    uint64_t values; /* In the save, for all rows. */
} GfiPlace;

/* One value of each of several objects, and where those lie in the column's data. */
typedef struct GfiCells {
    char *const *objects;
    size_t count;
    size_t offset;
    size_t at;
    size_t step;
} GfiCells;

typedef struct GfiLeaf {
    bool (*run)(const struct GfiLeaf *leaf, GfiCells cells); /* False if it failed. */
    void *owner;
    const GfiShape *shape;
    uint8_t *data;
    uint64_t values;   /* In `data`. Only a load sets it. */
    size_t saved_size; /* Of one value in `data`. */
    bool joins;        /* `run` can take neighbouring values as one of `size` bytes. */
    bool may_fail;     /* So it runs at once, while the walk can still name the field. */
    /* Set by gfi_columns_add. */
    size_t size;
    size_t offset;
    size_t row_step;
    size_t first_loop, loops;
} GfiLeaf;

typedef struct GfiLoop {
    size_t count, stride, step;
} GfiLoop;

typedef struct GfiColumns {
    const GfiRows *rows;
    void (*prepare)(void *object); /* Runs on each object before the first leaf. */
    bool may_fail;                 /* Some leaf so far did. */
    bool may_overlap;              /* Two leaves may be members of one union. */
    size_t leaf_count, loop_count;
    GfiLeaf leaves[GFI_MAX_LEAVES];
    GfiLoop loops[2 * GFI_MAX_COLUMN_DEPTH]; /* A leaf's are innermost first. */
} GfiColumns;

/* The rows of a single object. */
GfiRows gfi_one_row(const void *object);

void gfi_columns_begin(GfiColumns *columns, const GfiRows *rows, void (*prepare)(void *object));

/* The place of a field in the struct at `outer`. `rows` is the room for an soa column's level. */
GfiPlace gfi_columns_field(const GfiColumns *columns, GfiPlace outer, const GfiShapeField *field,
                           GfiLevel *rows);

/* Both give false if a leaf failed. The second runs the leaves that still wait. */
bool gfi_columns_add(GfiColumns *columns, GfiPlace place, GfiLeaf leaf);
bool gfi_columns_run(GfiColumns *columns);

/* How many bytes of an object the waiting leaves copy as they are. */
size_t gfi_columns_coverage(const GfiColumns *columns);

/* Leaves that copy numbers as they are. */
bool gfi_gather_numbers(const GfiLeaf *leaf, GfiCells cells);
bool gfi_scatter_numbers(const GfiLeaf *leaf, GfiCells cells);

GFI_END_C

#endif

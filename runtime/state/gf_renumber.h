/* Internal: takes the numbers of a saved enum to the schema's, by their names. */
#ifndef GF_RENUMBER_H
#define GF_RENUMBER_H

#include "gf_cbor.h"
#include "gf_convert.h"

GFI_BEGIN_C

typedef struct GfiRenumbered {
    uint64_t saved_bits;
    const GfiCbor *name;
    const GfiShapeConstant *now; /* NULL if the name is gone. */
} GfiRenumbered;

/* The saved values that are not as they were, by number. Zeroed: none. */
typedef struct GfiRenumbering {
    GfiRenumbered *changes;
    size_t count;
} GfiRenumbering;

/* `values` is the save's map from names to numbers. Gives GF_ERR_CORRUPT or
 * GF_ERR_OUT_OF_MEMORY, and then there is nothing to destroy. */
GfResult gfi_renumbering_init(GfiRenumbering *map, const GfiHost *host, const GfiCbor *values,
                              const GfiShape *shape);
void gfi_renumbering_destroy(GfiRenumbering *map, const GfiHost *host);

/* Changes the number, if its name has another one now. Returns the name if it is gone. */
const GfiCbor *gfi_renumber(const GfiRenumbering *map, const GfiShape *shape, GfiAnyNumber *number);

GFI_END_C

#endif

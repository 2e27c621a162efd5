/* Internal: writes objects as the columns of a save.
 *
 * A save is written twice. The first pass only measures, and meets every failure, so that the
 * second never leaves half a save. `out.data` is NULL in the first. */
#ifndef GF_ENCODE_H
#define GF_ENCODE_H

#include "gf_saved_assets.h"

GFI_BEGIN_C

typedef struct GfiEncoder {
    GfiCborWriter out;
    GfiTrail trail;
    const GfiHost *host;
    const struct GfContent *content;
    const GfiAssetCalls *asset_calls;
    GfiAssetList assets;
} GfiEncoder;

/* Writes a map's key, and as its value the column of a struct with these rows. */
bool gfi_encode_table(GfiEncoder *encoder, const char *key, const GfiShape *shape,
                      const GfiRows *rows);

/* Writes a key and a column for each of the struct's fields, into a map that the caller began. */
bool gfi_encode_fields(GfiEncoder *encoder, const GfiShape *shape, const GfiRows *rows);

GFI_END_C

#endif

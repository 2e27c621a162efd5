#include "gf_renumber.h"

#include <stdlib.h>

static int gfi_compare_constant(const void *saved_name, const void *constant) {
    const GfiCbor *name = saved_name;
    const char *other = ((const GfiShapeConstant *)constant)->name;
    size_t length = strlen(other);
    int order = memcmp(name->data, other, name->value < length ? (size_t)name->value : length);
    return order ? order : (name->value > length) - (name->value < length);
}

static int gfi_compare_renumbered(const void *first, const void *second) {
    uint64_t a = ((const GfiRenumbered *)first)->saved_bits;
    uint64_t b = ((const GfiRenumbered *)second)->saved_bits;
    return (a > b) - (a < b);
}

/* Counts the changes, and lists them if there is room. False if `values` is malformed. */
static bool gfi_list_changes(GfiRenumbering *map, const GfiCbor *values, const GfiShape *shape) {
    map->count = 0;
    for (const GfiCbor *name = values + 1; name != gfi_cbor_next(values); name += 2) {
        const GfiCbor *number = name + 1;
        if (name->major != GFI_CBOR_TEXT || number->major > GFI_CBOR_NEGATIVE) {
            return false;
        }
        bool is_negative = number->major == GFI_CBOR_NEGATIVE;
        GfiRenumbered change = {is_negative ? ~number->value : number->value, name, NULL};
        if (shape->count) {
            change.now = bsearch(name, shape->constants, shape->count, sizeof *shape->constants,
                                 gfi_compare_constant);
        }
        if (!change.now || change.now->bits != change.saved_bits ||
            gfi_constant_is_negative(shape, change.now) != is_negative) {
            if (map->changes) {
                map->changes[map->count] = change;
            }
            map->count++;
        }
    }
    return true;
}

GfResult gfi_renumbering_init(GfiRenumbering *map, const GfiHost *host, const GfiCbor *values,
                              const GfiShape *shape) {
    *map = (GfiRenumbering){0};
    if (!values || values->major != GFI_CBOR_MAP || !gfi_list_changes(map, values, shape)) {
        return GF_ERR_CORRUPT;
    }
    if (map->count) {
        map->changes =
            gfi_alloc_array(host, map->count, sizeof *map->changes, _Alignof(GfiRenumbered));
        if (!map->changes) {
            return GF_ERR_OUT_OF_MEMORY;
        }
        gfi_list_changes(map, values, shape);
        qsort(map->changes, map->count, sizeof *map->changes, gfi_compare_renumbered);
    }
    return GF_OK;
}

void gfi_renumbering_destroy(GfiRenumbering *map, const GfiHost *host) {
    gfi_free(host, map->changes, map->count * sizeof *map->changes);
}

const GfiCbor *gfi_renumber(const GfiRenumbering *map, const GfiShape *shape,
                            GfiAnyNumber *number) {
    GfiRenumbered key = {.saved_bits = number->bits};
    const GfiRenumbered *change =
        map->count ? bsearch(&key, map->changes, map->count, sizeof key, gfi_compare_renumbered)
                   : NULL;
    if (change && change->now) {
        number->bits = change->now->bits;
        number->is_negative = gfi_constant_is_negative(shape, change->now);
    }
    return change && !change->now ? change->name : NULL;
}

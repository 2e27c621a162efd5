/* Internal: a hash table from names to records. Lookups never allocate. */
#ifndef GF_NAMES_H
#define GF_NAMES_H

#include "gf_core.h"

GFI_BEGIN_C

typedef struct GfiNameEntry {
    const char *name; /* Borrowed from the record; NULL in an empty entry. */
    void *record;
    uint32_t length;
    uint32_t hash;
} GfiNameEntry;

/* Zeroed, it is empty. */
typedef struct GfiNames {
    GfiNameEntry *entries;
    size_t capacity;
    size_t count;
} GfiNames;

/* Returns the name's record, or NULL. */
void *gfi_names_find(const GfiNames *names, const char *name, size_t length);

/* Adds a name that is not there yet. It must stay valid until it is removed. */
GfResult gfi_names_add(GfiNames *names, const GfiHost *host, const char *name, size_t length,
                       void *record);

/* Removes a name that is there. */
void gfi_names_remove(GfiNames *names, const char *name, size_t length);

void gfi_names_destroy(GfiNames *names, const GfiHost *host);

GFI_END_C

#endif

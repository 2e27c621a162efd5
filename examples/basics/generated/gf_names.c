/* gf_names.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_names.h"

#include <string.h>

enum { GFI_FIRST_CAPACITY = 16 };

static uint64_t gfi_names_mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ (hash >> 32);
}

static uint64_t gfi_names_load_word(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

static uint32_t gfi_hash_name(const char *name, size_t length) {
    uint64_t hash = length;
    uint64_t last = 0;
    if (length >= sizeof last) {
        for (size_t at = 0; at + sizeof last < length; at += sizeof last) {
            hash = gfi_names_mix(hash, gfi_names_load_word(name + at));
        }
        last = gfi_names_load_word(name + length - sizeof last);
    } else {
        for (size_t at = 0; at < length; at++) {
            last = last << 8 | (unsigned char)name[at];
        }
    }
    return (uint32_t)gfi_names_mix(gfi_names_mix(hash, last), 0);
}

/* Returns the name's entry, or the empty one where it belongs. */
GFI_INLINE GfiNameEntry *gfi_names_probe(const GfiNames *names, const char *name, size_t length,
                                         uint32_t hash) {
    size_t mask = names->capacity - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        GfiNameEntry *entry = &names->entries[at];
        if (!entry->name || (entry->hash == hash && entry->length == length &&
                             memcmp(entry->name, name, length) == 0)) {
            return entry;
        }
    }
}

void *gfi_names_find(const GfiNames *names, const char *name, size_t length) {
    return names->count ? gfi_names_probe(names, name, length, gfi_hash_name(name, length))->record
                        : NULL;
}

static GfResult gfi_names_grow(GfiNames *names, const GfiHost *host) {
    GfiNames grown = {NULL, names->capacity ? 2 * names->capacity : GFI_FIRST_CAPACITY,
                      names->count};
    grown.entries =
        gfi_alloc_array(host, grown.capacity, sizeof *grown.entries, _Alignof(GfiNameEntry));
    if (!grown.entries) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    memset(grown.entries, 0, grown.capacity * sizeof *grown.entries);
    for (size_t at = 0; at < names->capacity; at++) {
        const GfiNameEntry *entry = &names->entries[at];
        if (entry->name) {
            *gfi_names_probe(&grown, entry->name, entry->length, entry->hash) = *entry;
        }
    }
    gfi_names_destroy(names, host);
    *names = grown;
    return GF_OK;
}

GfResult gfi_names_add(GfiNames *names, const GfiHost *host, const char *name, size_t length,
                       void *record) {
    /* At most a quarter full, so that nearly every lookup ends at its first probe. */
    if (4 * (names->count + 1) > names->capacity && gfi_names_grow(names, host) != GF_OK) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    uint32_t hash = gfi_hash_name(name, length);
    *gfi_names_probe(names, name, length, hash) =
        (GfiNameEntry){name, record, (uint32_t)length, hash};
    names->count++;
    return GF_OK;
}

void gfi_names_remove(GfiNames *names, const char *name, size_t length) {
    size_t mask = names->capacity - 1;
    size_t gap = (size_t)(gfi_names_probe(names, name, length, gfi_hash_name(name, length)) -
                          names->entries);
    /* Later entries move up into the gap, so the table needs no tombstones. */
    for (size_t at = (gap + 1) & mask; names->entries[at].name; at = (at + 1) & mask) {
        size_t distance_from_home = (at - names->entries[at].hash) & mask;
        if (distance_from_home >= ((at - gap) & mask)) {
            names->entries[gap] = names->entries[at];
            gap = at;
        }
    }
    names->entries[gap] = (GfiNameEntry){0};
    names->count--;
}

void gfi_names_destroy(GfiNames *names, const GfiHost *host) {
    gfi_free(host, names->entries, names->capacity * sizeof *names->entries);
    *names = (GfiNames){0};
}

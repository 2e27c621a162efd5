/* Internal: what a load and a peek share: a save that is checked and parsed, memory that counts
 * towards a limit, and a state beside the running one with the saved plain fields. */
#ifndef GF_OPENED_H
#define GF_OPENED_H

#include "gf_members.h"

GFI_BEGIN_C

/* It points into itself, so it stays in place from begin to end. */
typedef struct GfiOpened {
    GfiDecoder decoder; /* Its host is `limited`. */
    const GfiStateType *type;
    GfiHost host;
    GfiHost limited;
    size_t memory_limit;
    size_t memory_left;
    GfiCbor *items;
    size_t item_count;
    const GfiCbor *fields;
    const GfiCbor *hint;
    uint32_t version;
    uint32_t crc;
    char *aside; /* Its members start zeroed. */
} GfiOpened;

/* `state` is the running one; NULL for a peek. */
void gfi_opened_begin(GfiOpened *opened, const GfiStateType *type, const GfiState *state,
                      GfError *error);

/* Checks the save as a whole, and lists its assets. `data` must last until the end. */
bool gfi_opened_parse(GfiOpened *opened, const uint8_t *data, size_t size);

/* Makes `aside`, with the saved plain fields. */
bool gfi_opened_read_plain(GfiOpened *opened);

/* Finds a member's map, which is NULL if the save lacks it. False if it is of another kind. */
bool gfi_opened_find(GfiOpened *opened, const GfiMember *member, const GfiCbor **saved);

/* Copies the plain fields of `aside`, unsaved ones too. */
void gfi_opened_copy_plain(const GfiOpened *opened, void *world);

/* Frees its own memory, and returns how it all went. */
GfResult gfi_opened_end(GfiOpened *opened);

GFI_END_C

#endif

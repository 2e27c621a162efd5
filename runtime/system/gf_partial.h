/* Internal: a file that is written under one name, and takes another when it is whole. Paths are
 * UTF-8. A call that returns false leaves the cause in errno. */
#ifndef GF_PARTIAL_H
#define GF_PARTIAL_H

#include "gf_core.h"

GFI_BEGIN_C

typedef struct GfiPartial {
    bool is_open;
    int descriptor;
    uint64_t size;
} GfiPartial;

/* Opens or makes the file, and its folders, for appending. EBUSY: someone else has it open. */
bool gfi_partial_open(GfiPartial *file, char *path);

bool gfi_partial_write(GfiPartial *file, const char *data, size_t size);
bool gfi_partial_empty(GfiPartial *file);

/* Waits for the disk, then puts the file in place of `destination` in one step. */
bool gfi_partial_commit(GfiPartial *file, const char *path, const char *destination);

/* Deletes the file too, if it is empty. Does nothing unless it is open. */
void gfi_partial_close(GfiPartial *file, const char *path);

void gfi_delete_file(const char *path);

GFI_END_C

#endif

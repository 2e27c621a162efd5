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

/* Hides the file from whoever may not read `destination`. Call it before writing. */
void gfi_partial_guard(const GfiPartial *file, const char *destination);

bool gfi_partial_write(GfiPartial *file, const char *data, size_t size);
bool gfi_partial_empty(GfiPartial *file);

/* Reads back exactly `size` bytes. */
bool gfi_partial_read(const GfiPartial *file, uint64_t offset, char *data, size_t size);

/* Waits until the bytes are on the disk. */
bool gfi_partial_flush(const GfiPartial *file);

/* Puts a flushed file in place of `destination` in one step, with the permissions that
 * `destination` had. After a failure, both files hold what they did before. */
bool gfi_partial_replace(GfiPartial *file, const char *path, const char *destination);

/* Flushes, then replaces. */
bool gfi_partial_commit(GfiPartial *file, const char *path, const char *destination);

/* Deletes the file too, if it is empty. Does nothing unless it is open. */
void gfi_partial_close(GfiPartial *file, const char *path);

void gfi_delete_file(const char *path);

GFI_END_C

#endif

/* Internal: the record that says what the bytes of a part file are the start of.
 *
 * It is one line, "RESOURCE TOTAL VERSION". RESOURCE is 16 hex digits. VERSION is an ETag in its
 * quotes, a date, or "sha256=" and the hash that the game gave. */
#ifndef GF_RESUME_H
#define GF_RESUME_H

#include "gf_transfer.h"

GFI_BEGIN_C

#define GFI_HASH_VERSION "sha256="

enum { GFI_VERSION_ROOM = 256 };

typedef struct GfiResume {
    uint64_t resource;
    uint64_t total;                 /* Or GFI_UNKNOWN_SIZE. */
    char version[GFI_VERSION_ROOM]; /* Empty if the bytes cannot be resumed. */
} GfiResume;

/* Names what this exchange asks for: its URL, after any redirects, and the game's headers. Only a
 * hash of them is kept, as they may hold secrets. */
uint64_t gfi_resume_resource(const GfiTransfer *transfer);

/* Takes the version from the response, if that has one which promises the same bytes. */
void gfi_resume_take_version(GfiResume *resume, const GfiTransfer *transfer);

/* Whether a range in the response is of the recorded version. */
bool gfi_resume_matches(const GfiResume *resume, const GfiTransfer *transfer);

/* A lost or torn record reads as one with no version and no total. */
GfiResume gfi_resume_read(const char *path);

/* False leaves the cause in errno. */
bool gfi_resume_write(const GfiResume *resume, const char *path);

GFI_END_C

#endif

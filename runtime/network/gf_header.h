/* The HTTP headers that a game adds to a download or a request. */
#ifndef GF_HEADER_H
#define GF_HEADER_H

#include "gf_transfer.h"

GFI_BEGIN_C

/** One header to send. Adding the task copies both strings. */
typedef struct GfHeader {
    const char *name;  /**< Such as "Authorization", with no colon. */
    const char *value; /**< It may be empty, but may hold no line break. */
} GfHeader;

/* ---- Internal from here on. ---- */

/* Returns the room that a copy needs, or SIZE_MAX if something is NULL that may not be. */
size_t gfi_headers_measure(const GfHeader *headers, size_t count);

/* Copies them to `*cursor`, as the transfer's. A bad one sets its error. */
void gfi_headers_copy(GfiTransfer *transfer, char **cursor, const GfHeader *headers, size_t count);

/* Whether the game gave a header of this name. */
bool gfi_headers_have(const GfiTransfer *transfer, const char *name);

/* Whether this one of the game's headers goes into the exchange in progress. */
bool gfi_header_is_sent(const GfiTransfer *transfer, const char *line);

/* Whether `text` is fit to be a header's name or a method. */
bool gfi_is_http_token(const char *text);

GFI_END_C

#endif

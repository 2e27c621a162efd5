/* Internal: takes in a response as the HTTP client receives it. */
#ifndef GF_RESPONSE_H
#define GF_RESPONSE_H

#include "gf_transfer.h"

GFI_BEGIN_C

/* The client calls these two as bytes arrive. False: give the exchange up. */
bool gfi_response_on_header(GfiTransfer *transfer, const char *line, size_t size);
bool gfi_response_on_body(GfiTransfer *transfer, const char *data, size_t size);

/* And this, as often as it likes, with the length of the body so far as it was sent. */
void gfi_response_on_arrival(GfiTransfer *transfer, uint64_t arrived);

/* And this with the body's bytes as they were sent, in their chunks and not decoded. */
void gfi_response_on_raw_body(GfiTransfer *transfer, const char *data, size_t size);

/* For a body that the client took for whole. They fail the transfer if a compressed stream had not
 * ended, or if `size` is not a `length` that is known. */
void gfi_response_check_stream(GfiTransfer *transfer);
void gfi_response_check_length(GfiTransfer *transfer, uint64_t size, uint64_t length);

/* Whether it matters if the rest of the response is lost. */
bool gfi_response_matters(const GfiTransfer *transfer);

/* The value of the last response's first header of this name, or NULL. */
const char *gfi_response_header(const GfiTransfer *transfer, const char *name);

/* False where the method or the status rules a body out, whatever the headers say. */
bool gfi_response_has_body(const GfiTransfer *transfer);

/* The length of the body as it will be handed over, or GFI_UNKNOWN_SIZE. */
uint64_t gfi_response_length(const GfiTransfer *transfer);

/* What Content-Range says. Each may be GFI_UNKNOWN_SIZE, and all are for encoded bytes. */
typedef struct GfiRange {
    uint64_t first, last, total;
} GfiRange;

GfiRange gfi_response_range(const GfiTransfer *transfer);

GFI_END_C

#endif

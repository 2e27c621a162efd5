/* The stock agent "web_request": a GET or a POST, with the response in memory. */
#ifndef GF_REQUEST_H
#define GF_REQUEST_H

#include "gf_network.h"

GFI_BEGIN_C

typedef struct GfHeader {
    const char *name;
    const char *value;
} GfHeader;

/** What to send. Zeroed, it is a plain GET. Adding the task copies all of it. */
typedef struct GfRequestDesc {
    const void *body; /**< Makes it a POST, even with a size of 0. */
    size_t body_size;
    const GfHeader *headers;
    size_t header_count;
} GfRequestDesc;

/** A request task's data, read-only. The task owns all that it points to. */
typedef struct GfRequest {
    const char *url;
    uint64_t received;
    uint64_t total; /**< 0 until the server says. */
    int status;     /**< The HTTP status; 0 until there is one. */
    /** The whole body with a NUL after it, on success and with GF_ERR_HTTP; else "". */
    const char *response;
    size_t response_size;
    GfError error;
    GfiTransfer *transfer_;
    bool answered_;
} GfRequest;

/** Returns the value of a response header, named in either case, which the task owns. NULL if
 *  there is none, and until the request has succeeded or failed. */
const char *gf_request_header(const GfRequest *request, const char *name);

/* ---- Internal from here on. ---- */

/* False after misuse, which it reports, or when out of memory. */
bool gfi_request_init(GfiNetwork *network, GfRequest *request, const char *url,
                      const GfRequestDesc *desc);
void gfi_request_start(GfiNetwork *network, GfRequest *request);
GfiEvent gfi_request_poll(GfiNetwork *network, GfRequest *request, float real_dt);
void gfi_request_destroy(GfiNetwork *network, GfRequest *request);

GFI_END_C

#endif

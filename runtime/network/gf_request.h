/* The stock agent "web_request": sends one HTTP request, and keeps the response in memory.
 *
 * For [task.Score], score_tasks_request adds a task, whose `data` is a GfRequest. Redirects are
 * followed, but a request that fails is never sent again. */
#ifndef GF_REQUEST_H
#define GF_REQUEST_H

#include "gf_header.h"
#include "gf_network.h"

GFI_BEGIN_C

/** What to send. Zeroed, it is a plain GET. Adding the task copies all of it. */
typedef struct GfRequestDesc {
    const void *body;        /**< NULL for none. An empty body still makes the default a POST. */
    size_t body_size;        /**< In bytes. */
    const GfHeader *headers; /**< Headers to add, or to send in place of the usual ones. */
    size_t header_count;     /**< The length of `headers`. */
    const char *method;      /**< Such as "PUT" or "HEAD". NULL: POST with a body, else GET. */
} GfRequestDesc;

/** A request task's data, read-only. The task owns all that it points to. */
typedef struct GfRequest {
    const char *url;   /**< As the game gave it. */
    uint64_t received; /**< Bytes of the response's body so far. */
    uint64_t total;    /**< The length of that body; 0 until it is known. */
    int status;        /**< The HTTP status; 0 until there is one. */
    /** The whole body with a NUL after it, on success and with GF_ERR_HTTP; else "". */
    const char *response;
    size_t response_size; /**< Without that NUL. */
    GfError error;        /**< Why the request failed. */
    GfiTransfer *transfer_;
    bool answered_;
} GfRequest;

/** Returns the value of a response header, which the task owns. `name` may be in either case. NULL
 *  if there is none, and until the request has succeeded or failed. A body that had to be decoded
 *  has no Content-Encoding or Content-Length. */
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

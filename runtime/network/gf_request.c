#include "gf_request.h"

#include <string.h>

#include "gf_response.h"

typedef struct GfiRequestState {
    GfiTransfer transfer;
    size_t max_size;
} GfiRequestState;

static bool gfi_request_fits(GfiTransfer *transfer, uint64_t size) {
    size_t max_size = ((GfiRequestState *)transfer)->max_size;
    if (size > max_size) {
        gfi_transfer_fail(transfer, GF_ERR_LIMIT,
                          "the response is longer than max_response_size, %zu bytes", max_size);
    }
    return size <= max_size;
}

static void gfi_request_accept_response(GfiTransfer *transfer) {
    uint64_t length = gfi_response_length(transfer);
    if (length != GFI_UNKNOWN_SIZE && gfi_response_has_body(transfer) &&
        gfi_request_fits(transfer, length)) {
        transfer->progress.total = length;
    }
}

static void gfi_request_write_body(GfiTransfer *transfer, const char *data, size_t size) {
    if (gfi_request_fits(transfer, (uint64_t)transfer->response.size + size)) {
        gfi_transfer_append(transfer, &transfer->response, data, size);
        transfer->progress.received = transfer->response.size;
    }
}

static void gfi_request_check(GfiTransfer *transfer) {
    const GfiExchange *exchange = &transfer->exchange;
    if (gfi_response_has_body(transfer)) {
        uint64_t length = gfi_response_length(transfer);
        GfiRange range = gfi_response_range(transfer);
        if (transfer->progress.status == 206 && range.last != GFI_UNKNOWN_SIZE) {
            length = range.last - range.first + 1;
        }
        gfi_response_check_length(transfer, transfer->progress.received, length);
    }
    /* Servers do label an answer with no body as compressed. */
    if (exchange->trailer.sent > 0 || !exchange->framed) {
        gfi_response_check_stream(transfer);
    }
    transfer->progress.total = transfer->progress.received;
    if (transfer->progress.status >= 400) {
        gfi_transfer_fail_status(transfer);
    }
}

static const GfiTransferKind gfi_request_kind = {.accept = gfi_request_accept_response,
                                                 .write = gfi_request_write_body,
                                                 .check = gfi_request_check};

static const char *gfi_method_fault(const char *method, bool has_body) {
    if (!gfi_is_http_token(method) || strpbrk(method, "abcdefghijklmnopqrstuvwxyz")) {
        return "it must be one word in capitals, such as PUT";
    }
    if (strcmp(method, "CONNECT") == 0) {
        return "a request cannot open a tunnel";
    }
    return has_body && strcmp(method, "HEAD") == 0 ? "it cannot have a body" : NULL;
}

static void gfi_request_copy(GfiTransfer *transfer, char *cursor, const GfRequestDesc *desc) {
    const char *method = desc->method, *fault = gfi_method_fault(method, desc->body != NULL);
    if (fault) {
        gfi_transfer_fail(transfer, GF_ERR_INVALID_ARGUMENT, "method '%.100s': %s", method, fault);
    }
    transfer->method = gfi_put_text(&cursor, method);
    gfi_headers_copy(transfer, &cursor, desc->headers, desc->header_count);
    transfer->body_size = desc->body_size;
    if (desc->body) {
        transfer->body = memcpy(cursor, desc->body, desc->body_size);
    } else if (!strcmp(method, "POST") || !strcmp(method, "PUT") || !strcmp(method, "PATCH")) {
        transfer->body = ""; /* RFC 9110 8.6: these have a Content-Length, even if it is 0. */
    }
}

/* Returns the room that a copy needs, or SIZE_MAX if something is NULL that may not be. */
static size_t gfi_request_measure(const GfRequestDesc *desc) {
    size_t headers = gfi_headers_measure(desc->headers, desc->header_count);
    if ((!desc->body && desc->body_size) || desc->body_size > PTRDIFF_MAX || headers == SIZE_MAX) {
        return SIZE_MAX;
    }
    return strlen(desc->method) + 1 + headers + desc->body_size;
}

bool gfi_request_init(GfiNetwork *network, GfRequest *request, const char *url,
                      const GfRequestDesc *desc) {
    GfRequestDesc given = desc ? *desc : (GfRequestDesc){0};
    if (!given.method) {
        given.method = given.body ? "POST" : "GET";
    }
    size_t size = gfi_request_measure(&given);
    if (!url || size == SIZE_MAX) {
        gfi_report(&network->host, GF_ERR_INVALID_ARGUMENT,
                   "a request needs a URL, and the body and headers that its desc counts");
        return false;
    }
    char *cursor;
    GfiTransfer *transfer = gfi_transfer_new(&network->host, &gfi_request_kind,
                                             sizeof(GfiRequestState), url, size, &cursor);
    if (!transfer) {
        return false;
    }
    ((GfiRequestState *)transfer)->max_size = network->max_response_size;
    gfi_request_copy(transfer, cursor, &given);
    *request = (GfRequest){.url = transfer->url, .response = "", .transfer_ = transfer};
    return true;
}

void gfi_request_start(GfiNetwork *network, GfRequest *request) {
    gfi_network_submit(network, request->transfer_);
}

GfiEvent gfi_request_poll(GfiNetwork *network, GfRequest *request, float real_dt) {
    GfiTransfer *transfer = request->transfer_;
    GfiEvent event = gfi_network_poll(network, transfer, real_dt, &request->error);
    request->received = transfer->seen.received;
    request->total = transfer->seen.total;
    request->status = transfer->seen.status;
    request->answered_ = event == GFI_EVENT_SUCCESS || event == GFI_EVENT_FAILURE;
    bool whole = event == GFI_EVENT_SUCCESS || request->error.code == GF_ERR_HTTP;
    if (whole && transfer->response.data) {
        request->response = transfer->response.data;
        request->response_size = transfer->response.size;
    }
    return event;
}

const char *gf_request_header(const GfRequest *request, const char *name) {
    if (!request->answered_ || !name) {
        return NULL;
    }
    bool undone =
        request->transfer_->exchange.encoded &&
        (gfi_same_word(name, "Content-Encoding") || gfi_same_word(name, "Content-Length"));
    return undone ? NULL : gfi_response_header(request->transfer_, name);
}

void gfi_request_destroy(GfiNetwork *network, GfRequest *request) {
    gfi_network_drop(network, request->transfer_);
}

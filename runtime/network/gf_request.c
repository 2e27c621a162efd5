#include "gf_request.h"

#include <string.h>

typedef struct GfiRequestRequest {
    GfiTransfer transfer;
    size_t max_size;
} GfiRequestRequest;

static bool gfi_request_fits(GfiTransfer *transfer, uint64_t size) {
    size_t max_size = ((GfiRequestRequest *)transfer)->max_size;
    if (size > max_size) {
        gfi_transfer_fail(transfer, GF_ERR_LIMIT,
                          "the response is longer than max_response_size, %zu bytes", max_size);
    }
    return size <= max_size;
}

static void gfi_request_accept_response(GfiTransfer *transfer) {
    uint64_t length = gfi_transfer_length(transfer);
    /* With 304, the length is that of a body which is not sent. */
    if (length != GFI_UNKNOWN_SIZE && transfer->progress.status != 304 &&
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

static void gfi_request_conclude(GfiTransfer *transfer) {
    if (transfer->error.code == GF_OK) {
        transfer->progress.total = transfer->progress.received;
    }
    if (transfer->progress.status >= 400) {
        gfi_transfer_fail_status(transfer);
    }
}

static const GfiTransferKind gfi_request_kind = {false, NULL, gfi_request_accept_response,
                                                 gfi_request_write_body, gfi_request_conclude};

static const char *gfi_header_fault(GfHeader header) {
    static const char token[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                "0123456789!#$%&'*+-.^_`|~";
    if (!*header.name || header.name[strspn(header.name, token)]) {
        return "its name must be letters, digits and marks such as '-', with no colon or space";
    }
    if (gfi_same_word(header.name, "Content-Length") ||
        gfi_same_word(header.name, "Transfer-Encoding")) {
        return "it follows from the body, so leave it out";
    }
    for (const char *at = header.value; *at; at++) {
        if (((unsigned char)*at < ' ' && *at != '\t') || *at == 0x7F) {
            return "its value has a line break or another control character";
        }
    }
    return NULL;
}

/* "Name;" is how a client is told to send an empty header, as "Name:" tells it to send none. */
static void gfi_put_header(GfiTransfer *transfer, char **cursor, GfHeader header) {
    const char *fault = gfi_header_fault(header),
               *value = header.value + strspn(header.value, " \t");
    if (fault) {
        gfi_transfer_fail(transfer, GF_ERR_INVALID_ARGUMENT, "header '%.100s': %s", header.name,
                          fault);
    }
    gfi_put_text(cursor, header.name);
    --*cursor;
    gfi_put_text(cursor, *value ? ": " : ";");
    --*cursor;
    gfi_put_text(cursor, value);
}

/* Returns the room that a copy needs, or SIZE_MAX if something is NULL that may not be. */
static size_t gfi_request_measure(const GfRequestDesc *desc) {
    if ((!desc->body && desc->body_size) || (!desc->headers && desc->header_count) ||
        desc->body_size > PTRDIFF_MAX) {
        return SIZE_MAX;
    }
    size_t size = desc->body_size;
    for (size_t i = 0; i < desc->header_count; i++) {
        if (!desc->headers[i].name || !desc->headers[i].value) {
            return SIZE_MAX;
        }
        size += strlen(desc->headers[i].name) + sizeof ": " + strlen(desc->headers[i].value);
    }
    return size;
}

bool gfi_request_init(GfiNetwork *network, GfRequest *request, const char *url,
                      const GfRequestDesc *desc) {
    GfRequestDesc given = desc ? *desc : (GfRequestDesc){0};
    size_t size = gfi_request_measure(&given);
    if (!url || size == SIZE_MAX) {
        gfi_report(&network->host, GF_ERR_INVALID_ARGUMENT,
                   "a request needs a URL, and the body and headers that its desc counts");
        return false;
    }
    char *cursor;
    GfiTransfer *transfer = gfi_transfer_new(&network->host, &gfi_request_kind,
                                             sizeof(GfiRequestRequest), url, size, &cursor);
    if (!transfer) {
        return false;
    }
    ((GfiRequestRequest *)transfer)->max_size = network->max_response_size;
    transfer->headers = cursor;
    transfer->header_count = given.header_count;
    for (size_t i = 0; i < given.header_count; i++) {
        gfi_put_header(transfer, &cursor, given.headers[i]);
    }
    transfer->body = given.body ? memcpy(cursor, given.body, given.body_size) : NULL;
    transfer->body_size = given.body_size;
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
    return request->answered_ && name ? gfi_transfer_header(request->transfer_, name) : NULL;
}

void gfi_request_destroy(GfiNetwork *network, GfRequest *request) {
    gfi_network_drop(network, request->transfer_);
}

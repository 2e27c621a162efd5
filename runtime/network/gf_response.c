#include "gf_response.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* A redirect's body is read only to keep its connection, which a long one is not worth. */
enum { GFI_MAX_HEAD = 128 << 10, GFI_MAX_SKIPPED = 64 << 10 };

static const char *gfi_after_text(const char *text) {
    return text + strlen(text) + 1;
}

/* The next value of this name after the value `previous`, or the first after NULL. */
static const char *gfi_next_header(const GfiTransfer *transfer, const char *name,
                                   const char *previous) {
    const GfiText *head = &transfer->head;
    const char *key = previous ? gfi_after_text(previous) : head->data;
    for (; key && key < head->data + head->size; key = gfi_after_text(gfi_after_text(key))) {
        if (gfi_same_word(key, name)) {
            return gfi_after_text(key);
        }
    }
    return NULL;
}

const char *gfi_response_header(const GfiTransfer *transfer, const char *name) {
    return gfi_next_header(transfer, name, NULL);
}

bool gfi_response_has_body(const GfiTransfer *transfer) {
    int status = transfer->progress.status;
    return status != 204 && status != 304 && strcmp(gfi_transfer_method(transfer), "HEAD") != 0;
}

/* The length of the body as it is sent. Chunks overrule a Content-Length. */
static uint64_t gfi_sent_length(const GfiTransfer *transfer) {
    const char *text = gfi_response_header(transfer, "Content-Length");
    return text && !transfer->exchange.chunked ? gfi_read_size(&text) : GFI_UNKNOWN_SIZE;
}

uint64_t gfi_response_length(const GfiTransfer *transfer) {
    return transfer->exchange.encoded ? GFI_UNKNOWN_SIZE : gfi_sent_length(transfer);
}

GfiRange gfi_response_range(const GfiTransfer *transfer) {
    GfiRange unknown = {GFI_UNKNOWN_SIZE, GFI_UNKNOWN_SIZE, GFI_UNKNOWN_SIZE}, range = unknown;
    const char *at = gfi_response_header(transfer, "Content-Range");
    if (!at || !gfi_starts_with(at, "bytes ") || transfer->exchange.encoded) {
        return unknown;
    }
    at += strlen("bytes ");
    range.first = gfi_read_size(&at);
    at += *at == '-';
    range.last = gfi_read_size(&at);
    if (*at++ != '/' || range.first > range.last || range.last == GFI_UNKNOWN_SIZE) {
        return unknown;
    }
    range.total = gfi_read_size(&at);
    return range;
}

static bool gfi_response_wanted(const GfiTransfer *transfer) {
    return transfer->error.code == GF_OK && !transfer->again && !transfer->whole &&
           !gfi_atomic_load(&transfer->stop);
}

bool gfi_response_matters(const GfiTransfer *transfer) {
    return gfi_response_wanted(transfer) && !transfer->exchange.redirected;
}

/* RFC 9112 6.1. libcurl undoes chunks once, and no other transfer coding. */
static void gfi_read_transfer_coding(GfiTransfer *transfer) {
    const char *value = NULL;
    while ((value = gfi_next_header(transfer, "Transfer-Encoding", value)) != NULL) {
        if (gfi_same_word(value, "chunked") && !transfer->exchange.chunked) {
            transfer->exchange.chunked = transfer->exchange.framed = true;
        } else if (!gfi_same_word(value, "identity")) {
            gfi_transfer_fail(transfer, GF_ERR_UNSUPPORTED,
                              "the server used Transfer-Encoding '%.100s', unasked", value);
        }
    }
}

/* RFC 9112 6.3: it is one number, perhaps repeated. libcurl would take the first digits. */
static void gfi_read_content_length(GfiTransfer *transfer) {
    uint64_t length = gfi_sent_length(transfer);
    const char *value = NULL;
    while ((value = gfi_next_header(transfer, "Content-Length", value)) != NULL) {
        const char *at = value;
        do {
            uint64_t each = gfi_read_size(&at);
            if (each == GFI_UNKNOWN_SIZE) {
                gfi_transfer_fail(transfer, GF_ERR_NETWORK,
                                  "the server sent a bad Content-Length, '%.100s'", value);
            } else if (each != length) {
                gfi_transfer_fail(transfer, GF_ERR_NETWORK, "the server sent two Content-Lengths");
            }
            at += strspn(at, ", \t");
        } while (*at && transfer->error.code == GF_OK);
        transfer->exchange.framed = true;
    }
}

/* Of codings one upon another, only the last one's bytes are seen, and the first one's result. */
static void gfi_read_content_coding(GfiTransfer *transfer) {
    GfiExchange *exchange = &transfer->exchange;
    const char *value = NULL, *only = "";
    while ((value = gfi_next_header(transfer, "Content-Encoding", value)) != NULL) {
        if (*value && !gfi_same_word(value, "identity")) {
            only = exchange->encoded ? "" : value;
            exchange->encoded = true;
        }
    }
    bool is_gzip = gfi_same_word(only, "gzip") || gfi_same_word(only, "x-gzip");
    if (is_gzip || gfi_same_word(only, "deflate")) {
        exchange->trailer = gfi_trailer_begin(is_gzip ? GFI_TRAILER_GZIP : GFI_TRAILER_ZLIB,
                                              exchange->chunked, gfi_sent_length(transfer));
    }
}

/* Where the body ends, and what the client will have undone. */
static void gfi_read_framing(GfiTransfer *transfer) {
    gfi_read_transfer_coding(transfer);
    if (!transfer->exchange.chunked) {
        gfi_read_content_length(transfer);
    }
    gfi_read_content_coding(transfer);
}

static void gfi_end_head(GfiTransfer *transfer) {
    int status = transfer->progress.status;
    const char *location = gfi_response_header(transfer, "Location");
    bool redirects = (status >= 300 && status <= 303) || status == 307 || status == 308;
    transfer->exchange.answered = true;
    transfer->exchange.redirected = redirects && location && *location;
    if (gfi_response_matters(transfer) && gfi_response_has_body(transfer)) {
        gfi_read_framing(transfer);
    }
    if (gfi_response_matters(transfer)) {
        transfer->kind->accept(transfer);
    }
}

static bool gfi_is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

static void gfi_begin_head(GfiTransfer *transfer, const char *line, size_t size) {
    char copy[32];
    snprintf(copy, sizeof copy, "%.*s", (int)size, line);
    const char *digits = copy + strcspn(copy, " ");
    digits += strspn(digits, " ");
    uint64_t status = gfi_read_size(&digits);
    transfer->progress.status = status < 1000 ? (int)status : 0;
    transfer->exchange.framed = !gfi_starts_with(copy, "HTTP/1");
    transfer->head.size = 0;
}

/* libcurl overlooks such a header if it is folded or has a blank before its colon, and would hand
 * over the body as it was sent. */
static void gfi_refuse_loose_framing(GfiTransfer *transfer, const char *line, size_t size) {
    static const char *const names[] = {"Content-Length", "Content-Encoding", "Transfer-Encoding"};
    GfiExchange *exchange = &transfer->exchange;
    bool loose = gfi_is_blank(*line) && exchange->shapes_body;
    exchange->shapes_body = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        size_t length = strlen(names[i]);
        if (size > length && gfi_starts_with(line, names[i])) {
            exchange->shapes_body = line[length] == ':';
            loose |= gfi_is_blank(line[length]);
        }
    }
    if (loose) {
        gfi_transfer_fail(transfer, GF_ERR_NETWORK,
                          "the server sent a malformed length or encoding, '%.*s'",
                          (int)(size < 100 ? size : 100), line);
    }
}

/* A line that starts with a blank continues the header before it. */
static void gfi_add_header(GfiTransfer *transfer, const char *line, size_t size) {
    GfiText *head = &transfer->head;
    bool continues = gfi_is_blank(*line);
    const char *value = continues ? line : memchr(line, ':', size), *end = line + size;
    if (!value || (continues && head->size == 0) || memchr(line, '\0', size)) {
        return;
    }
    if (continues) {
        head->size--;
        gfi_transfer_append(transfer, head, " ", head->data[head->size - 1] != '\0');
    } else {
        gfi_transfer_append(transfer, head, line, (size_t)(value - line));
        gfi_transfer_append(transfer, head, "", 1);
    }
    do {
        value++;
    } while (value < end && gfi_is_blank(*value));
    gfi_transfer_append(transfer, head, value, (size_t)(end - value));
    gfi_transfer_append(transfer, head, "", 1);
    if (transfer->error.code != GF_OK) {
        head->size = 0;
    }
}

bool gfi_response_on_header(GfiTransfer *transfer, const char *line, size_t size) {
    transfer->progress.heard += size;
    transfer->head_bytes += size;
    while (size > 0 && gfi_is_blank(line[size - 1])) {
        size--;
    }
    if (transfer->head_bytes > GFI_MAX_HEAD) {
        gfi_transfer_fail(transfer, GF_ERR_LIMIT, "the server sent over %d bytes of headers",
                          GFI_MAX_HEAD);
    } else if (transfer->exchange.answered) {
        return gfi_response_wanted(transfer); /* It is a trailer. */
    } else if (size >= 5 && memcmp(line, "HTTP/", 5) == 0) {
        gfi_begin_head(transfer, line, size);
    } else if (size > 0) {
        gfi_refuse_loose_framing(transfer, line, size);
        gfi_add_header(transfer, line, size);
    } else if (transfer->progress.status >= 200) {
        gfi_end_head(transfer);
    }
    return gfi_response_wanted(transfer);
}

bool gfi_response_on_body(GfiTransfer *transfer, const char *data, size_t size) {
    GfiExchange *exchange = &transfer->exchange;
    transfer->progress.heard += size;
    if (exchange->redirected) {
        exchange->skipped += size;
        return exchange->skipped <= GFI_MAX_SKIPPED;
    }
    if (!exchange->answered) {
        gfi_transfer_fail(transfer, GF_ERR_NETWORK, "the server sent a body with no final status");
    } else if (gfi_response_wanted(transfer)) {
        gfi_trailer_add_decoded(&exchange->trailer, data, size);
        transfer->kind->write(transfer, data, size);
    }
    return gfi_response_wanted(transfer);
}

void gfi_response_on_arrival(GfiTransfer *transfer, uint64_t arrived) {
    transfer->progress.heard += arrived != transfer->exchange.arrived;
    transfer->exchange.arrived = arrived;
}

void gfi_response_on_raw_body(GfiTransfer *transfer, const char *data, size_t size) {
    gfi_trailer_add_sent(&transfer->exchange.trailer, data, size);
}

void gfi_response_check_stream(GfiTransfer *transfer) {
    if (gfi_trailer_is_missing(&transfer->exchange.trailer)) {
        gfi_transfer_fail(transfer, GF_ERR_NETWORK, "the compressed response ended early");
    }
}

void gfi_response_check_length(GfiTransfer *transfer, uint64_t size, uint64_t length) {
    if (length != GFI_UNKNOWN_SIZE && size != length) {
        gfi_transfer_fail(transfer, GF_ERR_NETWORK,
                          "the response ended at byte %" PRIu64 " of %" PRIu64, size, length);
    }
}

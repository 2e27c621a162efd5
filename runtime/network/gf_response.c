#include "gf_response.h"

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

uint64_t gfi_response_length(const GfiTransfer *transfer) {
    const char *text = gfi_response_header(transfer, "Content-Length");
    bool applies =
        text && !transfer->exchange.encoded && !gfi_response_header(transfer, "Transfer-Encoding");
    return applies ? gfi_read_size(&text) : GFI_UNKNOWN_SIZE;
}

static bool gfi_response_wanted(const GfiTransfer *transfer) {
    return transfer->error.code == GF_OK && !transfer->again && !transfer->whole &&
           !gfi_atomic_load(&transfer->stop);
}

bool gfi_response_matters(const GfiTransfer *transfer) {
    return gfi_response_wanted(transfer) && !transfer->exchange.redirected;
}

/* RFC 9112 6.1 and 6.3: where the body ends, and what the client will have undone. */
static void gfi_read_framing(GfiTransfer *transfer) {
    GfiExchange *exchange = &transfer->exchange;
    const char *value = NULL;
    while ((value = gfi_next_header(transfer, "Content-Encoding", value)) != NULL) {
        exchange->encoded |= *value && !gfi_same_word(value, "identity");
    }
    while ((value = gfi_next_header(transfer, "Transfer-Encoding", value)) != NULL) {
        if (gfi_same_word(value, "chunked")) {
            exchange->framed = true;
        } else if (!gfi_same_word(value, "identity")) {
            gfi_transfer_fail(transfer, GF_ERR_UNSUPPORTED,
                              "the server used Transfer-Encoding '%.100s', unasked", value);
        }
    }
    const char *length = gfi_response_header(transfer, "Content-Length");
    if (!length || gfi_response_header(transfer, "Transfer-Encoding")) {
        return;
    }
    while ((value = gfi_next_header(transfer, "Content-Length", value)) != NULL) {
        if (strcmp(value, length) != 0) {
            gfi_transfer_fail(transfer, GF_ERR_NETWORK, "the server sent two Content-Lengths");
        }
    }
    exchange->framed |= gfi_read_size(&length) != GFI_UNKNOWN_SIZE;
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
        transfer->kind->write(transfer, data, size);
    }
    return gfi_response_wanted(transfer);
}

void gfi_response_on_arrival(GfiTransfer *transfer, uint64_t arrived) {
    transfer->progress.heard += arrived != transfer->exchange.arrived;
    transfer->exchange.arrived = arrived;
}

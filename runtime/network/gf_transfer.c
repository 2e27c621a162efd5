#include "gf_transfer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "gf_agent.h"
#include "gf_text.h"
#include "gf_thread.h"

static const GfiHost gfi_c_heap = {.context = NULL};

static int gfi_transfer_small_letter(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool gfi_starts_with(const char *text, const char *prefix) {
    while (*prefix && gfi_transfer_small_letter(*text) == gfi_transfer_small_letter(*prefix)) {
        text++;
        prefix++;
    }
    return !*prefix;
}

bool gfi_same_word(const char *text, const char *word) {
    return gfi_starts_with(text, word) && !text[strlen(word)];
}

uint64_t gfi_read_size(const char **text) {
    size_t digits = strspn(*text, "0123456789");
    uint64_t size = 0;
    for (size_t i = 0; i < digits; i++) {
        size = size * 10 + (uint64_t)(*(*text)++ - '0');
    }
    return digits == 0 || digits > 18 ? GFI_UNKNOWN_SIZE : size;
}

void gfi_transfer_fail(GfiTransfer *transfer, GfResult code, const char *format, ...) {
    GfError *error = &transfer->error;
    if (error->code == GF_OK) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
        gfi_make_printable(error->message);
        error->code = code;
    }
}

void gfi_transfer_fail_status(GfiTransfer *transfer) {
    gfi_transfer_fail(transfer, GF_ERR_HTTP, "the server answered with status %d",
                      transfer->progress.status);
}

bool gfi_transfer_is_secure(const GfiTransfer *transfer) {
    return gfi_starts_with(transfer->url, "https://");
}

static void gfi_check_url(GfiTransfer *transfer) {
    if (!gfi_starts_with(transfer->url, "http://") && !gfi_transfer_is_secure(transfer)) {
        gfi_transfer_fail(transfer, GF_ERR_INVALID_ARGUMENT,
                          "the URL must start with http:// or https://");
    }
    for (const char *at = transfer->url; *at; at++) {
        unsigned char byte = (unsigned char)*at;
        if (byte <= ' ' || byte == 0x7F) {
            gfi_transfer_fail(transfer, GF_ERR_INVALID_ARGUMENT,
                              "the URL has a %s at byte %zu; remove it, or write %%%02X",
                              byte == ' ' ? "space" : "control character",
                              (size_t)(at - transfer->url), byte);
        }
    }
}

GfiTransfer *gfi_transfer_new(const GfiHost *host, const GfiTransferKind *kind, size_t size,
                              const char *url, size_t extra, char **cursor) {
    size_t block_size = size + strlen(url) + 1 + extra;
    GfiTransfer *transfer =
        block_size < extra ? NULL : gfi_alloc(host, block_size, _Alignof(GfiTransfer));
    if (transfer) {
        memset(transfer, 0, size);
        *cursor = (char *)transfer + size;
        transfer->kind = kind;
        transfer->block_size = block_size;
        transfer->url = gfi_put_text(cursor, url);
        gfi_check_url(transfer);
    }
    return transfer;
}

void gfi_transfer_free(const GfiHost *host, GfiTransfer *transfer) {
    gfi_free(&gfi_c_heap, transfer->head.data, transfer->head.room);
    gfi_free(&gfi_c_heap, transfer->response.data, transfer->response.room);
    gfi_free(host, transfer, transfer->block_size);
}

void gfi_transfer_append(GfiTransfer *transfer, GfiText *text, const char *data, size_t size) {
    if (size >= text->room - text->size) {
        size_t room = text->room + (size < text->room ? text->room : size + 1024);
        char *grown = gfi_alloc(&gfi_c_heap, room, 1);
        if (!grown) {
            gfi_transfer_fail(transfer, GF_ERR_OUT_OF_MEMORY, "no memory for the response");
            return;
        }
        if (text->data) {
            memcpy(grown, text->data, text->size);
            gfi_free(&gfi_c_heap, text->data, text->room);
        }
        text->data = grown;
        text->room = room;
    }
    memcpy(text->data + text->size, data, size);
    text->size += size;
    text->data[text->size] = '\0';
}

const char *gfi_transfer_header(const GfiTransfer *transfer, const char *name) {
    for (size_t at = 0; at < transfer->head.size;) {
        const char *key = transfer->head.data + at, *value = key + strlen(key) + 1;
        if (gfi_same_word(key, name)) {
            return value;
        }
        at = (size_t)(value - transfer->head.data) + strlen(value) + 1;
    }
    return NULL;
}

uint64_t gfi_transfer_length(const GfiTransfer *transfer) {
    const char *text = gfi_transfer_header(transfer, "Content-Length");
    bool applies = text && !gfi_transfer_header(transfer, "Transfer-Encoding");
    return applies ? gfi_read_size(&text) : GFI_UNKNOWN_SIZE;
}

static bool gfi_is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

static void gfi_begin_response(GfiTransfer *transfer, const char *line, size_t size) {
    char copy[32];
    snprintf(copy, sizeof copy, "%.*s", (int)size, line);
    const char *digits = copy + strcspn(copy, " ");
    digits += strspn(digits, " ");
    uint64_t status = gfi_read_size(&digits);
    transfer->progress.status = status < 1000 ? (int)status : 0;
    transfer->framed = !gfi_starts_with(copy, "HTTP/1");
    transfer->head.size = 0;
    transfer->head_ended = false;
}

static void gfi_add_header(GfiTransfer *transfer, const char *line, size_t size) {
    const char *colon = memchr(line, ':', size), *end = line + size;
    if (!colon || gfi_is_blank(*line) || memchr(line, '\0', size)) {
        return;
    }
    const char *value = colon + 1;
    while (value < end && gfi_is_blank(*value)) {
        value++;
    }
    size_t before = transfer->head.size;
    gfi_transfer_append(transfer, &transfer->head, line, (size_t)(colon - line));
    gfi_transfer_append(transfer, &transfer->head, "", 1);
    gfi_transfer_append(transfer, &transfer->head, value, (size_t)(end - value));
    gfi_transfer_append(transfer, &transfer->head, "", 1);
    if (transfer->error.code != GF_OK) {
        transfer->head.size = before;
    }
}

static bool gfi_goes_on(const GfiTransfer *transfer) {
    return transfer->error.code == GF_OK && !transfer->again && !gfi_atomic_load(&transfer->stop);
}

bool gfi_transfer_on_header(GfiTransfer *transfer, const char *line, size_t size) {
    transfer->progress.heard += size;
    transfer->head_bytes += size;
    while (size > 0 && gfi_is_blank(line[size - 1])) {
        size--;
    }
    if (transfer->head_bytes > GFI_MAX_HEAD) {
        gfi_transfer_fail(transfer, GF_ERR_LIMIT, "the server sent over %d bytes of headers",
                          GFI_MAX_HEAD);
    } else if (!transfer->accepted && size >= 5 && memcmp(line, "HTTP/", 5) == 0) {
        gfi_begin_response(transfer, line, size);
    } else if (size == 0) {
        transfer->head_ended = true;
    } else if (!transfer->head_ended) { /* Else it is a trailer. */
        gfi_add_header(transfer, line, size);
    }
    return gfi_goes_on(transfer);
}

bool gfi_transfer_accept(GfiTransfer *transfer) {
    if (!transfer->accepted && gfi_goes_on(transfer)) {
        transfer->accepted = true;
        if (transfer->head_ended && transfer->progress.status >= 200) {
            const char *coding = gfi_transfer_header(transfer, "Transfer-Encoding");
            transfer->framed |= coding && gfi_same_word(coding, "chunked");
            transfer->kind->accept(transfer);
        } else {
            gfi_transfer_fail(transfer, GF_ERR_NETWORK,
                              "the connection closed inside the response's headers");
        }
    }
    return gfi_goes_on(transfer);
}

bool gfi_transfer_on_body(GfiTransfer *transfer, const char *data, size_t size) {
    transfer->progress.heard += size;
    if (gfi_transfer_accept(transfer)) {
        transfer->kind->write(transfer, data, size);
    }
    return gfi_goes_on(transfer);
}

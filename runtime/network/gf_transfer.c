#include "gf_transfer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "gf_agent.h"
#include "gf_text.h"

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

bool gfi_transfer_stopped(GfiTransfer *transfer) {
    bool stopped = gfi_atomic_load(&transfer->stop);
    if (stopped) {
        gfi_transfer_fail(transfer, GF_ERR_STALE, "the task was removed");
    }
    return stopped;
}

const char *gfi_transfer_url(const GfiTransfer *transfer) {
    return transfer->route.url.size ? transfer->route.url.data : transfer->url;
}

const char *gfi_transfer_method(const GfiTransfer *transfer) {
    return transfer->route.became_get ? "GET" : transfer->method;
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
        transfer->method = "GET";
        gfi_check_url(transfer);
    }
    return transfer;
}

void gfi_transfer_free(const GfiHost *host, GfiTransfer *transfer) {
    gfi_free(&gfi_c_heap, transfer->head.data, transfer->head.room);
    gfi_free(&gfi_c_heap, transfer->response.data, transfer->response.room);
    gfi_free(&gfi_c_heap, transfer->route.url.data, transfer->route.url.room);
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

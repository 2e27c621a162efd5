#include "gf_header.h"

#include <string.h>

#include "gf_agent.h"

bool gfi_is_http_token(const char *text) {
    static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
                                  "0123456789!#$%&'*+-.^_`|~";
    return *text && !text[strspn(text, letters)];
}

static const char *gfi_header_fault(GfHeader header) {
    if (!gfi_is_http_token(header.name)) {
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

size_t gfi_headers_measure(const GfHeader *headers, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) {
        if (!headers || !headers[i].name || !headers[i].value) {
            return SIZE_MAX;
        }
        size += strlen(headers[i].name) + sizeof ": " + strlen(headers[i].value);
    }
    return size;
}

/* "Name;" is how a client is told to send an empty header, as "Name:" tells it to send none. */
void gfi_headers_copy(GfiTransfer *transfer, char **cursor, const GfHeader *headers, size_t count) {
    transfer->headers = (GfiLines){*cursor, count};
    for (size_t i = 0; i < count; i++) {
        const char *fault = gfi_header_fault(headers[i]);
        const char *value = headers[i].value + strspn(headers[i].value, " \t");
        if (fault) {
            gfi_transfer_fail(transfer, GF_ERR_INVALID_ARGUMENT, "header '%.100s': %s",
                              headers[i].name, fault);
        }
        gfi_put_text(cursor, headers[i].name);
        --*cursor;
        gfi_put_text(cursor, *value ? ": " : ";");
        --*cursor;
        gfi_put_text(cursor, value);
    }
}

static bool gfi_header_is(const char *line, const char *name) {
    return gfi_starts_with(line, name) && strcspn(line, ":;") == strlen(name);
}

bool gfi_headers_have(const GfiTransfer *transfer, const char *name) {
    const char *line = transfer->headers.first;
    for (size_t i = 0; i < transfer->headers.count; i++, line += strlen(line) + 1) {
        if (gfi_header_is(line, name)) {
            return true;
        }
    }
    return false;
}

/* RFC 9110 15.4 lists what a redirect leaves behind. With Expect, a client may send twice. */
bool gfi_header_is_sent(const GfiTransfer *transfer, const char *line) {
    bool is_for_origin = gfi_header_is(line, "Authorization") || gfi_header_is(line, "Cookie") ||
                         gfi_header_is(line, "Proxy-Authorization") || gfi_header_is(line, "Host");
    return !(transfer->route.left_origin && is_for_origin) &&
           !(transfer->route.became_get && gfi_starts_with(line, "Content-")) &&
           !gfi_header_is(line, "Expect");
}

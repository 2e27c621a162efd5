#include "gf_json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gf_text.h"

static void gfi_json_bytes(GfiJson *json, const void *bytes, size_t size) {
    if (json->length < json->max) {
        size_t room = json->max - json->length;
        memcpy(json->out + json->length, bytes, size < room ? size : room);
    }
    json->length += size;
}

void gfi_json_raw(GfiJson *json, const char *text) {
    gfi_json_bytes(json, text, strlen(text));
}

static void gfi_json_digits(GfiJson *json, uint64_t number, unsigned base, size_t least) {
    char digits[20];
    size_t count = 0;
    for (; number || count < least; number /= base) {
        digits[sizeof digits - ++count] = "0123456789abcdef"[number % base];
    }
    gfi_json_bytes(json, digits + sizeof digits - count, count);
}

/* Writes one UTF-16 unit of a string, as ASCII. */
static void gfi_json_unit(GfiJson *json, uint32_t unit) {
    char plain[] = {'\\', (char)(unit == '\n' ? 'n' : unit == '\t' ? 't' : unit)};
    if (unit == '"' || unit == '\\' || unit == '\n' || unit == '\t') {
        gfi_json_bytes(json, plain, 2);
    } else if (unit >= 0x20 && unit < 0x7F) {
        gfi_json_bytes(json, plain + 1, 1);
    } else {
        gfi_json_raw(json, "\\u");
        gfi_json_digits(json, unit, 16, 4);
    }
}

void gfi_json_text(GfiJson *json, const char *text, size_t size) {
    if (!text) {
        gfi_json_raw(json, "null");
        return;
    }
    gfi_json_raw(json, "\"");
    for (const uint8_t *at = (const uint8_t *)text, *end = at + size; at < end;) {
        const uint8_t *start = at;
        uint32_t code = gfi_utf8_next(&at, end);
        if (code == GFI_NOT_UTF8 || (code >= 0xD800 && code < 0xE000)) {
            gfi_json_unit(json, 0xFFFD);
        } else if (code < 0xA0) {
            gfi_json_unit(json, code);
        } else {
            gfi_json_bytes(json, start, (size_t)(at - start));
        }
    }
    gfi_json_raw(json, "\"");
}

void gfi_json_char(GfiJson *json, uint16_t unit) {
    gfi_json_raw(json, "\"");
    gfi_json_unit(json, unit);
    gfi_json_raw(json, "\"");
}

void gfi_json_integer(GfiJson *json, uint64_t bits, bool is_signed) {
    bool is_negative = is_signed && bits >> 63;
    gfi_json_raw(json, is_negative ? "-" : "");
    gfi_json_digits(json, is_negative ? 0 - bits : bits, 10, 1);
}

/* Whether the text reads back as the number, at the number's own precision. */
static bool gfi_json_reads_back(const char *text, double number, bool is_float) {
    return (is_float ? (double)strtof(text, NULL) : strtod(text, NULL)) == number;
}

static void gfi_json_real(GfiJson *json, double number, bool is_float) {
    /* By its bits, since -ffast-math assumes that no number is infinite. */
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    if ((bits >> 52 & 0x7FF) == 0x7FF) {
        gfi_json_raw(json, bits << 12 ? "\"nan\"" : bits >> 63 ? "\"-inf\"" : "\"inf\"");
        return;
    }
    if (bits == UINT64_C(1) << 63) {
        gfi_json_raw(json, "-0.0"); /* Many parsers take -0 for the integer 0. */
        return;
    }
    char text[48];
    int digits = is_float ? 6 : 15, enough = is_float ? 9 : 17;
    do {
        (void)snprintf(text, sizeof text, "%.*g", digits, number);
    } while (digits++ < enough && !gfi_json_reads_back(text, number, is_float));

    /* The locale's decimal point may be a comma, or several bytes. */
    size_t whole = strspn(text, "+-0123456789e");
    gfi_json_bytes(json, text, whole);
    if (text[whole]) {
        gfi_json_raw(json, ".");
        gfi_json_raw(json, text + whole + strcspn(text + whole, "0123456789"));
    }
}

void gfi_json_float(GfiJson *json, float number) {
    gfi_json_real(json, (double)number, true);
}

void gfi_json_double(GfiJson *json, double number) {
    gfi_json_real(json, number, false);
}

void gfi_json_address(GfiJson *json, const void *address) {
    if (!address) {
        gfi_json_raw(json, "null");
        return;
    }
    gfi_json_raw(json, "\"0x");
    gfi_json_digits(json, (uintptr_t)address, 16, 1);
    gfi_json_raw(json, "\"");
}

size_t gfi_json_end(GfiJson *json) {
    if (json->max) {
        json->out[json->length < json->max ? json->length : json->max - 1] = '\0';
    }
    return json->length;
}

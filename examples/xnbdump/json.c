#include "json.h"

#include <float.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void json_key(Json *json, const char *key) {
    if (json->depth > 0) {
        printf("%s\n%*s", json->has_items ? "," : "", 2 * json->depth, "");
    }
    if (key) {
        printf("\"%s\": ", key);
    }
    json->has_items = true;
}

void json_open(Json *json, const char *key, char bracket) {
    json_key(json, key);
    putchar(bracket);
    *json = (Json){json->depth + 1, false};
}

void json_close(Json *json, char bracket) {
    if (json->has_items) {
        printf("\n%*s", 2 * (json->depth - 1), "");
    }
    *json = (Json){json->depth - 1, true};
    printf("%c%s", bracket, json->depth == 0 ? "\n" : "");
}

void json_null(Json *json, const char *key) {
    json_key(json, key);
    fputs("null", stdout);
}

void json_bool(Json *json, const char *key, bool value) {
    json_key(json, key);
    fputs(value ? "true" : "false", stdout);
}

void json_integer(Json *json, const char *key, int64_t value) {
    json_key(json, key);
    printf("%" PRId64, value);
}

/* With the fewest digits that give the same number back. JSON has no infinity or NaN. */
static void print_number(double value, bool single) {
    char text[32];
    bool is_finite = value >= -DBL_MAX && value <= DBL_MAX;
    for (int digits = 6; digits <= 17; digits++) {
        snprintf(text, sizeof text, is_finite ? "%.*g" : "\"%.*g\"", digits, value);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == value) {
            break;
        }
    }
    fputs(text, stdout);
}

void json_double(Json *json, const char *key, double value) {
    json_key(json, key);
    print_number(value, false);
}

void json_float(Json *json, const char *key, float value) {
    json_key(json, key);
    print_number(value, true);
}

void json_floats(Json *json, const char *key, const void *floats, size_t size) {
    json_key(json, key);
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float value;
        memcpy(&value, (const char *)floats + at, sizeof value);
        fputs(at ? ", " : "[", stdout);
        print_number(value, true);
    }
    putchar(']');
}

void json_integers(Json *json, const char *key, const int32_t *values, size_t count) {
    json_key(json, key);
    for (size_t i = 0; i < count; i++) {
        printf("%s%" PRId32, i ? ", " : "[", values[i]);
    }
    putchar(']');
}

/* Returns the length of the UTF-8 sequence at `at`, or 0 if it is broken. */
static size_t sequence_length(const unsigned char *at, size_t left) {
    size_t length = *at < 0x80 ? 1 : *at < 0xC2 ? 0 : *at < 0xE0 ? 2 : *at < 0xF0 ? 3 : 4;
    unsigned low = *at == 0xE0 ? 0xA0 : *at == 0xF0 ? 0x90 : 0x80;
    unsigned high = *at == 0xED ? 0x9F : *at == 0xF4 ? 0x8F : 0xBF;
    for (size_t i = 1; i < length; i++, low = 0x80, high = 0xBF) {
        if (*at > 0xF4 || i >= left || at[i] < low || at[i] > high) {
            return 0;
        }
    }
    return length;
}

void json_string(Json *json, const char *key, const char *text, size_t size) {
    if (!text) {
        json_null(json, key);
        return;
    }
    json_key(json, key);
    putchar('"');
    for (const unsigned char *at = (const unsigned char *)text, *end = at + size; at < end;) {
        size_t length = sequence_length(at, (size_t)(end - at));
        if (length == 0 || *at < ' ' || *at == 0x7F) {
            printf("\\u%04x", length ? *at : 0xFFFDU);
        } else {
            printf("%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", (int)length, (const char *)at);
        }
        at += length ? length : 1;
    }
    putchar('"');
}

void json_text(Json *json, const char *key, const char *text) {
    json_string(json, key, text, text ? strlen(text) : 0);
}

/* Prints indented JSON on stdout. `key` is NULL for an item of an array. */
#ifndef JSON_H
#define JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Json {
    int depth;
    bool has_items; /* In the innermost open object or array. */
} Json;

/* Prints what comes before a value, for the caller to print the value itself. */
void json_key(Json *json, const char *key);

void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);

void json_null(Json *json, const char *key);
void json_bool(Json *json, const char *key, bool value);
void json_integer(Json *json, const char *key, int64_t value);
void json_double(Json *json, const char *key, double value);
void json_float(Json *json, const char *key, float value);

/* Each prints a short array on one line. */
void json_floats(Json *json, const char *key, const void *floats, size_t size);
void json_integers(Json *json, const char *key, const int32_t *values, size_t count);

/* NULL is null. Bytes that are not UTF-8 become U+FFFD. */
void json_string(Json *json, const char *key, const char *text, size_t size);
void json_text(Json *json, const char *key, const char *text);

#endif

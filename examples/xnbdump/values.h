/* Prints loaded content as JSON. */
#ifndef VALUES_H
#define VALUES_H

#include "gf_any.h"
#include "json.h"

typedef struct Dump {
    Json json;
    bool with_bytes; /* Prints pixels, samples and the like in hex, besides their size. */
    const void **seen;
    size_t seen_count;
} Dump;

void dump_any(Dump *dump, const char *key, GfAny any);
void dump_bytes(Dump *dump, const char *key, GfBytes bytes);
void dump_rect(Dump *dump, const char *key, GfRect rect);
void dump_sphere(Dump *dump, const char *key, GfSphere sphere);

/* Opens an object with its "$id" and "$type", and returns true. For NULL, and for an object that
 * was printed before, it prints null or {"$ref": id} instead. */
bool dump_open(Dump *dump, const char *key, const void *object, const char *type);

/* Prints a stock asset. In assets.c. */
void dump_asset(Dump *dump, const char *key, GfAny any);

#endif

/* gf_manifest.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: a file's list of readers, and the types that they stand for. A reader is looked up only
 * when an index selects it. */
#ifndef GF_MANIFEST_H
#define GF_MANIFEST_H

#include "gf_read_values.h"

GFI_BEGIN_C

typedef struct GfiManifestEntry {
    const char *name; /* Without assemblies. */
    GfString stored;
    int32_t version;
    bool external;                /* It is ExternalReferenceReader. */
    const GfiType *wanted, *type; /* The last question asked of it with a type, and the answer. */
    const GfiType *any_type;      /* The answer without one. */
} GfiManifestEntry;

/* Reads the readers and the number of shared resources. */
void gfi_manifest_read(GfReader *reader);

/* Reads an index. Returns NULL for null or a failure. */
GfiManifestEntry *gfi_manifest_select(GfReader *reader, const char *field);

/* Returns the entry's type, which is a `wanted` unless that is NULL; or fails at `at`. */
const GfiType *gfi_manifest_type(GfReader *reader, const uint8_t *at, GfiManifestEntry *entry,
                                 const GfiType *wanted, bool is_root, const char *field);

/* Fails at `at` unless the entry is a reader of exactly `type`. */
bool gfi_manifest_is(GfReader *reader, const uint8_t *at, GfiManifestEntry *entry,
                     const GfiType *type, const char *field);

/* Whether a type whose layout a schema gives has been read. */
bool gfi_manifest_used_schema(const GfReader *reader);

GFI_END_C

#endif

/* gf_reader.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Reads from a file: the calls behind generated readers, and for `custom = true`. Numbers, strings
 * and other bare values are in gf_read_values.h, which this includes.
 *
 * The first failure sticks. After it every call returns zero, and the load fails, so a reader
 * need only check gf_reader_ok in its loops. `field` names the value in the error message, and
 * must be a static string. */
#ifndef GF_READER_H
#define GF_READER_H

#include "gf_builtins.h"
#include "gf_read_values.h"
#include "gf_resources.h"

GFI_BEGIN_C

/** Reads a reader index and the object that follows, which the asset owns. */
GfAny gf_read_any(GfReader *reader, const char *field);

/** Reads a reader index alone, and returns that reader's name, valid until the reader returns; or
 *  NULL for null. The caller reads what follows. */
const char *gf_read_index(GfReader *reader, const char *field);

/** Reads an external reference, and loads it as a dependency. Null if there is none. */
GfAny gf_read_asset(GfReader *reader, const char *field);

/** Reads a shared reference. `*out` lies in the asset, and is set just before the hooks run. */
void gf_read_shared(GfReader *reader, GfAny *out, const char *field);

/* ---- Internal from here on. ---- */

/* Reads a bare value of any type into zeroed memory. */
void gfi_read_value(GfReader *reader, const GfiType *type, void *out, const char *field);

/* Reads an index and an object, which is a `wanted` unless that is NULL. */
GfAny gfi_read_indexed(GfReader *reader, const GfiType *wanted, const char *field);

/* Reads an index. Returns true if a bare `type` follows, and false for null or a failure. */
bool gfi_read_index_of(GfReader *reader, const GfiType *type, const char *field);

/* Reads an index and a string. */
GfString gfi_read_string_object(GfReader *reader, const char *field);

/* Reads an index and a `type`, a subclass or an external reference to one. */
void *gfi_read_object(GfReader *reader, const GfiType *type, const char *field);

/* Reads a bare `type` into new memory. */
void *gfi_read_new(GfReader *reader, const GfiType *type, const char *field);

/* Returns a zeroed object that knows its type. */
void *gfi_reader_new(GfReader *reader, const GfiType *type, const char *field);
void *gfi_new_object(GfReader *reader, GfiArena *arena, const GfiType *type, const char *field);

/* Resolves a name that the file has at `at`, or fails. A NULL `folder` is the asset's own. */
bool gfi_reader_name(GfReader *reader, const uint8_t *at, const char *folder, GfString text,
                     GfiAssetName *name, const char *field);

/* Reads a bare string, and loads the asset of that name in `folder`. `wanted` may be NULL. */
GfAny gfi_read_named(GfReader *reader, const char *folder, const GfiType *wanted,
                     const char *field);

/* The same after an index, unless the file has no StringReader for one to select. */
GfAny gfi_read_named_member(GfReader *reader, const char *folder, const GfiType *wanted,
                            const char *field);

/* Reads a bare external reference. */
void *gfi_read_asset(GfReader *reader, const GfiType *type, const char *field);

/* Reads an external reference as a member or an item: after an index, unless the file has no
 * ExternalReferenceReader for one to select. */
void *gfi_read_asset_member(GfReader *reader, const GfiType *type, const char *field);
GfAny gfi_read_any_asset_member(GfReader *reader, const char *field);

GFI_END_C

#endif

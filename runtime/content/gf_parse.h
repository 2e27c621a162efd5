/* Internal: a payload's objects: the root, nested objects, shared resources, external references
 * and hooks. Generated and stock readers are built on these calls and on gf_reader.h. */
#ifndef GF_PARSE_H
#define GF_PARSE_H

#include "gf_builtins.h"
#include "gf_reader.h"

GFI_BEGIN_C

/* Fills in `asset->body`, and `asset->root` or, if that is set, the memory that it points to. After
 * a failure the body holds what must be undone. See gfi_asset_parse for the other arguments. */
GfResult gfi_parse(GfContent *content, GfiAsset *asset, const GfiType *wanted, GfiPayload *payload,
                   GfiMissing *missing);

GfResult gfi_inspect(GfContent *content, const char *name, GfiPayload *payload,
                     void (*visit)(const GfXnbInfo *info, void *user), void *user);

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

/* Resolves a name that the file has at `at`, or fails. A NULL `folder` is the asset's own. */
bool gfi_reader_name(GfReader *reader, const uint8_t *at, const char *folder, GfString text,
                     GfiAssetName *name, const char *field);

/* Reads a bare string, and loads the asset of that name in `folder`. `wanted` may be NULL. */
GfAny gfi_read_named(GfReader *reader, const char *folder, const GfiType *wanted,
                     const char *field);

/* The same after an index, unless the file has no StringReader for one to select. */
GfAny gfi_read_named_member(GfReader *reader, const char *folder, const GfiType *wanted,
                            const char *field);

/* Whether external references read as NULL because they are being reported as missing. */
GFI_INLINE bool gfi_reader_is_waiting(const GfReader *reader) {
    return reader->missing_ && reader->missing_->count > 0;
}

GFI_INLINE bool gfi_reader_is_xbox(const GfReader *reader) {
    return reader->payload_->header.platform == 'x';
}

/* Reads a bare external reference. */
void *gfi_read_asset(GfReader *reader, const GfiType *type, const char *field);

/* Reads an external reference as a member or an item: after an index, unless the file has no
 * ExternalReferenceReader for one to select. */
void *gfi_read_asset_member(GfReader *reader, const GfiType *type, const char *field);
GfAny gfi_read_any_asset_member(GfReader *reader, const char *field);

/* Reads a shared reference, to be stored later in the pointer at `slot`, which must not move. */
void gfi_read_shared(GfReader *reader, void *slot, const GfiType *type, const char *field);

/* Notes that an object is complete, so that its hooks run when the whole file is. */
void gfi_reader_hook(GfReader *reader, const GfiHooks *hooks, void *object);

/* The same for a stock asset, with the hooks that the registered schemas have for it. */
void gfi_reader_stock_hook(GfReader *reader, const GfiType *type, void *object);

/* Has `check` run once shared references are set, with the reader back at `at`. */
void gfi_reader_check_later(GfReader *reader, const uint8_t *at,
                            void (*check)(GfReader *reader, const void *object),
                            const void *object);

/* Defines a stock asset's GfiType, and its public `_load` and `_from_any`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `Type` is a type. */
#define GFI_DEFINE_STOCK(Type, stem, space, dotnet_name)           \
    const GfiType gfi_type_##stem = {                              \
        .name = #Type,                                             \
        .readers = GFI_XNA_READER dotnet_name "Reader",            \
        .dotnet = GFI_XNA space "." dotnet_name,                   \
        .kind = GF_ANY_OBJECT,                                     \
        .storage = GFI_POINTER,                                    \
        .stock = true,                                             \
        .size = sizeof(Type),                                      \
        .align = _Alignof(Type),                                   \
        .read = gfi_read_##stem,                                   \
    };                                                             \
    Type *gf_##stem##_load(GfContent *content, const char *name) { \
        return gfi_content_load(content, name, &gfi_type_##stem);  \
    }                                                              \
    Type *gf_##stem##_from_any(GfAny any) {                        \
        return gfi_any_as(any, &gfi_type_##stem);                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

GFI_END_C

#endif

/* gf_parse.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_parse.h"

#include "gf_manifest.h"
#include "gf_reader.h"

enum { GFI_FREE_ITEMS = 65536 };

static void gfi_read_root(GfReader *reader) {
    static const char field[] = "the root";
    GfiParse *parse = reader->parse_;
    const uint8_t *at = reader->at_;
    GfiManifestEntry *entry = gfi_manifest_select(reader, field);
    if (!entry) {
        gfi_reader_fail_at(reader, at, GF_ERR_NULL_ASSET, field, "the file holds null");
        return;
    }
    if (parse->root.type_) {
        gfi_manifest_is(reader, at, entry, parse->root.type_, field);
    } else {
        const GfiType *type = gfi_manifest_type(reader, at, entry, parse->wanted, true, field);
        parse->root =
            gfi_object_any(type ? gfi_new_object(reader, parse->root_arena, type, field) : NULL);
    }
    if (gf_reader_ok(reader)) {
        gfi_read_value(reader, parse->root.type_, parse->root.value_, parse->root.type_->name);
    }
}

static void gfi_read_resources(GfReader *reader) {
    reader->resources_ = reader->resource_ = gfi_reader_scratch(
        reader, reader->shared_count_ + 1, sizeof(GfiResource), "the shared resources");
    if (!reader->resources_) {
        return;
    }
    gfi_read_root(reader);
    for (size_t i = 1; i <= reader->shared_count_ && gf_reader_ok(reader); i++) {
        GfiResource *resource = reader->resource_ = &reader->resources_[i];
        resource->value = gfi_read_indexed(reader, resource->wanted,
                                           resource->field ? resource->field : "a shared resource");
    }
    /* No object carries its length, so this is the only sign of a schema that lacks a field. */
    if (reader->at_ != reader->end_ && gfi_manifest_used_schema(reader)) {
        gf_reader_fail(reader, GF_ERR_CORRUPT, reader->parse_->root.type_->name,
                       "%zu bytes are left over; do the schema's fields match the file's?",
                       gf_reader_remaining(reader));
    }
}

static void gfi_parse_begin(GfReader *reader, GfiParse *parse) {
    size_t size = parse->payload->header.payload_size;
    *reader = (GfReader){
        .at_ = parse->payload->data,
        .end_ = parse->payload->data + size,
        .parse_ = parse,
        .depth_ = parse->depth,
        .memory_ = parse->rules->max_asset_memory,
        .unclaimed_ = size,
        .free_items_ = size + GFI_FREE_ITEMS,
    };
}

/* Sets `*may_retry` if the parse failed, and the next choice of types might not. It might also
 * load other assets anew, which along a chain of files would take exponential time. */
static GfResult gfi_parse_with(GfiParse *parse, size_t choice, bool *may_retry) {
    GfReader reader;
    gfi_parse_begin(&reader, parse);
    reader.choice_ = choice;
    gfi_manifest_read(&reader);
    gfi_read_resources(&reader);
    if (!parse->waiting) {
        gfi_resources_finish(&reader);
    }
    if (parse->waiting || !gf_reader_ok(&reader) || parse->is_trial) {
        gfi_reader_restore(&reader);
    }
    gfi_arena_destroy(&reader.scratch_, parse->host);
    *may_retry = reader.has_next_choice_ && !reader.referred_ && !gf_reader_ok(&reader) &&
                 reader.result_ != GF_ERR_OUT_OF_MEMORY;
    return reader.result_;
}

/* If no other choice fits either, the first one's failure is the one to hear of. */
GFI_NOINLINE static GfResult gfi_parse_again(GfiParse *parse, GfAny given_root) {
    GfError first = *parse->error;
    GfResult result = first.code;
    bool may_retry = true;
    for (size_t choice = 1; may_retry; choice++) {
        gfi_arena_destroy(parse->arena, parse->host);
        *parse->arena = (GfiArena){0};
        parse->borrowed = false;
        parse->root = given_root;
        if (given_root.type_) {
            memset(given_root.value_, 0, given_root.type_->size);
        }
        result = gfi_parse_with(parse, choice, &may_retry);
    }
    if (result == GF_OK || result == GF_ERR_OUT_OF_MEMORY) {
        return result;
    }
    *parse->error = first;
    return first.code;
}

GfResult gfi_parse(GfiParse *parse) {
    GfAny given_root = parse->root;
    bool may_retry;
    GfResult result = gfi_parse_with(parse, 0, &may_retry);
    return may_retry ? gfi_parse_again(parse, given_root) : result;
}

GfResult gfi_inspect(GfiParse *parse, void (*visit)(const GfXnbInfo *info, void *user),
                     void *user) {
    GfReader reader;
    gfi_parse_begin(&reader, parse);
    gfi_manifest_read(&reader);
    const GfiManifestEntry *root = gfi_manifest_select(&reader, "the root");
    size_t count = reader.manifest_count_;
    GfXnbReader *readers = gfi_reader_scratch(&reader, count, sizeof *readers, "the readers");
    for (size_t i = 0; i < count && gf_reader_ok(&reader); i++) {
        const GfiManifestEntry *entry = &reader.manifest_[i];
        char *stored = gfi_reader_scratch(&reader, entry->stored.size + 1, 1, "the readers");
        if (stored) {
            memcpy(stored, entry->stored.data, entry->stored.size);
            readers[i] = (GfXnbReader){entry->name, stored, entry->version};
        }
    }
    if (gf_reader_ok(&reader)) {
        GfXnbInfo info = {parse->payload->header, readers, count, reader.shared_count_,
                          root ? &readers[root - reader.manifest_] : NULL};
        visit(&info, user);
    }
    gfi_arena_destroy(&reader.scratch_, parse->host);
    return reader.result_;
}

#include "gf_parse.h"

#include "gf_manifest.h"
#include "gf_resources.h"

enum { GFI_FREE_ITEMS = 65536, GFI_LONGEST_CAUSE = 640 };

static const GfAny gfi_parse_null_any = {NULL, NULL};

static void *gfi_new_object(GfReader *reader, GfiArena *arena, const GfiType *type,
                            const char *field) {
    size_t align = type->align > _Alignof(GfiType *) ? type->align : _Alignof(GfiType *);
    const GfiType **object =
        gfi_reader_take(reader, arena, sizeof(GfiType *), 1, type->size, align, field);
    if (!object) {
        return NULL;
    }
    object[-1] = type;
    return memset(object, 0, type->size);
}

void *gfi_reader_new(GfReader *reader, const GfiType *type, const char *field) {
    return gfi_new_object(reader, &reader->asset_->body.arena, type, field);
}

void *gfi_read_new(GfReader *reader, const GfiType *type, const char *field) {
    gfi_reader_enter(reader, field);
    void *object = gfi_reader_new(reader, type, field);
    if (object) {
        gfi_read_value(reader, type, object, field);
    }
    gfi_reader_leave(reader);
    return gf_reader_ok(reader) ? object : NULL;
}

/* ---- External references. ---- */

bool gfi_reader_name(GfReader *reader, const uint8_t *at, const char *folder, GfString text,
                     GfiAssetName *name, const char *field) {
    GfString start = folder ? (GfString){folder, strlen(folder)} : gfi_asset_folder(reader->name_);
    const char *fault = gfi_asset_name(name, start, text.data, text.size);
    if (fault) {
        gfi_reader_fail_at(reader, at, GF_ERR_BAD_NAME, field, "'%.*s' is no asset name: %s",
                           text.size < 200 ? (int)text.size : 200, text.data ? text.data : "",
                           fault);
    }
    return !fault;
}

static void gfi_fail_with_cause(GfReader *reader, const uint8_t *at, const char *field) {
    const GfError *error = &reader->content_->error_;
    size_t length = strlen(error->message);
    /* The first cause comes last, so a long chain loses its middle. */
    size_t skip = length > GFI_LONGEST_CAUSE ? length - GFI_LONGEST_CAUSE : 0;
    gfi_reader_fail_at(reader, at, error->code, field, "needs %s%s", skip ? "..." : "",
                       error->message + skip);
}

GFI_NOINLINE GfAny gfi_read_named(GfReader *reader, const char *folder, const GfiType *wanted,
                                  const char *field) {
    const uint8_t *at = reader->at_;
    GfString text = gfi_read_text(reader, field);
    GfiAssetName name;
    if (text.size == 0 || !gfi_reader_name(reader, at, folder, text, &name, field)) {
        return gfi_parse_null_any;
    }
    if (reader->missing_ && !gfi_asset_find(reader->content_, &name)) {
        reader->missing_->count++;
        reader->missing_->add(reader->missing_->user, &name, wanted);
        return gfi_parse_null_any;
    }
    GfiDependency *link = gf_reader_alloc(reader, 1, sizeof *link, _Alignof(GfiDependency), field);
    if (!link) {
        return gfi_parse_null_any;
    }
    link->asset = gfi_asset_parse(reader->content_, &name, wanted, NULL, NULL);
    if (!link->asset) {
        gfi_fail_with_cause(reader, at, field);
        return gfi_parse_null_any;
    }
    link->next = reader->asset_->body.dependencies;
    reader->asset_->body.dependencies = link;
    return link->asset->root;
}

GfAny gfi_read_named_member(GfReader *reader, const char *folder, const GfiType *wanted,
                            const char *field) {
    bool present =
        !reader->has_string_reader_ || gfi_read_index_of(reader, &gfi_type_string, field);
    return present ? gfi_read_named(reader, folder, wanted, field) : gfi_parse_null_any;
}

/* ---- Objects after an index. ---- */

static GfAny gfi_read_indexed(GfReader *reader, const GfiType *wanted, const char *field) {
    const uint8_t *at = reader->at_;
    GfiManifestEntry *entry = gfi_manifest_select(reader, field);
    if (!entry) {
        return gfi_parse_null_any;
    }
    if (entry->external) {
        return gfi_read_named(reader, NULL, wanted, field);
    }
    const GfiType *type =
        gfi_manifest_type(reader, at, entry, wanted, &reader->asset_->body.arena, field);
    return type ? gfi_object_any(gfi_read_new(reader, type, field)) : gfi_parse_null_any;
}

GfAny gf_read_any(GfReader *reader, const char *field) {
    return gfi_read_indexed(reader, NULL, field);
}

GfAny gf_read_asset(GfReader *reader, const char *field) {
    return gfi_read_named(reader, NULL, NULL, field);
}

const char *gf_read_index(GfReader *reader, const char *field) {
    const GfiManifestEntry *entry = gfi_manifest_select(reader, field);
    return entry ? entry->name : NULL;
}

bool gfi_read_index_of(GfReader *reader, const GfiType *type, const char *field) {
    const uint8_t *at = reader->at_;
    GfiManifestEntry *entry = gfi_manifest_select(reader, field);
    return entry && gfi_manifest_is(reader, at, entry, type, field);
}

GfString gfi_read_string_object(GfReader *reader, const char *field) {
    bool present = gfi_read_index_of(reader, &gfi_type_string, field);
    return present ? gf_read_string(reader, field) : (GfString){NULL, 0};
}

void *gfi_read_object(GfReader *reader, const GfiType *type, const char *field) {
    return gfi_read_indexed(reader, type, field).value_;
}

void *gfi_read_asset(GfReader *reader, const GfiType *type, const char *field) {
    return gfi_read_named(reader, NULL, type, field).value_;
}

void *gfi_read_asset_member(GfReader *reader, const GfiType *type, const char *field) {
    return reader->has_external_reader_ ? gfi_read_object(reader, type, field)
                                        : gfi_read_asset(reader, type, field);
}

GfAny gfi_read_any_asset_member(GfReader *reader, const char *field) {
    return reader->has_external_reader_ ? gf_read_any(reader, field) : gf_read_asset(reader, field);
}

/* ---- A whole payload. ---- */

static void gfi_read_root(GfReader *reader, const GfiType *wanted) {
    static const char field[] = "the root";
    GfiAsset *asset = reader->asset_;
    const uint8_t *at = reader->at_;
    GfiManifestEntry *entry = gfi_manifest_select(reader, field);
    if (!entry) {
        gfi_reader_fail_at(reader, at, GF_ERR_NULL_ASSET, field, "the file holds null");
        return;
    }
    if (asset->root.type_) {
        gfi_manifest_is(reader, at, entry, asset->root.type_, field);
    } else {
        const GfiType *type = gfi_manifest_type(reader, at, entry, wanted, &asset->shell, field);
        asset->root =
            gfi_object_any(type ? gfi_new_object(reader, &asset->shell, type, field) : NULL);
    }
    if (gf_reader_ok(reader)) {
        gfi_read_value(reader, asset->root.type_, asset->root.value_, asset->root.type_->name);
    }
}

static void gfi_read_resources(GfReader *reader, const GfiType *wanted) {
    reader->resources_ = reader->resource_ = gfi_reader_scratch(
        reader, reader->shared_count_ + 1, sizeof(GfiResource), "the shared resources");
    if (!reader->resources_) {
        return;
    }
    gfi_read_root(reader, wanted);
    for (size_t i = 1; i <= reader->shared_count_ && gf_reader_ok(reader); i++) {
        GfiResource *resource = reader->resource_ = &reader->resources_[i];
        resource->value = gfi_read_indexed(reader, resource->wanted,
                                           resource->field ? resource->field : "a shared resource");
    }
    /* No object carries its length, so this is the only sign of a schema that lacks a field. */
    if (reader->at_ != reader->end_ && gfi_manifest_used_schema(reader)) {
        gf_reader_fail(reader, GF_ERR_CORRUPT, reader->asset_->root.type_->name,
                       "%zu bytes are left over; do the schema's fields match the file's?",
                       (size_t)(reader->end_ - reader->at_));
    }
}

static void gfi_parse_begin(GfReader *reader, GfContent *content, const char *name,
                            GfiPayload *payload) {
    size_t size = payload->header.payload_size;
    *reader = (GfReader){
        .at_ = payload->data,
        .end_ = payload->data + size,
        .content_ = content,
        .name_ = name,
        .payload_ = payload,
        .depth_ = content->reader_ ? content->reader_->depth_ : 0,
        .file_depth_ = content->reader_ ? content->reader_->file_depth_ + 1 : 1,
        .memory_ = content->max_asset_memory_,
        .unclaimed_ = size,
        .free_items_ = size + GFI_FREE_ITEMS,
    };
}

GfResult gfi_parse(GfContent *content, GfiAsset *asset, const GfiType *wanted, GfiPayload *payload,
                   GfiMissing *missing) {
    GfReader reader, *outer = content->reader_;
    gfi_parse_begin(&reader, content, asset->path, payload);
    reader.asset_ = asset;
    reader.missing_ = missing;
    content->reader_ = &reader;
    if (reader.file_depth_ > content->max_file_depth_) {
        gf_reader_fail(&reader, GF_ERR_LIMIT, "the root",
                       "files refer to files deeper than max_file_depth, %zu",
                       content->max_file_depth_);
    }
    gfi_manifest_read(&reader);
    gfi_read_resources(&reader, wanted);
    if (gfi_reader_is_waiting(&reader) && gf_reader_ok(&reader)) {
        gfi_reader_restore(&reader);
        reader.result_ = gfi_asset_fail(content, GF_ERR_NOT_FOUND, asset->path,
                                        "it refers to assets that are not loaded");
    } else if (missing) {
        missing->count = 0;
    }
    gfi_resources_finish(&reader);
    /* Unload hooks may look at pixels, also while a failed load is undone. */
    if (reader.borrowed_ && (gf_reader_ok(&reader) || asset->body.unload_calls)) {
        asset->body.payload = *payload;
        payload->data = NULL;
    }
    content->reader_ = outer;
    gfi_arena_destroy(&reader.scratch_, &content->source_.host);
    return reader.result_;
}

GfResult gfi_inspect(GfContent *content, const char *name, GfiPayload *payload,
                     void (*visit)(const GfXnbInfo *info, void *user), void *user) {
    GfReader reader;
    gfi_parse_begin(&reader, content, name, payload);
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
        GfXnbInfo info = {payload->header, readers, count, reader.shared_count_,
                          root ? &readers[root - reader.manifest_] : NULL};
        visit(&info, user);
    }
    gfi_arena_destroy(&reader.scratch_, &content->source_.host);
    return reader.result_;
}

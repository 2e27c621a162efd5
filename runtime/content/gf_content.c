#include "gf_content.h"

#include <stdarg.h>
#include <string.h>

#include "gf_asset.h"
#include "gf_parse.h"

static GfResult gfi_content_succeed(GfContent *content) {
    content->error_.code = GF_OK;
    content->error_.message[0] = '\0';
    return GF_OK;
}

static GfResult gfi_content_misuse(GfContent *content, GfResult code, const char *message) {
    gfi_fail(&content->error_, code, "%s", message);
    return gfi_report(&content->source_.host, code, "%s", message);
}

static bool gfi_in_hook(const GfContent *content) {
    return content->reader_ || content->unloading_;
}

static bool gfi_refused_in_hook(GfContent *content, const char *message) {
    return gfi_in_hook(content) && gfi_content_misuse(content, GF_ERR_BUSY, message) != GF_OK;
}

static size_t gfi_or_default(size_t value, size_t fallback) {
    return value ? value : fallback;
}

static GfResult gfi_set_source(GfContent *content, const GfContentConfig *config) {
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    GfiSource *source = &content->source_;
    const char *root = config->root ? config->root : "";
    const char *language = config->language ? config->language : "";
    size_t length = strlen(root);
    if (length + 2 > sizeof source->root) {
        return gfi_content_misuse(content, GF_ERR_INVALID_ARGUMENT,
                                  "config.root is longer than 1022 bytes");
    }
    if (strlen(language) >= sizeof source->language || language[strspn(language, letters)]) {
        return gfi_content_misuse(content, GF_ERR_INVALID_ARGUMENT,
                                  "config.language is not like \"en-US\"");
    }
    if (!config->files.open != !config->files.read) {
        return gfi_content_misuse(content, GF_ERR_INVALID_ARGUMENT,
                                  "config.files needs both open and read");
    }
    snprintf(source->root, sizeof source->root, "%s%s", root,
             length > 0 && root[length - 1] != '/' ? "/" : "");
    for (size_t i = 0; language[i]; i++) {
        source->language[i] = (char)(language[i] == '_' ? '-' : language[i]);
    }
    source->files = config->files;
    return GF_OK;
}

GfResult gfi_content_init(GfContent *content, const GfContentConfig *config,
                          const GfiSchema *schema) {
    static const GfContentConfig defaults = {.root = NULL};
    config = config ? config : &defaults;
    memset(content, 0, sizeof *content);
    content->source_.host = (GfiHost){config->allocator, config->report, config->context};
    content->source_.max_file_size = gfi_or_default(config->max_file_size, (size_t)256 << 20);
    content->max_asset_memory_ = gfi_or_default(config->max_asset_memory, (size_t)512 << 20);
    content->max_depth_ = gfi_or_default(config->max_depth, 256);
    content->max_file_depth_ = gfi_or_default(config->max_file_depth, 32);
    GfResult result = gfi_set_source(content, config);
    return result == GF_OK && schema ? gfi_content_register(content, schema) : result;
}

GfResult gfi_content_register(GfContent *content, const GfiSchema *schema) {
    if (gfi_refused_in_hook(content, "a hook cannot register a schema")) {
        return GF_ERR_BUSY;
    }
    for (size_t i = 0; i < content->schema_count_; i++) {
        if (content->schemas_[i] == schema) {
            return gfi_content_succeed(content);
        }
    }
    if (content->schema_count_ == GFI_MAX_SCHEMAS) {
        return gfi_content_misuse(content, GF_ERR_LIMIT, "a manager takes at most 32 schemas");
    }
    content->schemas_[content->schema_count_++] = schema;
    return gfi_content_succeed(content);
}

static GfAny gfi_load_and_pin(GfContent *content, const char *text, const GfiType *wanted) {
    GfiAssetName name;
    GfiAsset *asset = NULL;
    if (gfi_asset_resolve(&name, text, &content->error_) == GF_OK) {
        asset = gfi_asset_parse(content, &name, wanted, NULL, NULL);
    }
    if (!asset) {
        return (GfAny){NULL, NULL};
    }
    asset->pinned = true;
    asset->references--;
    gfi_content_succeed(content);
    return asset->root;
}

/* Eight bytes at once: ASCII capitals become small, and backslashes forward. */
static uint64_t gfi_fold_ascii(uint64_t word) {
    const uint64_t ones = UINT64_MAX / 255, tops = ones << 7;
    uint64_t low = word & ~tops, ascii = ~word & tops;
    uint64_t capitals = (low + (0x80 - 'A') * ones) & ~(low + (0x7F - 'Z') * ones) & ascii;
    uint64_t backslashes = ~((low ^ '\\' * ones) + 0x7F * ones) & ascii;
    return (word | capitals >> 2) ^ (backslashes >> 7) * ('\\' ^ '/');
}

/* Only valid names are in the cache, so one that is found as typed needs no other check. */
static GfiAsset *gfi_find_as_typed(const GfContent *content, const char *name) {
    char key[GFI_MAX_NAME];
    uint64_t word = 0;
    size_t length = name ? strlen(name) : 0;
    if (length == 0 || length > sizeof key) {
        return NULL;
    }
    for (size_t at = 0; at < length; at += sizeof word) {
        if (length < sizeof word) {
            memcpy(&word, name, length);
        } else {
            at = at + sizeof word > length ? length - sizeof word : at;
            memcpy(&word, name + at, sizeof word);
        }
        word = gfi_fold_ascii(word);
        memcpy(key + at, &word, sizeof word);
    }
    return gfi_names_find(&content->assets_, key, length);
}

void *gfi_content_load(GfContent *content, const char *name, const GfiType *wanted) {
    GfiAsset *asset = gfi_in_hook(content) ? NULL : gfi_find_as_typed(content, name);
    if (!asset || asset->root.type_ != wanted) {
        return gfi_load_and_pin(content, name, wanted).value_;
    }
    asset->pinned = true;
    gfi_content_succeed(content);
    return asset->root.value_;
}

bool gfi_content_has(const GfContent *content, GfString name) {
    GfiAssetName resolved;
    return !gfi_asset_name(&resolved, (GfString){"", 0}, name.data, name.size) &&
           gfi_asset_find(content, &resolved);
}

GfiPin *gfi_content_hold(GfContent *content, GfString name, const GfiType *wanted, GfAny *root) {
    GfiAssetName resolved;
    const char *fault = gfi_asset_name(&resolved, (GfString){"", 0}, name.data, name.size);
    if (fault) {
        gfi_fail(&content->error_, GF_ERR_BAD_NAME, "it is no asset name: %s", fault);
        return NULL;
    }
    GfiAsset *asset = gfi_asset_parse(content, &resolved, wanted, NULL, NULL);
    if (asset) {
        *root = asset->root;
    }
    return (GfiPin *)asset;
}

void gfi_content_settle(GfContent *content, GfiPin *hold, bool pin) {
    GfiAsset *asset = (GfiAsset *)hold;
    asset->pinned |= pin;
    gfi_asset_release(content, asset);
}

GfAny gf_content_load_any(GfContent *content, const char *name) {
    return gfi_load_and_pin(content, name, NULL);
}

const GfError *gf_content_error(const GfContent *content) {
    return &content->error_;
}

bool gf_content_fail(GfContent *content, const char *format, ...) {
    GfError *refusal = content->reader_ && !content->unloading_ ? content->reader_->refusal_ : NULL;
    if (!refusal) {
        gfi_content_misuse(content, GF_ERR_INVALID_ARGUMENT,
                           "only a load hook can call gf_content_fail");
        return false;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal->message, sizeof refusal->message, format, arguments);
    va_end(arguments);
    refusal->code = GF_ERR_HOOK;
    return false;
}

const char *gf_content_name(const GfContent *content, const void *root) {
    for (size_t i = 0; root && i < content->assets_.capacity; i++) {
        const GfiAsset *asset = content->assets_.entries[i].record;
        if (asset && asset->root.value_ == root) {
            return asset->path;
        }
    }
    return NULL;
}

GfContentStats gf_content_stats(const GfContent *content) {
    const GfiNames *assets = &content->assets_;
    GfContentStats stats = {assets->count, 0, assets->capacity * sizeof *assets->entries};
    for (size_t i = 0; i < assets->capacity; i++) {
        const GfiAsset *asset = assets->entries[i].record;
        if (asset) {
            stats.pinned += asset->pinned;
            stats.bytes += asset->shell.bytes + asset->body.arena.bytes +
                           gfi_payload_bytes(&asset->body.payload);
        }
    }
    return stats;
}

static GfiAsset *gfi_find_loaded(GfContent *content, const char *text) {
    GfiAssetName name;
    if (gfi_asset_resolve(&name, text, &content->error_) != GF_OK) {
        return NULL;
    }
    GfiAsset *asset = gfi_asset_find(content, &name);
    if (!asset) {
        gfi_asset_fail(content, GF_ERR_NOT_FOUND, name.path, "it is not loaded");
    }
    return asset;
}

GfResult gf_content_reload(GfContent *content, const char *name) {
    if (gfi_refused_in_hook(content, "a hook cannot call gf_content_reload")) {
        return GF_ERR_BUSY;
    }
    GfiAsset *asset = gfi_find_loaded(content, name);
    bool reloaded = asset && gfi_asset_reload(content, asset) == GF_OK;
    return reloaded ? gfi_content_succeed(content) : content->error_.code;
}

GfResult gf_content_reload_all(GfContent *content) {
    if (gfi_refused_in_hook(content, "a hook cannot call gf_content_reload_all")) {
        return GF_ERR_BUSY;
    }
    GfError first = {.code = GF_OK};
    content->reload_error_ = &first;
    gfi_asset_reload_all(content);
    content->reload_error_ = NULL;
    content->error_ = first;
    return first.code;
}

GfResult gf_content_unload(GfContent *content, const char *name) {
    GfiAsset *asset = gfi_find_loaded(content, name);
    if (!asset) {
        return content->error_.code;
    }
    gfi_asset_unpin(content, asset);
    return gfi_content_succeed(content);
}

void gf_content_unload_all(GfContent *content) {
    if (!gfi_refused_in_hook(content, "a hook cannot call gf_content_unload_all")) {
        gfi_asset_unpin(content, NULL);
        gfi_content_succeed(content);
    }
}

void gf_content_destroy(GfContent *content) {
    if (!gfi_refused_in_hook(content, "a hook cannot call gf_content_destroy")) {
        gfi_asset_unpin(content, NULL);
        gfi_names_destroy(&content->assets_, &content->source_.host);
    }
}

GfResult gf_content_inspect(GfContent *content, const char *name,
                            void (*visit)(const GfXnbInfo *info, void *user), void *user) {
    GfiAssetName resolved;
    GfiPayload payload;
    if (gfi_asset_resolve(&resolved, name, &content->error_) != GF_OK ||
        gfi_payload_read(&content->source_, resolved.path, &payload, &content->error_) != GF_OK) {
        return content->error_.code;
    }
    GfResult result = gfi_inspect(content, resolved.path, &payload, visit, user);
    gfi_payload_free(&content->source_, &payload);
    return result == GF_OK ? gfi_content_succeed(content) : result;
}

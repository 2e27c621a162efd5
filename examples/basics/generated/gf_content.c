/* gf_content.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_content.h"

#include <stdarg.h>
#include <string.h>

#include "gf_loading.h"
#include "gf_parse.h"
#include "gf_pins.h"

static GfResult gfi_content_succeed(GfContent *content) {
    content->store_.error.code = GF_OK;
    content->store_.error.message[0] = '\0';
    return GF_OK;
}

static GfResult gfi_content_misuse(GfContent *content, GfResult code, const char *message) {
    gfi_fail(&content->store_.error, code, "%s", message);
    return gfi_report(&content->store_.source.host, code, "%s", message);
}

static bool gfi_in_hook(const GfContent *content) {
    return content->store_.visit || content->store_.unloading;
}

static bool gfi_refused_in_hook(GfContent *content, const char *message) {
    return gfi_in_hook(content) && gfi_content_misuse(content, GF_ERR_BUSY, message) != GF_OK;
}

/* NULL outside a load hook. */
static GfError *gfi_hook_refusal(const GfContent *content) {
    const GfiStore *store = &content->store_;
    return store->visit && !store->unloading ? store->visit->refusal : NULL;
}

static GfString gfi_typed_name(const char *name) {
    return (GfString){name, name ? strlen(name) : 0};
}

/* ---- Setting up. ---- */

static size_t gfi_or_default(size_t value, size_t fallback) {
    return value ? value : fallback;
}

static GfResult gfi_set_source(GfContent *content, const GfContentConfig *config) {
    static const char letters[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    GfiSource *source = &content->store_.source;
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
    content->store_.source.host = (GfiHost){config->allocator, config->report, config->context};
    content->store_.folders.host = content->store_.source.host;
    content->store_.source.max_file_size = gfi_or_default(config->max_file_size, (size_t)256 << 20);
    content->store_.rules.max_asset_memory =
        gfi_or_default(config->max_asset_memory, (size_t)512 << 20);
    content->store_.rules.max_depth = gfi_or_default(config->max_depth, 256);
    content->store_.max_file_depth = gfi_or_default(config->max_file_depth, 32);
    GfResult result = gfi_set_source(content, config);
    return result == GF_OK && schema ? gfi_content_register(content, schema) : result;
}

GfResult gfi_content_register(GfContent *content, const GfiSchema *schema) {
    if (gfi_refused_in_hook(content, "a hook cannot register a schema")) {
        return GF_ERR_BUSY;
    }
    for (size_t i = 0; i < content->store_.rules.schema_count; i++) {
        if (content->store_.rules.schemas[i] == schema) {
            return gfi_content_succeed(content);
        }
    }
    if (content->store_.rules.schema_count == GFI_MAX_SCHEMAS) {
        return gfi_content_misuse(content, GF_ERR_LIMIT, "a manager takes at most 32 schemas");
    }
    content->store_.rules.schemas[content->store_.rules.schema_count++] = schema;
    return gfi_content_succeed(content);
}

/* ---- Loading. ---- */

/* A background load's hooks pin for its scene, which need not be the current one. */
static GfiScene *gfi_scene_to_pin(const GfiStore *store) {
    return store->visit ? store->visit->request->scene : store->scene;
}

static GfiAsset *gfi_hold_by_name(GfContent *content, GfString text, const GfiType *wanted) {
    GfiStore *store = &content->store_;
    GfiAssetName name;
    if (gfi_asset_resolve(&name, text, &store->error) != GF_OK) {
        return NULL;
    }
    const GfiRequest *parent = store->visit ? store->visit->request : NULL;
    GfiRequest request = parent ? gfi_request_within(parent, &name, wanted, parent->depth)
                                : (GfiRequest){&name, wanted, .scene = store->scene};
    GfiAsset *asset = gfi_load_hold(store, &request);
    if (asset) {
        gfi_content_succeed(content);
    }
    return asset;
}

static void gfi_give_up_for_memory(GfiStore *store, GfiAsset *asset) {
    gfi_asset_fail(&store->error, GF_ERR_OUT_OF_MEMORY, asset->path, "no memory to keep it");
    gfi_store_release(store, asset);
}

static GfAny gfi_load_and_pin(GfContent *content, const char *name, const GfiType *wanted) {
    GfiStore *store = &content->store_;
    GfiAsset *asset = gfi_hold_by_name(content, gfi_typed_name(name), wanted);
    if (!asset) {
        return (GfAny){NULL, NULL};
    }
    GfiAsset *promiser = store->visit ? store->visit->asset : NULL;
    if (gfi_pin(store, asset, gfi_scene_to_pin(store), promiser) != GF_OK) {
        gfi_give_up_for_memory(store, asset);
        return (GfAny){NULL, NULL};
    }
    asset->references--;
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
    return gfi_names_find(&content->store_.assets, key, length);
}

void *gfi_content_load(GfContent *content, const char *name, const GfiType *wanted) {
    const GfiScene *scene = content->store_.scene;
    GfiAsset *asset = gfi_in_hook(content) ? NULL : gfi_find_as_typed(content, name);
    if (!asset || asset->root.type_ != wanted ||
        !(scene ? gfi_was_last_pinned_for(asset, scene) : asset->pinned)) {
        return gfi_load_and_pin(content, name, wanted).value_;
    }
    gfi_content_succeed(content);
    return asset->root.value_;
}

GfAny gf_content_load_any(GfContent *content, const char *name) {
    return gfi_load_and_pin(content, name, NULL);
}

void *gfi_content_need(GfContent *content, const char *name, const GfiType *wanted) {
    GfiStore *store = &content->store_;
    if (!gfi_hook_refusal(content)) {
        gfi_content_misuse(content, GF_ERR_INVALID_ARGUMENT,
                           "only a load hook can need an asset; elsewhere, load it");
        return NULL;
    }
    GfiAsset *asset = gfi_hold_by_name(content, gfi_typed_name(name), wanted);
    if (!asset) {
        return NULL;
    }
    GfiAssetBody *body = &store->visit->asset->body;
    GfiDependency *link = gfi_arena_alloc(&body->arena, &store->source.host, 0, sizeof *link,
                                          _Alignof(GfiDependency), 0);
    if (!link) {
        gfi_give_up_for_memory(store, asset);
        return NULL;
    }
    *link = (GfiDependency){asset, body->dependencies};
    body->dependencies = link;
    return asset->root.value_;
}

const GfError *gf_content_error(const GfContent *content) {
    return &content->store_.error;
}

bool gf_content_fail(GfContent *content, const char *format, ...) {
    GfError *refusal = gfi_hook_refusal(content);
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

/* ---- For saves. ---- */

GfiPin *gfi_content_hold(GfContent *content, GfString name, const GfiType *wanted, GfAny *root) {
    GfiAsset *asset = gfi_hold_by_name(content, name, wanted);
    GfiPin *hold = asset ? gfi_pin_new(&content->store_, asset) : NULL;
    if (hold) {
        *root = asset->root;
    } else if (asset) {
        gfi_give_up_for_memory(&content->store_, asset);
    }
    return hold;
}

void gfi_content_survey(GfContent *content) {
    gfi_pins_mark_kept(&content->store_);
}

bool gfi_content_was_kept(const GfiPin *hold) {
    return hold->key.asset->kept;
}

void gfi_content_settle(GfContent *content, GfiPin *hold, bool pin) {
    GfiStore *store = &content->store_;
    GfiAsset *asset = hold->key.asset;
    if (pin) {
        gfi_pin_place(store, hold, gfi_scene_to_pin(store), NULL);
    } else {
        gfi_pin_free(store, hold);
    }
    gfi_store_release(store, asset);
}

/* ---- Scenes. ---- */

GfResult gf_content_set_scene(GfContent *content, uint32_t scene) {
    if (gfi_refused_in_hook(content, "a hook cannot call gf_content_set_scene")) {
        return GF_ERR_BUSY;
    }
    return gfi_scene_set(&content->store_, scene) == GF_OK
               ? gfi_content_succeed(content)
               : gfi_fail(&content->store_.error, GF_ERR_OUT_OF_MEMORY, "no memory for the scene");
}

GfResult gf_content_end_scene(GfContent *content, uint32_t scene) {
    if (gfi_refused_in_hook(content, "a hook cannot call gf_content_end_scene")) {
        return GF_ERR_BUSY;
    }
    if (scene == 0) {
        return gfi_content_misuse(content, GF_ERR_INVALID_ARGUMENT,
                                  "scene 0 cannot end; use gf_content_unload or _unload_all");
    }
    gfi_scene_end(&content->store_, scene);
    gfi_store_sweep(&content->store_);
    return gfi_content_succeed(content);
}

/* ---- Reloading and unloading. A name stands for each type that its file is loaded as. ---- */

static GfiAsset *gfi_find_loaded(GfiStore *store, const char *text) {
    GfiAssetName name;
    if (gfi_asset_resolve(&name, gfi_typed_name(text), &store->error) != GF_OK) {
        return NULL;
    }
    GfiAsset *asset = gfi_store_find(store, &name, NULL);
    if (!asset) {
        gfi_asset_fail(&store->error, GF_ERR_NOT_FOUND, name.path, "it is not loaded");
    }
    return asset;
}

GfResult gf_content_reload(GfContent *content, const char *name) {
    if (gfi_refused_in_hook(content, "a hook cannot call gf_content_reload")) {
        return GF_ERR_BUSY;
    }
    GfiAsset *asset = gfi_find_loaded(&content->store_, name);
    bool reloaded = asset && gfi_load_again(&content->store_, asset) == GF_OK;
    return reloaded ? gfi_content_succeed(content) : content->store_.error.code;
}

GfResult gf_content_reload_all(GfContent *content) {
    if (gfi_refused_in_hook(content, "a hook cannot call gf_content_reload_all")) {
        return GF_ERR_BUSY;
    }
    return gfi_load_all_again(&content->store_);
}

GfResult gf_content_unload(GfContent *content, const char *name) {
    GfiStore *store = &content->store_;
    GfiAsset *asset = gfi_find_loaded(store, name);
    if (!asset) {
        return store->error.code;
    }
    for (GfiAsset **place = &store->orphans; asset; asset = asset->variant) {
        place = gfi_pins_drop_all(store, place, asset);
    }
    gfi_store_sweep(store);
    return gfi_content_succeed(content);
}

static void gfi_unpin_all(GfiStore *store) {
    GfiAsset **place = &store->orphans;
    for (GfiAsset *asset = store->newest; asset; asset = asset->older) {
        place = gfi_pins_drop_all(store, place, asset);
    }
    gfi_store_sweep(store);
    gfi_folders_clear(&store->folders);
}

void gf_content_unload_all(GfContent *content) {
    if (!gfi_refused_in_hook(content, "a hook cannot call gf_content_unload_all")) {
        gfi_unpin_all(&content->store_);
        gfi_content_succeed(content);
    }
}

void gf_content_destroy(GfContent *content) {
    if (gfi_refused_in_hook(content, "a hook cannot call gf_content_destroy")) {
        return;
    }
    GfiStore *store = &content->store_;
    gfi_unpin_all(store);
    while (store->watchers) {
        store->watchers->let_go(store->watchers);
    }
    gfi_pins_destroy(store);
    gfi_names_destroy(&store->assets, &store->source.host);
    gfi_names_destroy(&store->roots, &store->source.host);
}

/* ---- Looking inside. ---- */

const char *gf_content_name(const GfContent *content, const void *root) {
    const GfiAsset *asset = gfi_store_find_root(&content->store_, root);
    return asset ? asset->path : NULL;
}

GfContentStats gf_content_stats(const GfContent *content) {
    const GfiStore *store = &content->store_;
    size_t entries = store->assets.capacity + store->roots.capacity + store->scenes.capacity +
                     store->pins.capacity;
    GfContentStats stats = {.bytes = entries * sizeof(GfiNameEntry) + store->pin_bytes +
                                     gfi_folders_bytes(&store->folders)};
    for (size_t i = 0; i < store->assets.capacity; i++) {
        for (const GfiAsset *at = store->assets.entries[i].record; at; at = at->variant) {
            stats.assets++;
            stats.pinned += at->pinned || at->pins;
            stats.bytes +=
                at->shell.bytes + at->body.arena.bytes + gfi_payload_bytes(&at->body.payload);
        }
    }
    return stats;
}

GfResult gf_content_inspect(GfContent *content, const char *name,
                            void (*visit)(const GfXnbInfo *info, void *user), void *user) {
    GfiStore *store = &content->store_;
    GfiAssetName resolved;
    GfiPayload payload;
    if (gfi_asset_resolve(&resolved, gfi_typed_name(name), &store->error) != GF_OK ||
        gfi_payload_read(&store->source, &store->folders, resolved.path, &payload, &store->error) !=
            GF_OK) {
        return store->error.code;
    }
    GfiParse parse = {.host = &store->source.host,
                      .rules = &store->rules,
                      .name = resolved.path,
                      .payload = &payload,
                      .error = &store->error};
    GfResult result = gfi_inspect(&parse, visit, user);
    gfi_payload_free(&store->source, &payload);
    return result == GF_OK ? gfi_content_succeed(content) : result;
}

/* gf_loading.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_loading.h"

#include "gf_cycles.h"
#include "gf_parse.h"
#include "gf_pins.h"
#include "gf_read_values.h"

static GfResult gfi_load_no_memory(GfiStore *store, const char *path) {
    return gfi_asset_fail(&store->error, GF_ERR_OUT_OF_MEMORY, path, "no memory to load it");
}

static GfResult gfi_load_cycle(GfiStore *store, const char *path) {
    return gfi_asset_fail(&store->error, GF_ERR_CYCLE, path, "the references form a cycle");
}

GfiRequest gfi_request_within(const GfiRequest *parent, const GfiAssetName *name,
                              const GfiType *wanted, size_t depth) {
    return (GfiRequest){name, wanted, parent, depth, parent->file_depth + 1, parent->scene};
}

static bool gfi_is_due_for_reload(const GfiStore *store, const GfiAsset *asset,
                                  const GfiRequest *request) {
    return asset->outdated && request->file_depth < store->max_file_depth;
}

/* ---- One file. ---- */

static GfResult gfi_supply(GfReader *reader, const GfiReference *reference, GfAny *root) {
    const GfiVisit *visit = reader->parse_->supplier;
    GfiStore *store = visit->store;
    GfiDependency *link =
        gf_reader_alloc(reader, 1, sizeof *link, _Alignof(GfiDependency), reference->field);
    if (!link) {
        return reader->result_;
    }
    GfiRequest request =
        gfi_request_within(visit->request, reference->name, reference->wanted, reader->depth_);
    const GfiAsset *cached = gfi_store_find(store, request.name, request.wanted);
    if (visit->wait && (!cached || gfi_is_due_for_reload(store, cached, &request))) {
        const GfError *failure = gfi_wait_failure(visit->wait, request.name);
        if (failure) {
            store->error = *failure;
            return failure->code;
        }
        bool noted = gfi_wait_note(visit->wait, store, reference, request.depth) == GF_OK;
        return noted ? GF_OK : gfi_load_no_memory(store, request.name->path);
    }
    link->asset = gfi_load_hold(store, &request);
    if (!link->asset) {
        return store->error.code;
    }
    link->next = visit->asset->body.dependencies;
    visit->asset->body.dependencies = link;
    *root = link->asset->root;
    return GF_OK;
}

GFI_NOINLINE static bool gfi_run_load_hook(GfiVisit *visit, const GfiHookCall *call) {
    GfError refusal, *error = &visit->store->error;
    refusal.code = error->code = GF_OK;
    visit->refusal = &refusal;
    bool accepted = call->hooks->load(call->object, visit->store->source.host.context);
    visit->refusal = NULL;
    if (accepted) {
        return true;
    }
    const char *joint = ": ";
    if (refusal.code == GF_OK) { /* If its own load of another asset failed, that is likely why. */
        refusal = *error;
        joint = refusal.code ? " after: " : "";
    }
    gfi_asset_fail(error, GF_ERR_HOOK, visit->asset->path, "the load hook of %s returned false%s%s",
                   call->hooks->type->name, joint, refusal.code ? refusal.message : "");
    return false;
}

static GfResult gfi_run_load_hooks(GfiVisit *visit, GfiHookCall *call) {
    GfiAssetBody *body = &visit->asset->body;
    for (GfiHookCall *next; call; call = next) {
        next = call->next;
        if (call->hooks->load && !gfi_run_load_hook(visit, call)) {
            return GF_ERR_HOOK;
        }
        if (call->hooks->unload) {
            call->next = body->unload_calls;
            body->unload_calls = call;
        }
    }
    return GF_OK;
}

static GfResult gfi_accept_parse(GfiVisit *visit, const GfiParse *parse) {
    GfiAsset *asset = visit->asset;
    if (parse->borrowed) {
        asset->body.payload = *parse->payload;
        parse->payload->data = NULL;
    }
    if (!asset->root.type_) {
        asset->guessed = parse->guessed;
        if (!gfi_store_set_root(visit->store, asset, parse->root)) {
            return gfi_load_no_memory(visit->store, asset->path);
        }
    }
    return gfi_run_load_hooks(visit, parse->calls);
}

/* Fills in the body, and the root or the memory of the root that is there. Unless it succeeds with
 * no `wait->needs`, the body holds what must be undone. */
static GfResult gfi_fill_asset(GfiStore *store, GfiAsset *asset, const GfiRequest *request,
                               GfiPayload *payload, GfiWait *wait) {
    GfiVisit visit = {store, asset, request, wait, NULL}, *outer = store->visit;
    GfiParse parse = {
        .host = &store->source.host,
        .rules = &store->rules,
        .name = asset->path,
        .payload = payload,
        .root_arena = &asset->shell,
        .arena = &asset->body.arena,
        .wanted = request->wanted,
        .depth = request->depth,
        .supply = gfi_supply,
        .supplier = &visit,
        .error = &store->error,
        .root = asset->root,
    };
    if (wait) {
        gfi_wait_begin_parse(wait, store);
    }
    store->visit = &visit;
    GfResult result = gfi_parse(&parse);
    if (result == GF_OK && !parse.waiting) {
        result = gfi_accept_parse(&visit, &parse);
    }
    store->visit = outer;
    if (parse.waiting) {
        return GF_OK;
    }
    if (wait && result != GF_OK) { /* So that it is undone in the order of a direct load. */
        gfi_wait_drop_holds(wait, store);
    }
    return result;
}

/* ---- Loading. ---- */

static GfResult gfi_refuse_while_unloading(GfiStore *store, const GfiRequest *request) {
    static const char cause[] = "an unload hook cannot load assets";
    gfi_report(&store->source.host, GF_ERR_BUSY, "'%s': %s", request->name->path, cause);
    return gfi_asset_fail(&store->error, GF_ERR_BUSY, request->name->path, "%s", cause);
}

GfResult gfi_load_check(GfiStore *store, const GfiRequest *request) {
    /* A parent that waits is not in the cache. */
    for (const GfiRequest *parent = request->parent; parent; parent = parent->parent) {
        if (gfi_same_name(parent->name, request->name)) {
            return gfi_load_cycle(store, parent->name->path);
        }
    }
    if (request->file_depth >= store->max_file_depth) {
        return gfi_asset_fail(&store->error, GF_ERR_LIMIT, request->name->path,
                              "files refer to files deeper than max_file_depth, %zu",
                              store->max_file_depth);
    }
    return GF_OK;
}

GfiAsset *gfi_load_parse(GfiStore *store, const GfiRequest *request, GfiPayload *payload,
                         GfiWait *wait) {
    if (store->unloading) {
        gfi_refuse_while_unloading(store, request);
        return NULL;
    }
    GfiAsset *asset = gfi_store_add(store, request->name);
    if (!asset) {
        gfi_load_no_memory(store, request->name->path);
        return NULL;
    }
    if (gfi_fill_asset(store, asset, request, payload, wait) != GF_OK) {
        gfi_store_destroy_asset(store, asset);
    } else if (!wait || !wait->needs) {
        gfi_store_finish(store, asset);
        return asset;
    } else if (!gfi_wait_keep(wait, store, asset, true)) {
        wait->needs = NULL;
        gfi_load_no_memory(store, request->name->path);
    }
    gfi_store_sweep(store);
    return NULL;
}

static void gfi_refresh(GfiStore *store, GfiAsset *asset, const GfiRequest *asker);

static GfiAsset *gfi_hold_cached(GfiStore *store, GfiAsset *asset, const GfiRequest *request) {
    asset->references++;
    if (gfi_is_due_for_reload(store, asset, request)) {
        gfi_refresh(store, asset, request);
    }
    if (gfi_reaches_loading(store, asset)) {
        gfi_load_cycle(store, asset->path);
    } else if (request->wanted && !gfi_type_is(asset->root.type_, request->wanted)) {
        gfi_asset_fail(&store->error, GF_ERR_WRONG_TYPE, asset->path, "it is loaded as %s, not %s",
                       asset->root.type_->name, request->wanted->name);
    } else {
        return asset;
    }
    gfi_store_release(store, asset);
    return NULL;
}

GfiAsset *gfi_load_hold(GfiStore *store, const GfiRequest *request) {
    if (store->unloading) {
        gfi_refuse_while_unloading(store, request);
        return NULL;
    }
    GfiAsset *asset = gfi_store_find(store, request->name, request->wanted);
    if (asset) {
        return gfi_hold_cached(store, asset, request);
    }
    GfiPayload payload;
    if (gfi_load_check(store, request) == GF_OK &&
        gfi_payload_read(&store->source, &store->folders, request->name->path, &payload,
                         &store->error) == GF_OK) {
        asset = gfi_load_parse(store, request, &payload, NULL);
        gfi_payload_free(&store->source, &payload);
    }
    return asset;
}

/* ---- Reloading. ---- */

typedef struct GfiReload {
    GfiRequest request;
    GfiPayload payload;
    char *old_root, *new_root; /* Room for a copy of each. */
    GfiAssetName name, needed;
    GfiWait wait;
} GfiReload;

/* The new value is read into the root's own memory, so that hooks and whatever they store see the
 * final address. The old value is back before any other file is read, and for its unload hooks. */
static GfResult gfi_try_reload(GfiStore *store, GfiAsset *asset, GfiReload *reload) {
    void *root = asset->root.value_;
    size_t size = asset->root.type_->size;
    GfiAssetBody old_body = asset->body;
    memcpy(reload->old_root, root, size);
    memset(root, 0, size);
    memset(&asset->body, 0, sizeof asset->body);
    GfResult result =
        gfi_fill_asset(store, asset, &reload->request, &reload->payload, &reload->wait);
    if (result == GF_OK && !reload->wait.needs) {
        asset->tentative = true;
        gfi_pins_confirm(store, asset);
        memcpy(reload->new_root, root, size);
        memcpy(root, reload->old_root, size);
        gfi_store_destroy_body(store, &old_body);
        memcpy(root, reload->new_root, size);
        return GF_OK;
    }
    if (result != GF_OK) {
        gfi_store_destroy_body(store, &asset->body);
    } else if (!gfi_wait_keep(&reload->wait, store, asset, false)) {
        result = gfi_load_no_memory(store, asset->path);
    }
    gfi_pins_drop_promises(store, &store->orphans, asset);
    asset->body = old_body;
    memcpy(root, reload->old_root, size);
    return result;
}

static GfResult gfi_reload_in_steps(GfiStore *store, GfiAsset *asset, GfiReload *reload) {
    GfiWait *wait = &reload->wait;
    GfResult result;
    while ((result = gfi_try_reload(store, asset, reload)) == GF_OK && wait->needs) {
        gfi_store_sweep(store);
        while (wait->needs) {
            gfi_need_name(wait, wait->needs, &reload->needed);
            GfiRequest request = gfi_request_within(&reload->request, &reload->needed,
                                                    wait->needs->wanted, wait->needs->depth);
            gfi_wait_answer(wait, store, gfi_load_hold(store, &request));
        }
    }
    return result;
}

/* `asker` is the request that has met the asset, or NULL. */
static GfResult gfi_reload(GfiStore *store, GfiAsset *asset, const GfiRequest *asker) {
    const GfiHost *host = &store->source.host;
    size_t root_size = asset->root.type_->size, size = sizeof(GfiReload) + 2 * root_size;
    GfiReload *reload = gfi_alloc(host, size, _Alignof(GfiReload));
    if (!reload) {
        return gfi_load_no_memory(store, asset->path);
    }
    reload->old_root = (char *)(reload + 1);
    reload->new_root = reload->old_root + root_size;
    reload->request = asker ? *asker : (GfiRequest){.scene = store->scene};
    reload->request.name = &reload->name;
    gfi_asset_name(&reload->name, (GfString){"", 0}, asset->path, strlen(asset->path));
    gfi_wait_init(&reload->wait, asset->path);
    GfResult result = gfi_payload_read(&store->source, &store->folders, asset->path,
                                       &reload->payload, &store->error);
    if (result == GF_OK) {
        gfi_pins_confirm(store, asset); /* From here on, its promises are the new value's. */
        gfi_cycles_note_reload(store, asset);
        asset->loading = true;
        store->reloads++;
        result = gfi_reload_in_steps(store, asset, reload);
        store->reloads--;
        asset->loading = false;
        gfi_payload_free(&store->source, &reload->payload);
    }
    gfi_wait_destroy(&reload->wait, store);
    gfi_free(host, reload, size);
    return result;
}

static GfiAsset *gfi_hold_if_any(GfiAsset *asset) {
    if (asset) {
        asset->references++;
    }
    return asset;
}

/* Holds keep the place in the list, whatever the reloads and their hooks free. */
GfResult gfi_load_again(GfiStore *store, GfiAsset *asset) {
    GfResult result = GF_OK;
    for (gfi_hold_if_any(asset); asset;) {
        gfi_cycles_reset(store);
        result = gfi_reload(store, asset, NULL);
        GfiAsset *done = asset;
        asset = result == GF_OK ? gfi_hold_if_any(asset->variant) : NULL;
        gfi_store_release(store, done);
    }
    return result;
}

/* The caller holds the asset. */
static void gfi_refresh(GfiStore *store, GfiAsset *asset, const GfiRequest *asker) {
    asset->outdated = false;
    if (gfi_reload(store, asset, asker) != GF_OK && store->reload_error->code == GF_OK) {
        *store->reload_error = store->error;
    }
}

/* Oldest first. */
static void gfi_refresh_each(GfiStore *store, bool only_pinned) {
    GfiAsset *asset = store->newest;
    while (asset && asset->older) {
        asset = asset->older;
    }
    for (gfi_hold_if_any(asset); asset;) {
        if (asset->outdated && (asset->pinned || asset->pins || !only_pinned)) {
            gfi_refresh(store, asset, NULL);
        }
        GfiAsset *done = asset;
        asset = gfi_hold_if_any(asset->newer);
        gfi_store_release(store, done);
    }
}

/* A dependency is reloaded when a new file or a hook asks for it, so the order follows the new
 * references, and what they no longer name is not read. The second pass takes what is left. */
GfResult gfi_load_all_again(GfiStore *store) {
    GfError first = {.code = GF_OK};
    store->reload_error = &first;
    gfi_cycles_reset(store);
    for (GfiAsset *asset = store->newest; asset; asset = asset->older) {
        asset->outdated = true;
    }
    gfi_refresh_each(store, true);
    gfi_refresh_each(store, false);
    store->reload_error = NULL;
    store->error = first;
    return first.code;
}

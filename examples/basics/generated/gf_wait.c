/* gf_wait.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_wait.h"

#include <string.h>

#include "gf_store.h"

/* However low the memory limit is, a parse notes this much, so that few parses are needed. */
enum { GFI_FEWEST_NOTE_BYTES = 32768 };

void gfi_wait_init(GfiWait *wait, const char *path) {
    memset(wait, 0, offsetof(GfiWait, failure));
    wait->path = path;
}

/* ---- Telling repeats. A name that is mistaken for one is noted by the next parse. ---- */

static uint64_t gfi_wait_hash(const GfiAssetName *name) {
    uint64_t hash = UINT64_C(0xCBF29CE484222325);
    for (size_t i = 0; i < name->key_length; i++) {
        hash = (hash ^ (unsigned char)name->key[i]) * UINT64_C(0x100000001B3);
    }
    return (hash ^ hash >> 32) | UINT64_C(1) << 63; /* 0 is an empty entry. */
}

static uint64_t *gfi_seen_entry(uint64_t *seen, size_t capacity, uint64_t hash) {
    size_t at = (size_t)hash & (capacity - 1);
    while (seen[at] && seen[at] != hash) {
        at = (at + 1) & (capacity - 1);
    }
    return &seen[at];
}

static void gfi_seen_free(GfiWait *wait, const GfiHost *host) {
    gfi_free(host, wait->seen, wait->seen_capacity * sizeof *wait->seen);
    wait->seen = NULL;
    wait->seen_capacity = 0;
}

static bool gfi_seen_make_room(GfiWait *wait, const GfiHost *host) {
    if (2 * wait->seen_count < wait->seen_capacity) {
        return true;
    }
    size_t capacity = wait->seen_capacity ? 2 * wait->seen_capacity : 16;
    uint64_t *seen = gfi_alloc_array(host, capacity, sizeof *seen, _Alignof(uint64_t));
    if (!seen) {
        return false;
    }
    memset(seen, 0, capacity * sizeof *seen);
    for (size_t i = 0; i < wait->seen_capacity; i++) {
        if (wait->seen[i]) {
            *gfi_seen_entry(seen, capacity, wait->seen[i]) = wait->seen[i];
        }
    }
    gfi_seen_free(wait, host);
    wait->seen = seen;
    wait->seen_capacity = capacity;
    return true;
}

/* ---- Needs. ---- */

static GfiNeed *gfi_need_new(GfiWait *wait, const GfiHost *host, const GfiReference *reference) {
    GfString path = {reference->name->path, reference->name->length};
    bool is_shorter = reference->text.size < path.size;
    GfString text = is_shorter ? reference->text : path;
    size_t size = sizeof(GfiNeed) + text.size;
    GfiNeed *need = gfi_arena_alloc(&wait->notes, host, 0, size, _Alignof(GfiNeed), 0);
    if (need) {
        *need = (GfiNeed){.wanted = reference->wanted,
                          .folder = is_shorter ? reference->folder : "",
                          .size = text.size};
        memcpy(need + 1, text.data, text.size);
        wait->note_bytes += size;
    }
    return need;
}

GfResult gfi_wait_note(GfiWait *wait, GfiStore *store, const GfiReference *reference,
                       size_t depth) {
    const GfiHost *host = &store->source.host;
    if (wait->note_bytes > store->rules.max_asset_memory / 4 + GFI_FEWEST_NOTE_BYTES) {
        return GF_OK; /* The next parse notes the rest. */
    }
    if (!gfi_seen_make_room(wait, host)) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    uint64_t hash = gfi_wait_hash(reference->name);
    uint64_t *entry = gfi_seen_entry(wait->seen, wait->seen_capacity, hash);
    if (*entry) {
        return GF_OK;
    }
    GfiNeed *need = gfi_need_new(wait, host, reference);
    if (!need) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    need->depth = depth;
    *(wait->needs ? &wait->last->next : &wait->needs) = need;
    wait->last = need;
    wait->count++;
    wait->seen_count++;
    *entry = hash;
    return GF_OK;
}

void gfi_need_name(const GfiWait *wait, const GfiNeed *need, GfiAssetName *name) {
    GfString folder = need->folder ? (GfString){need->folder, strlen(need->folder)}
                                   : gfi_asset_folder(wait->path);
    gfi_asset_name(name, folder, (const char *)(need + 1), need->size);
}

GFI_NOINLINE const GfError *gfi_wait_failure(const GfiWait *wait, const GfiAssetName *name) {
    if (!wait->failed) {
        return NULL;
    }
    GfiAssetName failed;
    gfi_need_name(wait, wait->failed, &failed);
    return gfi_same_name(&failed, name) ? &wait->failure : NULL;
}

static void gfi_wait_hold(GfiWait *wait, GfiDependency *link, GfiAsset *asset) {
    *link = (GfiDependency){asset, wait->holds};
    wait->holds = link;
}

void gfi_wait_answer(GfiWait *wait, const GfiStore *store, GfiAsset *asset) {
    GfiNeed *need = wait->needs;
    wait->needs = asset ? need->next : NULL;
    if (asset) {
        gfi_wait_hold(wait, &need->link, asset);
    } else {
        wait->failed = need;
        wait->failure = store->error;
    }
}

/* ---- Between parses. ---- */

void gfi_wait_begin_parse(GfiWait *wait, GfiStore *store) {
    for (size_t i = 0; i < 2; i++) {
        gfi_arena_destroy(&wait->draft[i], &store->source.host);
        wait->draft[i] = (GfiArena){0};
    }
    gfi_seen_free(wait, &store->source.host);
    wait->seen_count = wait->note_bytes = 0;
}

bool gfi_wait_keep(GfiWait *wait, GfiStore *store, GfiAsset *asset, bool is_new) {
    const GfiHost *host = &store->source.host;
    bool kept = true;
    for (const GfiDependency *at = asset->body.dependencies; at && kept; at = at->next) {
        if (!at->asset->visited) {
            GfiDependency *link =
                gfi_arena_alloc(&wait->notes, host, 0, sizeof *link, _Alignof(GfiDependency), 0);
            kept = at->asset->visited = link != NULL;
            if (link) {
                at->asset->references++;
                gfi_wait_hold(wait, link, at->asset);
            }
        }
    }
    for (const GfiDependency *at = asset->body.dependencies; at; at = at->next) {
        at->asset->visited = false;
    }
    gfi_seen_free(wait, host);
    wait->draft[0] = asset->body.arena;
    asset->body.arena = (GfiArena){0};
    if (is_new) {
        wait->draft[1] = asset->shell;
        asset->shell = (GfiArena){0};
        gfi_store_destroy_asset(store, asset);
    } else {
        gfi_store_destroy_body(store, &asset->body);
    }
    return kept;
}

void gfi_wait_drop_holds(GfiWait *wait, GfiStore *store) {
    gfi_store_drop(store, wait->holds);
    wait->holds = NULL;
}

void gfi_wait_destroy(GfiWait *wait, GfiStore *store) {
    gfi_wait_begin_parse(wait, store);
    gfi_wait_drop_holds(wait, store);
    gfi_arena_destroy(&wait->notes, &store->source.host);
    gfi_store_sweep(store);
}

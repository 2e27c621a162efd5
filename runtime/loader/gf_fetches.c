#include "gf_fetches.h"

#include <string.h>

#include "gf_parse.h"
#include "gf_store.h"

enum {
    GFI_READ_AHEAD_BYTES = 64 << 20,
    GFI_LARGEST_SCOUTED =
        64 << 10, /* A larger file is worth a tick of waiting more than a parse. */
    GFI_MOST_FOUND = 1024
};

/* Its key and its path follow. */
struct GfiFetch {
    GfiRead read;
    GfiShelf *shelf;
    size_t users, key_length, size;
    bool arrived;
    GfiFetch *found, *next_found; /* What scouting this one has made. It is one of their users. */
    GfiFetch *previous, *next;    /* In the ring of the unscouted; NULL outside it. */
    GfiFetch *next_dropped;
};

/* ---- Shelves. ---- */

GfiShelf *gfi_shelf_acquire(GfiFetches *fetches, GfiStore *store) {
    GfiShelf *shelf = fetches->shelves;
    while (shelf && shelf->store != store) {
        shelf = shelf->next;
    }
    if (!shelf) {
        shelf = gfi_alloc(&fetches->host, sizeof *shelf, _Alignof(GfiShelf));
        if (!shelf) {
            return NULL;
        }
        *shelf = (GfiShelf){.store = store, .source = store->source, .next = fetches->shelves};
        fetches->shelves = shelf;
    }
    shelf->jobs++;
    return shelf;
}

static void gfi_shelf_free_if_unused(GfiFetches *fetches, GfiShelf *shelf) {
    if (shelf->jobs == 0 && shelf->fetch_count == 0) {
        gfi_names_destroy(&shelf->fetches, &fetches->host);
        gfi_free(&fetches->host, shelf, sizeof *shelf);
    }
}

void gfi_shelf_release(GfiFetches *fetches, GfiShelf *shelf) {
    if (--shelf->jobs > 0) {
        return;
    }
    GfiShelf **place = &fetches->shelves;
    while (*place != shelf) {
        place = &(*place)->next;
    }
    *place = shelf->next;
    gfi_shelf_free_if_unused(fetches, shelf);
}

/* ---- The ring of the unscouted. ---- */

static void gfi_ring_add(GfiFetches *fetches, GfiFetch *fetch) {
    GfiFetch *first = fetches->unscouted;
    fetch->next = first ? first : fetch;
    fetch->previous = first ? first->previous : fetch;
    fetch->next->previous = fetch->previous->next = fetch;
    fetches->unscouted = fetch->next;
    fetches->unscouted_count++;
}

static void gfi_ring_remove(GfiFetches *fetches, GfiFetch *fetch) {
    if (!fetch->next) {
        return;
    }
    fetch->previous->next = fetch->next;
    fetch->next->previous = fetch->previous;
    if (fetches->unscouted == fetch) {
        fetches->unscouted = fetch->next == fetch ? NULL : fetch->next;
    }
    fetch->next = NULL;
    fetches->unscouted_count--;
}

/* ---- Fetches. ---- */

GfiFetch *gfi_fetch_acquire(GfiFetches *fetches, GfiShelf *shelf, const GfiAssetName *name,
                            size_t level) {
    GfiFetch *fetch = gfi_names_find(&shelf->fetches, name->key, name->key_length);
    if (fetch) {
        fetch->users++;
        return fetch;
    }
    size_t size = sizeof *fetch + name->key_length + name->length + 1;
    fetch = gfi_alloc(&fetches->host, size, _Alignof(GfiFetch));
    if (!fetch) {
        return NULL;
    }
    char *key = memcpy(fetch + 1, name->key, name->key_length);
    size_t limit = shelf->store->rules.max_asset_memory;
    *fetch = (GfiFetch){
        .read = {.level = level,
                 .ahead_limit = limit < GFI_READ_AHEAD_BYTES ? limit : GFI_READ_AHEAD_BYTES,
                 .path = memcpy(key + name->key_length, name->path, name->length + 1),
                 .source = &shelf->source},
        .shelf = shelf,
        .users = 1,
        .key_length = name->key_length,
        .size = size,
    };
    if (gfi_names_add(&shelf->fetches, &fetches->host, key, name->key_length, fetch) != GF_OK) {
        gfi_free(&fetches->host, fetch, size);
        return NULL;
    }
    shelf->fetch_count++;
    return fetch;
}

static void gfi_fetch_free_or_drop(GfiFetches *fetches, GfiFetch *fetch) {
    GfiShelf *shelf = fetch->shelf;
    if (gfi_workers_withdraw(&fetches->workers, &fetch->read)) {
        gfi_read_discard(&fetch->read);
        gfi_free(&fetches->host, fetch, fetch->size);
        shelf->fetch_count--;
        gfi_shelf_free_if_unused(fetches, shelf);
    } else {
        fetch->next_dropped = fetches->dropped;
        fetches->dropped = fetch;
        fetches->dropped_count++;
    }
}

void gfi_fetch_release(GfiFetches *fetches, GfiFetch *fetch) {
    if (!fetch || --fetch->users > 0) {
        return;
    }
    fetch->next_dropped = NULL;
    for (GfiFetch *unused = fetch; unused;) {
        fetch = unused;
        unused = fetch->next_dropped;
        for (GfiFetch *found = fetch->found; found; found = found->next_found) {
            fetches->found_count--;
            if (--found->users == 0) {
                found->next_dropped = unused;
                unused = found;
            }
        }
        gfi_ring_remove(fetches, fetch);
        gfi_names_remove(&fetch->shelf->fetches, (const char *)(fetch + 1), fetch->key_length);
        gfi_fetch_free_or_drop(fetches, fetch);
    }
}

GfiFetch *gfi_fetch_ahead(GfiFetches *fetches, GfiShelf *shelf, const GfiAssetName *name,
                          size_t level) {
    if (fetches->workers.count == 0 || level >= shelf->store->max_file_depth ||
        gfi_store_find(shelf->store, name, NULL)) {
        return NULL;
    }
    GfiFetch *fetch = gfi_fetch_acquire(fetches, shelf, name, level);
    if (fetch && fetch->users == 1) {
        gfi_workers_suggest(&fetches->workers, &fetch->read);
        gfi_ring_add(fetches, fetch);
    }
    return fetch;
}

void gfi_fetch_urge(GfiFetches *fetches, GfiFetch *fetch, int32_t priority) {
    gfi_ring_remove(fetches, fetch);
    if (!fetch->arrived) {
        gfi_workers_urge(&fetches->workers, &fetch->read, priority);
    }
}

bool gfi_fetch_has_arrived(GfiFetches *fetches, GfiFetch *fetch) {
    if (!fetch->arrived && fetches->workers.count == 0) {
        gfi_read_perform(&fetch->read, &fetch->shelf->store->folders);
        fetch->arrived = true;
    } else if (!fetch->arrived && gfi_workers_have_read(&fetches->workers, &fetch->read)) {
        fetch->arrived = gfi_workers_withdraw(&fetches->workers, &fetch->read);
    }
    return fetch->arrived;
}

GfiPayload *gfi_fetch_payload(GfiFetch *fetch) {
    GfiRead *read = &fetch->read;
    GfError *error = &fetch->shelf->store->error;
    if (read->result == GF_OK) {
        return &read->payload;
    }
    if (read->message) {
        gfi_fail(error, read->result, "%s", read->message);
    } else {
        gfi_asset_fail(error, read->result, read->path, "%s", gf_result_name(read->result));
    }
    return NULL;
}

void gfi_fetch_use_up(GfiFetch *fetch) {
    gfi_read_discard(&fetch->read);
    fetch->arrived = false;
}

void gfi_fetches_collect(GfiFetches *fetches) {
    GfiFetch *fetch = fetches->dropped;
    fetches->dropped = NULL;
    fetches->dropped_count = 0;
    for (GfiFetch *next; fetch; fetch = next) {
        next = fetch->next_dropped;
        gfi_fetch_free_or_drop(fetches, fetch);
    }
}

void gfi_fetches_destroy(GfiFetches *fetches) {
    gfi_workers_destroy(&fetches->workers, &fetches->host);
    gfi_fetches_collect(fetches);
}

/* ---- Scouting. ---- */

typedef struct GfiScout {
    GfiFetches *fetches;
    GfiFetch *fetch;
} GfiScout;

/* A fetch uses only those that it has made itself, so fetches never keep each other in a cycle. */
static GfResult gfi_scout_supply(GfReader *reader, const GfiReference *reference, GfAny *root) {
    const GfiScout *scout = reader->parse_->supplier;
    GfiFetch *fetch = scout->fetch;
    const GfiAssetName *name = reference->name;
    (void)root;
    if (scout->fetches->found_count < GFI_MOST_FOUND &&
        !gfi_names_find(&fetch->shelf->fetches, name->key, name->key_length)) {
        GfiFetch *found =
            gfi_fetch_ahead(scout->fetches, fetch->shelf, name, fetch->read.level + 1);
        if (found) {
            found->next_found = fetch->found;
            fetch->found = found;
            scout->fetches->found_count++;
        }
    }
    return GF_OK;
}

static void gfi_scout(GfiFetches *fetches, GfiFetch *fetch) {
    const GfiStore *store = fetch->shelf->store;
    GfiScout scout = {fetches, fetch};
    GfiArena arenas[2] = {{0}, {0}};
    GfError unheard;
    GfiParse parse = {
        .host = &store->source.host,
        .rules = &store->rules,
        .name = fetch->read.path,
        .payload = &fetch->read.payload,
        .root_arena = &arenas[0],
        .arena = &arenas[1],
        .supply = gfi_scout_supply,
        .supplier = &scout,
        .error = &unheard,
        .is_trial = true,
    };
    gfi_parse(&parse);
    gfi_arena_destroy(&arenas[0], parse.host);
    gfi_arena_destroy(&arenas[1], parse.host);
}

bool gfi_fetches_scout(GfiFetches *fetches) {
    GfiFetch *fetch = fetches->unscouted;
    if (!gfi_workers_have_read(&fetches->workers, &fetch->read)) {
        fetches->unscouted = fetch->next;
        return false;
    }
    gfi_ring_remove(fetches, fetch);
    const GfiPayload *payload = &fetch->read.payload;
    if (!payload->data || payload->header.payload_size > GFI_LARGEST_SCOUTED) {
        return false;
    }
    gfi_scout(fetches, fetch);
    return true;
}

/* gf_cycles.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
/* Only a reload can put an asset that is being read behind one that has loaded.
 *
 * A search that finds none stamps all that it saw, and later searches stop at those. The lasting
 * stamp is for assets with nothing behind them that will still be reloaded. The others get the
 * passing stamp, which is replaced as soon as one of them starts to reload. */
#include "gf_cycles.h"

void gfi_cycles_reset(GfiStore *store) {
    store->lasting_stamp = ++store->passing_stamp;
    store->passing_stamp++;
}

void gfi_cycles_note_reload(GfiStore *store, const GfiAsset *asset) {
    store->passing_stamp += asset->acyclic == store->passing_stamp;
}

typedef struct GfiCycleSearch {
    const GfiStore *store;
    GfiAsset *first, **end;
    bool is_passing;
} GfiCycleSearch;

static void gfi_cycles_queue(GfiCycleSearch *search, GfiAsset *asset) {
    if (asset->acyclic == search->store->passing_stamp) {
        search->is_passing = true;
    } else if (asset->acyclic != search->store->lasting_stamp && !asset->visited) {
        search->is_passing |= asset->outdated;
        asset->visited = true;
        asset->next_visit = NULL;
        *search->end = asset;
        search->end = &asset->next_visit;
    }
}

bool gfi_reaches_loading(const GfiStore *store, GfiAsset *start) {
    if (start->loading || store->reloads == 0) {
        return start->loading;
    }
    GfiCycleSearch search = {.store = store, .end = &search.first};
    gfi_cycles_queue(&search, start);
    const GfiAsset *found = search.first;
    for (; found && !found->loading; found = found->next_visit) {
        for (const GfiDependency *link = found->body.dependencies; link; link = link->next) {
            gfi_cycles_queue(&search, link->asset);
        }
    }
    for (GfiAsset *asset = search.first; asset; asset = asset->next_visit) {
        asset->visited = false;
        if (!found) {
            asset->acyclic = search.is_passing ? store->passing_stamp : store->lasting_stamp;
        }
    }
    return found != NULL;
}

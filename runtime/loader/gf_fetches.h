/* Internal: the files that the load agent has asked its workers for. Loads that need the same file
 * share one fetch. All of this runs on the updating thread.
 *
 * A load parses its files strictly one after another. So that it does not wait a tick for each, a
 * small file that has been read ahead is scouted: parsed once just to see what else to read. */
#ifndef GF_FETCHES_H
#define GF_FETCHES_H

#include "gf_asset.h"
#include "gf_asset_name.h"
#include "gf_workers.h"

GFI_BEGIN_C

typedef struct GfiFetch GfiFetch;

/* One manager's fetches. */
typedef struct GfiShelf {
    GfiStore *store;
    GfiSource source; /* A copy, as the manager may be gone before a cancelled read ends. */
    GfiNames fetches;
    size_t jobs, fetch_count;
    struct GfiShelf *next;
} GfiShelf;

typedef struct GfiFetches {
    GfiHost host;
    GfiWorkers workers;
    GfiShelf *shelves;
    GfiFetch *dropped; /* Unneeded, but a worker is at them. */
    size_t dropped_count;
    GfiFetch *unscouted; /* A ring. */
    size_t unscouted_count;
    size_t found_count; /* Of the fetches that scouting has made. */
} GfiFetches;

/* Returns the manager's shelf with one more job, or NULL when out of memory. */
GfiShelf *gfi_shelf_acquire(GfiFetches *fetches, GfiStore *store);
void gfi_shelf_release(GfiFetches *fetches, GfiShelf *shelf);

/* Returns the name's fetch with one more user, or NULL when out of memory. `level` counts the files
 * above it. */
GfiFetch *gfi_fetch_acquire(GfiFetches *fetches, GfiShelf *shelf, const GfiAssetName *name,
                            size_t level);

/* Does nothing with NULL. */
void gfi_fetch_release(GfiFetches *fetches, GfiFetch *fetch);

/* Acquires a fetch, and has it read when the workers have nothing urgent. NULL if there is no use
 * in that, or no memory. */
GfiFetch *gfi_fetch_ahead(GfiFetches *fetches, GfiShelf *shelf, const GfiAssetName *name,
                          size_t level);

/* Says that the file is needed now. */
void gfi_fetch_urge(GfiFetches *fetches, GfiFetch *fetch, int32_t priority);

/* Whether an urged file has been read. With no workers, this reads it. */
bool gfi_fetch_has_arrived(GfiFetches *fetches, GfiFetch *fetch);

/* Lends the payload that has arrived, or returns NULL with the failure in the manager's error. */
GfiPayload *gfi_fetch_payload(GfiFetch *fetch);

/* Frees what has arrived. If another load still needs the file, it is read again. */
void gfi_fetch_use_up(GfiFetch *fetch);

/* Looks at the next of the `unscouted_count` files. Returns whether it was there to be parsed. */
bool gfi_fetches_scout(GfiFetches *fetches);

/* Frees the dropped fetches that the workers have let go of. */
void gfi_fetches_collect(GfiFetches *fetches);

/* Every shelf must have been released. */
void gfi_fetches_destroy(GfiFetches *fetches);

GFI_END_C

#endif

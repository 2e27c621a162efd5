/* gf_queue.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* Internal: a queue of tasks, lowest key first and ties in order of arrival.
 *
 * It is one array. New entries go unsorted at its end. Once a tick they are sorted into a run, and
 * runs of like size are merged, so there are only a few. A walk reads the runs side by side.
 *
 *     | run 0      |  gap  | run 1 | arrivals | room to sort in |
 *
 * Nothing is taken out of the middle. An entry is stale once its slot has another generation, and
 * walks skip it until the array is next compacted. */
#ifndef GF_QUEUE_H
#define GF_QUEUE_H

#include "gf_core.h"

GFI_BEGIN_C

/* Each run began less than half as long as the one before it, and the arrivals count as one. */
#define GFI_QUEUE_RUNS 32

/* With three entries for each task, sorting and merging never need more memory. */
#define GFI_QUEUE_ROOM_PER_TASK 3

typedef struct GfiQueueEntry {
    uint64_t key; /* Below UINT64_MAX. */
    uint32_t slot;
    uint32_t generation;
} GfiQueueEntry;

typedef struct GfiQueueRun {
    uint32_t begin;
    uint32_t end;
} GfiQueueRun;

/* A position in the queue's order. */
typedef struct GfiQueueWalk {
    size_t at; /* It stays in one run up to `end`, while keys are below `bound`. */
    size_t end;
    uint64_t bound;
    size_t run;
    size_t run_count;
    GfiQueueRun rest[GFI_QUEUE_RUNS]; /* What is left of each run; `at` stands in for its own. */
} GfiQueueWalk;

typedef struct GfiQueue {
    GfiQueueEntry *entries;
    size_t count;    /* The end of the arrivals. */
    size_t sorted;   /* Their beginning. */
    size_t capacity; /* In tasks. */
    size_t run_count;
    GfiQueueRun runs[GFI_QUEUE_RUNS];
    GfiQueueWalk pass; /* The one walk that survives changes. It has no runs between passes. */
} GfiQueue;

/* Makes room for this many tasks, by doubling at least. False if out of memory, with nothing
 * changed. */
bool gfi_queue_reserve(GfiQueue *queue, const GfiHost *host, size_t tasks);

void gfi_queue_destroy(GfiQueue *queue, const GfiHost *host);

/* Drops stale entries and closes the gaps. */
void gfi_queue_compact(GfiQueue *queue, const uint32_t *generations);

/* Starts the pass, which leaves out later arrivals. `live` is how many entries are not stale. */
void gfi_queue_begin_pass(GfiQueue *queue, const uint32_t *generations, size_t live);

/* Drops what the pass has stepped over. With `keep_live`, it drops only the stale ones. */
void gfi_queue_end_pass(GfiQueue *queue, const uint32_t *generations, bool keep_live);

/* Starts a walk over everything, which an add or a pass ends. It may sort the arrivals in place. */
void gfi_queue_begin_walk(const GfiQueue *queue, GfiQueueWalk *walk);

/* Moves a walk to the run that comes next. False at the end. */
bool gfi_queue_turn(const GfiQueue *queue, GfiQueueWalk *walk);

/* Forgets every entry. Not during a pass. */
GFI_INLINE void gfi_queue_clear(GfiQueue *queue) {
    queue->count = queue->sorted = queue->run_count = 0;
}

/* The queue must have capacity for one more task. */
GFI_INLINE void gfi_queue_add(GfiQueue *queue, const uint32_t *generations, GfiQueueEntry entry) {
    size_t with_room_to_sort = 2 * (queue->count + 1) - queue->sorted;
    if (GFI_UNLIKELY(with_room_to_sort > GFI_QUEUE_ROOM_PER_TASK * queue->capacity)) {
        gfi_queue_compact(queue, generations);
    }
    queue->entries[queue->count++] = entry;
}

/* Returns the first live entry at or after the walk's position, or NULL. `walk->at++` steps over.
 */
GFI_INLINE GfiQueueEntry *gfi_queue_peek(const GfiQueue *queue, GfiQueueWalk *walk,
                                         const uint32_t *generations) {
    for (;; walk->at++) {
        bool must_turn = walk->at == walk->end || queue->entries[walk->at].key >= walk->bound;
        if (GFI_UNLIKELY(must_turn) && !gfi_queue_turn(queue, walk)) {
            return NULL;
        }
        GfiQueueEntry *entry = &queue->entries[walk->at];
        if (GFI_LIKELY(generations[entry->slot] == entry->generation)) {
            return entry;
        }
    }
}

/* Steps the pass over the entry that it last peeked at, and makes that stale while its task lives.
 */
GFI_INLINE void gfi_queue_pop(GfiQueue *queue) {
    queue->entries[queue->pass.at++].generation--;
}

GFI_END_C

#endif

/* Internal: a priority queue that can also be walked in order, and left from the middle.
 *
 * The items of one priority form a ring, in order of arrival. A B+ tree maps each priority in use
 * to its last item. Every call is at worst logarithmic in the number of priorities.
 *
 * Walking a long list would wait for memory at every step, so items are fetched ahead: ties through
 * a hint in each item, and distinct priorities from the tree's leaves. */
#ifndef GF_QUEUE_H
#define GF_QUEUE_H

#include "gf_core.h"

GFI_BEGIN_C

#define GFI_QUEUE_LANES 8
#define GFI_QUEUE_LOOKAHEAD 16

typedef struct GfiQueueItem {
    struct GfiQueueItem *next;
    union {
        struct GfiQueueItem *previous;
        void *agent; /* The owner's to use once the item is out. */
    };
    const void *ahead; /* A later arrival in the same lane: only ever prefetched. */
    int32_t priority;
    bool is_last; /* Of its priority. */
} GfiQueueItem;

/* The latest arrivals of the priorities that share their low bits: those with no hint yet. */
typedef struct GfiQueueLane {
    GfiQueueItem *latest[GFI_QUEUE_LOOKAHEAD];
    size_t arrivals;
    void **entry; /* In the tree, for `priority`, while the tree has this `shape`. */
    uint64_t shape;
    int32_t priority;
} GfiQueueLane;

typedef struct GfiQueue {
    struct GfiQueueNode *root;
    struct GfiQueueNode *spare_nodes; /* Kept, so that a warm queue never allocates. */
    size_t spare_count;
    size_t height;  /* Levels above the leaves. */
    uint64_t shape; /* Changes when a priority comes or goes. */
    GfiQueueLane lanes[GFI_QUEUE_LANES];
} GfiQueue;

/* Sets up a zeroed queue, with room for this many priorities. False if out of memory. */
bool gfi_queue_init(GfiQueue *queue, const GfiHost *host, size_t priorities);

/* False if out of memory, with nothing changed. */
bool gfi_queue_add(GfiQueue *queue, const GfiHost *host, GfiQueueItem *item, int32_t priority);

/* An item starts a task, whose data follows on the next cache line. */
GFI_INLINE void gfi_queue_prefetch(const void *item) {
    GFI_PREFETCH(item);
    GFI_PREFETCH((const char *)item + 64);
}

/* The first item of the highest priority below `priority`, which is in use; or NULL. */
GfiQueueItem *gfi_queue_first_below(const GfiQueue *queue, int32_t priority);

/* These two walk the queue: highest priority first, ties in order of arrival, then NULL. */
GfiQueueItem *gfi_queue_first(const GfiQueue *queue);

GFI_INLINE GfiQueueItem *gfi_queue_next(const GfiQueue *queue, const GfiQueueItem *item) {
    if (item->is_last) {
        return gfi_queue_first_below(queue, item->priority);
    }
    if (item->ahead) {
        gfi_queue_prefetch(item->ahead);
    }
    return item->next;
}

void gfi_queue_forget_last(GfiQueue *queue, const GfiQueueItem *item);
void gfi_queue_leave_lane(GfiQueue *queue, const GfiQueueItem *item);

GFI_INLINE void gfi_queue_remove(GfiQueue *queue, GfiQueueItem *item) {
    if (!item->ahead) {
        gfi_queue_leave_lane(queue, item);
    }
    if (item->is_last) {
        gfi_queue_forget_last(queue, item);
    }
    item->next->previous = item->previous;
    item->previous->next = item->next;
}

/* The queue must be empty. */
void gfi_queue_destroy(GfiQueue *queue, const GfiHost *host);

GFI_END_C

#endif

/* Internal: a priority queue that can also be walked in order, and left from the middle.
 *
 * Items form one list, highest priority first and ties in order of arrival. A B+ tree maps each
 * priority in use to its last item, and is consulted only to add an item or to remove such a last
 * one. Both are logarithmic in the number of priorities, whatever the number of items. */
#ifndef GF_QUEUE_H
#define GF_QUEUE_H

#include "gf_core.h"

GFI_BEGIN_C

typedef struct GfiQueueItem {
    struct GfiQueueItem *next;
    union {
        struct GfiQueueItem *previous;
        void *agent; /* The owner's to use once the item is out. */
    };
    int32_t priority;
    uint32_t stamp; /* The owner's. */
} GfiQueueItem;

/* Zeroed, it is empty. */
typedef struct GfiQueue {
    GfiQueueItem *first;
    struct GfiQueueNode *root;
    struct GfiQueueNode *spare_nodes; /* Kept, so that a warm queue never allocates. */
    size_t spare_count;
    size_t height; /* Levels above the leaves. */
} GfiQueue;

/* False if out of memory, with nothing changed. */
bool gfi_queue_add(GfiQueue *queue, const GfiHost *host, GfiQueueItem *item, int32_t priority);

/* Takes the item that was last of its priority out of the tree. */
void gfi_queue_forget_last(GfiQueue *queue, const GfiQueueItem *item);

GFI_INLINE void gfi_queue_remove(GfiQueue *queue, GfiQueueItem *item) {
    GfiQueueItem *next = item->next;
    if (!next || next->priority != item->priority) {
        gfi_queue_forget_last(queue, item);
    }
    if (next) {
        next->previous = item->previous;
    }
    *(item->previous ? &item->previous->next : &queue->first) = next;
}

/* The queue must be empty. */
void gfi_queue_destroy(GfiQueue *queue, const GfiHost *host);

GFI_END_C

#endif

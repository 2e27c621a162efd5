#include "gf_queue.h"

#include <string.h>

/* A node is dropped when it empties and never merged, so the height is bounded by the additions
 * made: each level takes FANOUT / 2 times as many as the one below. */
enum { GFI_QUEUE_FANOUT = 32, GFI_MAX_LEVELS = 18 };

/* Keys ascend, and unused ones are INT32_MAX. In a leaf a value is the last item with that
 * priority; above, it is a child, and the key is the highest priority in that child. */
typedef struct GfiQueueNode {
    int32_t keys[GFI_QUEUE_FANOUT];
    size_t count;
    void *values[GFI_QUEUE_FANOUT];
} GfiNode;

/* The way from a leaf, at level 0, up to the root. */
typedef struct GfiQueuePath {
    GfiNode *nodes[GFI_MAX_LEVELS];
    size_t slots[GFI_MAX_LEVELS];
} GfiQueuePath;

/* The slot of the first key that is not below `priority`. It has no branch, and is vectorised. */
GFI_INLINE size_t gfi_queue_rank(const GfiNode *node, int32_t priority) {
    enum { GFI_QUEUE_QUARTER = GFI_QUEUE_FANOUT / 4 };
    const int32_t *keys = node->keys;
    size_t quarters = (size_t)(keys[GFI_QUEUE_QUARTER - 1] < priority) +
                      (keys[2 * GFI_QUEUE_QUARTER - 1] < priority) +
                      (keys[3 * GFI_QUEUE_QUARTER - 1] < priority);
    keys += quarters * GFI_QUEUE_QUARTER;
    uint32_t below = 0;
#if defined(__aarch64__) && defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1 /* Once this is unrolled, GCC 12 at -O3 gives the sum the wrong sign. */
#endif
    for (size_t slot = 0; slot < GFI_QUEUE_QUARTER; slot++) {
        below += keys[slot] < priority;
    }
    return quarters * GFI_QUEUE_QUARTER + below;
}

GFI_INLINE void gfi_prefetch_node(const GfiNode *node) {
    for (size_t at = 0; at < sizeof *node; at += 64) {
        GFI_PREFETCH((const char *)node + at);
    }
}

GFI_INLINE void gfi_queue_descend(const GfiQueue *queue, int32_t priority, GfiQueuePath *path) {
    GfiNode *node = queue->root;
    for (size_t level = queue->height; level > 0; level--) {
        size_t slot = gfi_queue_rank(node, priority);
        slot -= slot == node->count;
        path->nodes[level] = node;
        path->slots[level] = slot;
        node = node->values[slot];
    }
    if (queue->height) {
        gfi_prefetch_node(node);
    }
    path->nodes[0] = node;
    path->slots[0] = gfi_queue_rank(node, priority);
}

static int32_t gfi_queue_highest(const GfiNode *node) {
    return node->keys[node->count - 1];
}

static void gfi_queue_shorten(GfiNode *node, size_t count) {
    for (size_t slot = count; slot < GFI_QUEUE_FANOUT; slot++) {
        node->keys[slot] = INT32_MAX;
    }
    node->count = count;
}

static void gfi_keep_spare(GfiQueue *queue, GfiNode *node) {
    node->values[0] = queue->spare_nodes;
    queue->spare_nodes = node;
    queue->spare_count++;
}

static GfiNode *gfi_take_spare(GfiQueue *queue) {
    GfiNode *node = queue->spare_nodes;
    queue->spare_nodes = node->values[0];
    queue->spare_count--;
    gfi_queue_shorten(node, 0);
    return node;
}

static bool gfi_reserve_spares(GfiQueue *queue, const GfiHost *host, size_t count) {
    while (queue->spare_count < count) {
        GfiNode *node = gfi_alloc(host, sizeof *node, _Alignof(GfiNode));
        if (!node) {
            return false;
        }
        gfi_keep_spare(queue, node);
    }
    return true;
}

static void gfi_queue_put(GfiNode *node, size_t slot, int32_t key, void *value) {
    size_t after = node->count++ - slot;
    memmove(&node->keys[slot + 1], &node->keys[slot], after * sizeof *node->keys);
    memmove(&node->values[slot + 1], &node->values[slot], after * sizeof *node->values);
    node->keys[slot] = key;
    node->values[slot] = value;
}

static void gfi_queue_cut(GfiNode *node, size_t slot) {
    size_t after = --node->count - slot;
    if (after) {
        memmove(&node->keys[slot], &node->keys[slot + 1], after * sizeof *node->keys);
        memmove(&node->values[slot], &node->values[slot + 1], after * sizeof *node->values);
    }
    node->keys[node->count] = INT32_MAX;
}

/* Puts an entry into a full node, and returns the new node that takes its upper half. */
static GfiNode *gfi_queue_split(GfiQueue *queue, GfiNode *node, size_t slot, int32_t key,
                                void *value) {
    enum { GFI_QUEUE_HALF = GFI_QUEUE_FANOUT / 2 };
    GfiNode *upper = gfi_take_spare(queue);
    memcpy(upper->keys, &node->keys[GFI_QUEUE_HALF], GFI_QUEUE_HALF * sizeof *node->keys);
    memcpy(upper->values, &node->values[GFI_QUEUE_HALF], GFI_QUEUE_HALF * sizeof *node->values);
    upper->count = GFI_QUEUE_HALF;
    gfi_queue_shorten(node, GFI_QUEUE_HALF);
    gfi_queue_put(slot > GFI_QUEUE_HALF ? upper : node,
                  slot > GFI_QUEUE_HALF ? slot - GFI_QUEUE_HALF : slot, key, value);
    return upper;
}

static void gfi_refresh_keys_above(const GfiQueue *queue, const GfiQueuePath *path, size_t level) {
    GFI_ASSUME(queue->height < GFI_MAX_LEVELS);
    for (; level < queue->height; level++) {
        path->nodes[level + 1]->keys[path->slots[level + 1]] =
            gfi_queue_highest(path->nodes[level]);
    }
}

static bool gfi_add_priority(GfiQueue *queue, const GfiHost *host, const GfiQueuePath *path,
                             int32_t key, void *value) {
    size_t slot = path->slots[0];
    size_t level = 0;
    if (path->nodes[0]->count == GFI_QUEUE_FANOUT &&
        !gfi_reserve_spares(queue, host, queue->height + 2)) {
        return false;
    }
    for (; path->nodes[level]->count == GFI_QUEUE_FANOUT; level++) {
        GfiNode *lower = path->nodes[level];
        GfiNode *upper = gfi_queue_split(queue, lower, slot, key, value);
        if (level == queue->height) {
            queue->root = gfi_take_spare(queue);
            queue->height++;
            gfi_queue_put(queue->root, 0, gfi_queue_highest(lower), lower);
            gfi_queue_put(queue->root, 1, gfi_queue_highest(upper), upper);
            return true;
        }
        path->nodes[level + 1]->keys[path->slots[level + 1]] = gfi_queue_highest(lower);
        slot = path->slots[level + 1] + 1;
        key = gfi_queue_highest(upper);
        value = upper;
    }
    gfi_queue_put(path->nodes[level], slot, key, value);
    gfi_refresh_keys_above(queue, path, level);
    return true;
}

bool gfi_queue_init(GfiQueue *queue, const GfiHost *host, size_t priorities) {
    /* Nodes start half full, and a split may need one on each level. */
    size_t nodes = priorities <= GFI_QUEUE_FANOUT ? 1 : priorities / (GFI_QUEUE_FANOUT / 2 - 1) + 4;
    if (!gfi_reserve_spares(queue, host, nodes)) {
        return false;
    }
    queue->root = gfi_take_spare(queue);
    queue->shape = 1;
    return true;
}

static GfiQueueLane *gfi_lane_of(GfiQueue *queue, int32_t priority) {
    return &queue->lanes[(uint32_t)priority % GFI_QUEUE_LANES];
}

GFI_INLINE void gfi_join_lane(GfiQueueLane *lane, GfiQueueItem *item, int32_t priority) {
    GfiQueueItem **oldest = &lane->latest[lane->arrivals++ % GFI_QUEUE_LOOKAHEAD];
    if (*oldest) {
        (*oldest)->ahead = item;
    }
    *oldest = item;
    item->ahead = NULL;
    item->priority = priority;
    item->is_last = true;
}

void gfi_queue_leave_lane(GfiQueue *queue, const GfiQueueItem *item) {
    GfiQueueLane *lane = gfi_lane_of(queue, item->priority);
    size_t arrival = lane->arrivals;
    while (lane->latest[--arrival % GFI_QUEUE_LOOKAHEAD] != item) {
    }
    lane->latest[arrival % GFI_QUEUE_LOOKAHEAD] = NULL;
}

GFI_INLINE void gfi_follow_last(GfiQueueLane *lane, GfiQueueItem *item) {
    GfiQueueItem *last = *lane->entry;
    *lane->entry = item;
    item->next = last->next;
    item->previous = last;
    last->is_last = false;
    last->next = item->next->previous = item;
    gfi_join_lane(lane, item, lane->priority);
}

static GFI_NOINLINE bool gfi_search_and_add(GfiQueue *queue, const GfiHost *host,
                                            GfiQueueItem *item, int32_t priority) {
    GfiQueueLane *lane = gfi_lane_of(queue, priority);
    GfiQueuePath path;
    gfi_queue_descend(queue, priority, &path);
    GfiNode *leaf = path.nodes[0];
    size_t slot = path.slots[0];
    if (slot < leaf->count && leaf->keys[slot] == priority) {
        lane->entry = &leaf->values[slot];
        lane->shape = queue->shape;
        lane->priority = priority;
        gfi_follow_last(lane, item);
        return true;
    }
    if (!gfi_add_priority(queue, host, &path, priority, item)) {
        return false;
    }
    queue->shape++;
    item->next = item->previous = item;
    gfi_join_lane(lane, item, priority);
    return true;
}

bool gfi_queue_add(GfiQueue *queue, const GfiHost *host, GfiQueueItem *item, int32_t priority) {
    GfiQueueLane *lane = gfi_lane_of(queue, priority);
    if (lane->shape != queue->shape || lane->priority != priority) {
        return gfi_search_and_add(queue, host, item, priority);
    }
    gfi_follow_last(lane, item);
    return true;
}

/* Completes a path from `level` down, along the highest keys. That way needs no search. */
GFI_INLINE void gfi_descend_to_highest(GfiNode *node, size_t level, GfiQueuePath *path) {
    for (; level > 0; level--) {
        path->nodes[level] = node;
        path->slots[level] = node->count - 1;
        node = node->values[node->count - 1];
    }
    path->nodes[0] = node;
    path->slots[0] = node->count - 1;
}

/* The way to a priority in use, which is most often the highest. */
GFI_INLINE void gfi_descend_to_known(const GfiQueue *queue, int32_t priority, GfiQueuePath *path) {
    if (priority == gfi_queue_highest(queue->root)) {
        gfi_descend_to_highest(queue->root, queue->height, path);
    } else {
        gfi_queue_descend(queue, priority, path);
    }
}

static GfiQueueItem *gfi_first_at(const GfiQueuePath *path) {
    return ((GfiQueueItem *)path->nodes[0]->values[path->slots[0]])->next;
}

GfiQueueItem *gfi_queue_first(const GfiQueue *queue) {
    if (!queue->root || !queue->root->count) {
        return NULL;
    }
    GfiQueuePath path;
    gfi_descend_to_highest(queue->root, queue->height, &path);
    return gfi_first_at(&path);
}

GfiQueueItem *gfi_queue_first_below(const GfiQueue *queue, int32_t priority) {
    GfiQueuePath path;
    gfi_descend_to_known(queue, priority, &path);
    size_t level = 0;
    while (path.slots[level] == 0) {
        if (level++ == queue->height) {
            return NULL;
        }
    }
    path.slots[level]--;
    if (level) {
        gfi_descend_to_highest(path.nodes[level]->values[path.slots[level]], level - 1, &path);
        for (size_t slot = path.nodes[0]->count; slot-- > 0;) {
            gfi_queue_prefetch(path.nodes[0]->values[slot]);
        }
        if (path.slots[1]) {
            gfi_prefetch_node(path.nodes[1]->values[path.slots[1] - 1]);
        }
    }
    return gfi_first_at(&path);
}

void gfi_queue_forget_last(GfiQueue *queue, const GfiQueueItem *item) {
    GfiQueuePath path;
    gfi_descend_to_known(queue, item->priority, &path);
    if (item->previous != item) {
        item->previous->is_last = true;
        path.nodes[0]->values[path.slots[0]] = item->previous;
        return;
    }
    queue->shape++;
    size_t level = 0;
    for (; level < queue->height && path.nodes[level]->count == 1; level++) {
        gfi_keep_spare(queue, path.nodes[level]);
    }
    gfi_queue_cut(path.nodes[level], path.slots[level]);
    gfi_refresh_keys_above(queue, &path, level);
    while (queue->height && queue->root->count == 1) {
        GfiNode *old_root = queue->root;
        queue->root = old_root->values[0];
        queue->height--;
        gfi_keep_spare(queue, old_root);
    }
}

void gfi_queue_destroy(GfiQueue *queue, const GfiHost *host) {
    gfi_free(host, queue->root, sizeof(GfiNode));
    while (queue->spare_nodes) {
        gfi_free(host, gfi_take_spare(queue), sizeof(GfiNode));
    }
    *queue = (GfiQueue){0};
}

#include "gf_queue.h"

#include <string.h>

/* A node is dropped when it empties and never merged, so the height is bounded by the additions
 * made: each level takes FANOUT / 2 times as many as the one below. */
enum { FANOUT = 32, MAX_LEVELS = 18 };

/* Keys ascend, and unused ones are INT32_MAX. In a leaf a value is the last item with that
 * priority; above, it is a child, and the key is the highest priority in that child. */
typedef struct GfiQueueNode {
    int32_t keys[FANOUT];
    size_t count;
    void *values[FANOUT];
} Node;

/* The way from a leaf, at level 0, up to the root. */
typedef struct Path {
    Node *nodes[MAX_LEVELS];
    size_t slots[MAX_LEVELS];
} Path;

/* The slot of the first key that is not below `priority`. It has no branch, and is vectorised. */
GFI_INLINE size_t rank(const Node *node, int32_t priority) {
    enum { QUARTER = FANOUT / 4 };
    const int32_t *keys = node->keys;
    size_t quarters = (size_t)(keys[QUARTER - 1] < priority) + (keys[2 * QUARTER - 1] < priority) +
                      (keys[3 * QUARTER - 1] < priority);
    keys += quarters * QUARTER;
    uint32_t below = 0;
#if defined(__aarch64__) && defined(__GNUC__) && !defined(__clang__)
#pragma GCC unroll 1 /* Once this is unrolled, GCC 12 at -O3 gives the sum the wrong sign. */
#endif
    for (size_t slot = 0; slot < QUARTER; slot++) {
        below += keys[slot] < priority;
    }
    return quarters * QUARTER + below;
}

GFI_INLINE void prefetch_node(const Node *node) {
    for (size_t at = 0; at < sizeof *node; at += 64) {
        GFI_PREFETCH((const char *)node + at);
    }
}

GFI_INLINE void descend(const GfiQueue *queue, int32_t priority, Path *path) {
    Node *node = queue->root;
    for (size_t level = queue->height; level > 0; level--) {
        size_t slot = rank(node, priority);
        slot -= slot == node->count;
        path->nodes[level] = node;
        path->slots[level] = slot;
        node = node->values[slot];
    }
    if (queue->height) {
        prefetch_node(node);
    }
    path->nodes[0] = node;
    path->slots[0] = rank(node, priority);
}

static int32_t highest(const Node *node) {
    return node->keys[node->count - 1];
}

static void shorten(Node *node, size_t count) {
    for (size_t slot = count; slot < FANOUT; slot++) {
        node->keys[slot] = INT32_MAX;
    }
    node->count = count;
}

static void keep_spare(GfiQueue *queue, Node *node) {
    node->values[0] = queue->spare_nodes;
    queue->spare_nodes = node;
    queue->spare_count++;
}

static Node *take_spare(GfiQueue *queue) {
    Node *node = queue->spare_nodes;
    queue->spare_nodes = node->values[0];
    queue->spare_count--;
    shorten(node, 0);
    return node;
}

static bool reserve_spares(GfiQueue *queue, const GfiHost *host, size_t count) {
    while (queue->spare_count < count) {
        Node *node = gfi_alloc(host, sizeof *node, _Alignof(Node));
        if (!node) {
            return false;
        }
        keep_spare(queue, node);
    }
    return true;
}

static void put(Node *node, size_t slot, int32_t key, void *value) {
    size_t after = node->count++ - slot;
    memmove(&node->keys[slot + 1], &node->keys[slot], after * sizeof *node->keys);
    memmove(&node->values[slot + 1], &node->values[slot], after * sizeof *node->values);
    node->keys[slot] = key;
    node->values[slot] = value;
}

static void cut(Node *node, size_t slot) {
    size_t after = --node->count - slot;
    if (after) {
        memmove(&node->keys[slot], &node->keys[slot + 1], after * sizeof *node->keys);
        memmove(&node->values[slot], &node->values[slot + 1], after * sizeof *node->values);
    }
    node->keys[node->count] = INT32_MAX;
}

/* Puts an entry into a full node, and returns the new node that takes its upper half. */
static Node *split(GfiQueue *queue, Node *node, size_t slot, int32_t key, void *value) {
    enum { HALF = FANOUT / 2 };
    Node *upper = take_spare(queue);
    memcpy(upper->keys, &node->keys[HALF], HALF * sizeof *node->keys);
    memcpy(upper->values, &node->values[HALF], HALF * sizeof *node->values);
    upper->count = HALF;
    shorten(node, HALF);
    put(slot > HALF ? upper : node, slot > HALF ? slot - HALF : slot, key, value);
    return upper;
}

static void refresh_keys_above(const GfiQueue *queue, const Path *path, size_t level) {
    GFI_ASSUME(queue->height < MAX_LEVELS);
    for (; level < queue->height; level++) {
        path->nodes[level + 1]->keys[path->slots[level + 1]] = highest(path->nodes[level]);
    }
}

static bool add_priority(GfiQueue *queue, const GfiHost *host, const Path *path, int32_t key,
                         void *value) {
    size_t slot = path->slots[0];
    size_t level = 0;
    if (path->nodes[0]->count == FANOUT && !reserve_spares(queue, host, queue->height + 2)) {
        return false;
    }
    for (; path->nodes[level]->count == FANOUT; level++) {
        Node *lower = path->nodes[level];
        Node *upper = split(queue, lower, slot, key, value);
        if (level == queue->height) {
            queue->root = take_spare(queue);
            queue->height++;
            put(queue->root, 0, highest(lower), lower);
            put(queue->root, 1, highest(upper), upper);
            return true;
        }
        path->nodes[level + 1]->keys[path->slots[level + 1]] = highest(lower);
        slot = path->slots[level + 1] + 1;
        key = highest(upper);
        value = upper;
    }
    put(path->nodes[level], slot, key, value);
    refresh_keys_above(queue, path, level);
    return true;
}

bool gfi_queue_init(GfiQueue *queue, const GfiHost *host, size_t priorities) {
    /* Nodes start half full, and a split may need one on each level. */
    size_t nodes = priorities <= FANOUT ? 1 : priorities / (FANOUT / 2 - 1) + 4;
    if (!reserve_spares(queue, host, nodes)) {
        return false;
    }
    queue->root = take_spare(queue);
    queue->shape = 1;
    return true;
}

static GfiQueueLane *lane_of(GfiQueue *queue, int32_t priority) {
    return &queue->lanes[(uint32_t)priority % GFI_QUEUE_LANES];
}

GFI_INLINE void join_lane(GfiQueueLane *lane, GfiQueueItem *item, int32_t priority) {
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
    GfiQueueLane *lane = lane_of(queue, item->priority);
    size_t arrival = lane->arrivals;
    while (lane->latest[--arrival % GFI_QUEUE_LOOKAHEAD] != item) {
    }
    lane->latest[arrival % GFI_QUEUE_LOOKAHEAD] = NULL;
}

GFI_INLINE void follow_last(GfiQueueLane *lane, GfiQueueItem *item) {
    GfiQueueItem *last = *lane->entry;
    *lane->entry = item;
    item->next = last->next;
    item->previous = last;
    last->is_last = false;
    last->next = item->next->previous = item;
    join_lane(lane, item, lane->priority);
}

static GFI_NOINLINE bool search_and_add(GfiQueue *queue, const GfiHost *host, GfiQueueItem *item,
                                        int32_t priority) {
    GfiQueueLane *lane = lane_of(queue, priority);
    Path path;
    descend(queue, priority, &path);
    Node *leaf = path.nodes[0];
    size_t slot = path.slots[0];
    if (slot < leaf->count && leaf->keys[slot] == priority) {
        lane->entry = &leaf->values[slot];
        lane->shape = queue->shape;
        lane->priority = priority;
        follow_last(lane, item);
        return true;
    }
    if (!add_priority(queue, host, &path, priority, item)) {
        return false;
    }
    queue->shape++;
    item->next = item->previous = item;
    join_lane(lane, item, priority);
    return true;
}

bool gfi_queue_add(GfiQueue *queue, const GfiHost *host, GfiQueueItem *item, int32_t priority) {
    GfiQueueLane *lane = lane_of(queue, priority);
    if (lane->shape != queue->shape || lane->priority != priority) {
        return search_and_add(queue, host, item, priority);
    }
    follow_last(lane, item);
    return true;
}

/* Completes a path from `level` down, along the highest keys. That way needs no search. */
GFI_INLINE void descend_to_highest(Node *node, size_t level, Path *path) {
    for (; level > 0; level--) {
        path->nodes[level] = node;
        path->slots[level] = node->count - 1;
        node = node->values[node->count - 1];
    }
    path->nodes[0] = node;
    path->slots[0] = node->count - 1;
}

/* The way to a priority in use, which is most often the highest. */
GFI_INLINE void descend_to_known(const GfiQueue *queue, int32_t priority, Path *path) {
    if (priority == highest(queue->root)) {
        descend_to_highest(queue->root, queue->height, path);
    } else {
        descend(queue, priority, path);
    }
}

static GfiQueueItem *first_at(const Path *path) {
    return ((GfiQueueItem *)path->nodes[0]->values[path->slots[0]])->next;
}

GfiQueueItem *gfi_queue_first(const GfiQueue *queue) {
    if (!queue->root || !queue->root->count) {
        return NULL;
    }
    Path path;
    descend_to_highest(queue->root, queue->height, &path);
    return first_at(&path);
}

GfiQueueItem *gfi_queue_first_below(const GfiQueue *queue, int32_t priority) {
    Path path;
    descend_to_known(queue, priority, &path);
    size_t level = 0;
    while (path.slots[level] == 0) {
        if (level++ == queue->height) {
            return NULL;
        }
    }
    path.slots[level]--;
    if (level) {
        descend_to_highest(path.nodes[level]->values[path.slots[level]], level - 1, &path);
        for (size_t slot = path.nodes[0]->count; slot-- > 0;) {
            gfi_queue_prefetch(path.nodes[0]->values[slot]);
        }
        if (path.slots[1]) {
            prefetch_node(path.nodes[1]->values[path.slots[1] - 1]);
        }
    }
    return first_at(&path);
}

void gfi_queue_forget_last(GfiQueue *queue, const GfiQueueItem *item) {
    Path path;
    descend_to_known(queue, item->priority, &path);
    if (item->previous != item) {
        item->previous->is_last = true;
        path.nodes[0]->values[path.slots[0]] = item->previous;
        return;
    }
    queue->shape++;
    size_t level = 0;
    for (; level < queue->height && path.nodes[level]->count == 1; level++) {
        keep_spare(queue, path.nodes[level]);
    }
    cut(path.nodes[level], path.slots[level]);
    refresh_keys_above(queue, &path, level);
    while (queue->height && queue->root->count == 1) {
        Node *old_root = queue->root;
        queue->root = old_root->values[0];
        queue->height--;
        keep_spare(queue, old_root);
    }
}

void gfi_queue_destroy(GfiQueue *queue, const GfiHost *host) {
    gfi_free(host, queue->root, sizeof(Node));
    while (queue->spare_nodes) {
        gfi_free(host, take_spare(queue), sizeof(Node));
    }
    *queue = (GfiQueue){0};
}

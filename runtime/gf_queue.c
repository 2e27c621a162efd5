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
static size_t rank(const Node *node, int32_t priority) {
    uint32_t below = 0;
    for (size_t slot = 0; slot < FANOUT; slot++) {
        below += node->keys[slot] < priority;
    }
    return below;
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
    for (; level < queue->height; level++) {
        path->nodes[level + 1]->keys[path->slots[level + 1]] = highest(path->nodes[level]);
    }
}

static GFI_NOINLINE bool add_priority(GfiQueue *queue, const GfiHost *host, const Path *path,
                                      int32_t key, void *value) {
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

bool gfi_queue_add(GfiQueue *queue, const GfiHost *host, GfiQueueItem *item, int32_t priority) {
    if (GFI_UNLIKELY(!queue->root)) {
        if (!reserve_spares(queue, host, 1)) {
            return false;
        }
        queue->root = take_spare(queue);
    }
    Path path;
    descend(queue, priority, &path);
    Node *leaf = path.nodes[0];
    size_t slot = path.slots[0];
    GfiQueueItem *previous = slot < leaf->count ? leaf->values[slot] : NULL;
    GfiQueueItem **link = previous ? &previous->next : &queue->first;
    GfiQueueItem *next = *link;
    if (previous && leaf->keys[slot] == priority) {
        leaf->values[slot] = item;
    } else if (!add_priority(queue, host, &path, priority, item)) {
        return false;
    }
    item->next = next;
    item->previous = previous;
    item->priority = priority;
    *link = item;
    if (next) {
        next->previous = item;
    }
    return true;
}

/* The way to the highest priority needs no search, and it is the one that leaves most often. */
static void descend_to_highest(const GfiQueue *queue, Path *path) {
    Node *node = queue->root;
    for (size_t level = queue->height; level > 0; level--) {
        path->nodes[level] = node;
        path->slots[level] = node->count - 1;
        node = node->values[node->count - 1];
    }
    path->nodes[0] = node;
    path->slots[0] = node->count - 1;
}

void gfi_queue_forget_last(GfiQueue *queue, const GfiQueueItem *item) {
    Path path;
    if (!item->previous) {
        descend_to_highest(queue, &path);
    } else {
        descend(queue, item->priority, &path);
        if (item->previous->priority == item->priority) {
            path.nodes[0]->values[path.slots[0]] = item->previous;
            return;
        }
    }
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

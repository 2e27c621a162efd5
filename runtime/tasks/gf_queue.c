#include "gf_queue.h"

#include <string.h>

enum {
    GFI_QUEUE_FEW = 32,       /* Up to this many are sorted by insertion. */
    GFI_QUEUE_DIGIT_BITS = 9, /* A radix pass writes to at most 2^9 places at once. */
    GFI_QUEUE_SLACK = 64      /* Stale entries that are never worth a compaction. */
};

static size_t gfi_queue_room(size_t tasks) {
    return GFI_QUEUE_ROOM_PER_TASK * tasks;
}

bool gfi_queue_reserve(GfiQueue *queue, const GfiHost *host, size_t tasks) {
    if (tasks <= queue->capacity) {
        return true;
    }
    tasks = tasks > 2 * queue->capacity ? tasks : 2 * queue->capacity;
    GfiQueueEntry *entries =
        gfi_alloc_array(host, gfi_queue_room(tasks), sizeof *entries, _Alignof(GfiQueueEntry));
    if (!entries) {
        return false;
    }
    if (queue->entries) {
        memcpy(entries, queue->entries, queue->count * sizeof *entries);
        gfi_free(host, queue->entries, gfi_queue_room(queue->capacity) * sizeof *entries);
    }
    queue->entries = entries;
    queue->capacity = tasks;
    return true;
}

void gfi_queue_destroy(GfiQueue *queue, const GfiHost *host) {
    gfi_free(host, queue->entries, gfi_queue_room(queue->capacity) * sizeof *queue->entries);
    *queue = (GfiQueue){0};
}

/* ---- Sorting. Every step keeps ties in order. ---- */

static void gfi_queue_insertion_sort(GfiQueueEntry *entries, size_t count) {
    for (size_t next = 1; next < count; next++) {
        GfiQueueEntry entry = entries[next];
        size_t place = next;
        for (; place && entries[place - 1].key > entry.key; place--) {
            entries[place] = entries[place - 1];
        }
        entries[place] = entry;
    }
}

/* Orders by the digit of `key - least` that has `bits` bits above `shift`. */
static void gfi_queue_radix_pass(const GfiQueueEntry *from, GfiQueueEntry *to, size_t count,
                                 uint64_t least, unsigned shift, unsigned bits) {
    uint32_t places[1 << GFI_QUEUE_DIGIT_BITS];
    size_t mask = ((size_t)1 << bits) - 1;
    memset(places, 0, (mask + 1) * sizeof *places);
    for (size_t i = 0; i < count; i++) {
        places[(from[i].key - least) >> shift & mask]++;
    }
    for (uint32_t digit = 0, before = 0; digit <= mask; digit++) {
        uint32_t these = places[digit];
        places[digit] = before;
        before += these;
    }
    for (size_t i = 0; i < count; i++) {
        to[places[(from[i].key - least) >> shift & mask]++] = from[i];
    }
}

/* Returns where the sorted entries are: in place, or in as many entries right behind them. */
static GfiQueueEntry *gfi_queue_sort(GfiQueueEntry *entries, size_t count) {
    size_t in_order = 1;
    while (in_order < count && entries[in_order - 1].key <= entries[in_order].key) {
        in_order++;
    }
    if (in_order >= count) {
        return entries;
    }
    if (count <= GFI_QUEUE_FEW) {
        gfi_queue_insertion_sort(entries, count);
        return entries;
    }
    uint64_t least = UINT64_MAX, most = 0;
    for (size_t i = 0; i < count; i++) {
        least = entries[i].key < least ? entries[i].key : least;
        most = entries[i].key > most ? entries[i].key : most;
    }
    unsigned width = 1;
    while (width < 64 && (most - least) >> width) {
        width++;
    }
    unsigned passes = (width + GFI_QUEUE_DIGIT_BITS - 1) / GFI_QUEUE_DIGIT_BITS;
    unsigned bits = (width + passes - 1) / passes;
    GfiQueueEntry *spare = entries + count;
    for (unsigned shift = 0; shift < width; shift += bits) {
        gfi_queue_radix_pass(entries, spare, count, least, shift, bits);
        GfiQueueEntry *written = spare;
        spare = entries;
        entries = written;
    }
    return entries;
}

/* ---- Runs ---- */

static size_t gfi_queue_length(GfiQueueRun run) {
    return run.end - run.begin;
}

/* Moves the live entries of [from, end) down to `to`, and returns where they then end. */
static uint32_t gfi_queue_slide(GfiQueueEntry *entries, const uint32_t *generations, uint32_t to,
                                size_t from, size_t end) {
    for (; from < end; from++) {
        GfiQueueEntry entry = entries[from];
        entries[to] = entry;
        to += generations[entry.slot] == entry.generation;
    }
    return to;
}

/* Writes a walk's position back to its runs, so that the next peek chooses among them again. */
static void gfi_queue_leave_run(GfiQueueWalk *walk) {
    if (walk->run < walk->run_count) {
        walk->rest[walk->run].begin = (uint32_t)walk->at;
    }
}

void gfi_queue_compact(GfiQueue *queue, const uint32_t *generations) {
    GfiQueueWalk *pass = &queue->pass;
    uint32_t count = 0;
    gfi_queue_leave_run(pass);
    for (size_t i = 0; i < queue->run_count; i++) {
        GfiQueueRun run = queue->runs[i], *rest = &pass->rest[i];
        size_t passed = pass->run_count ? rest->begin : run.begin;
        queue->runs[i].begin = count;
        rest->begin = gfi_queue_slide(queue->entries, generations, count, run.begin, passed);
        count = gfi_queue_slide(queue->entries, generations, rest->begin, passed, run.end);
        queue->runs[i].end = rest->end = count;
    }
    if (pass->run < pass->run_count) {
        pass->at = pass->rest[pass->run].begin;
        pass->end = pass->rest[pass->run].end;
    }
    queue->count = gfi_queue_slide(queue->entries, generations, count, queue->sorted, queue->count);
    queue->sorted = count;
}

/* Merges the last run into the one before it, from the back, so that what is in order stays put. */
static void gfi_queue_merge_last(GfiQueue *queue, const uint32_t *generations) {
    GfiQueueRun *newer = &queue->runs[queue->run_count - 1], *older = newer - 1;
    if (queue->count + gfi_queue_length(*newer) > gfi_queue_room(queue->capacity)) {
        gfi_queue_compact(queue, generations);
    }
    GfiQueueEntry *entries = queue->entries, *copy = entries + queue->count;
    size_t left = gfi_queue_length(*newer), from = older->end;
    memcpy(copy, entries + newer->begin, left * sizeof *copy);
    older->end += (uint32_t)left;
    while (left && from > older->begin) {
        size_t is_older = entries[from - 1].key > copy[left - 1].key;
        const GfiQueueEntry *last = is_older ? &entries[from - 1] : &copy[left - 1];
        entries[from + left - 1] = *last;
        from -= is_older;
        left -= 1 - is_older;
    }
    memcpy(entries + from, copy, left * sizeof *copy);
    queue->count = queue->sorted = older->end;
    queue->run_count--;
}

static bool gfi_queue_should_merge(const GfiQueue *queue) {
    GfiQueueRun older = queue->runs[queue->run_count - 2];
    GfiQueueRun newer = queue->runs[queue->run_count - 1];
    return gfi_queue_length(older) <= 2 * gfi_queue_length(newer) || !gfi_queue_length(newer) ||
           queue->entries[older.end - 1].key <= queue->entries[newer.begin].key;
}

static void gfi_queue_settle_arrivals(GfiQueue *queue, const uint32_t *generations) {
    size_t count = queue->count - queue->sorted;
    size_t begin = (size_t)(gfi_queue_sort(queue->entries + queue->sorted, count) - queue->entries);
    queue->count = queue->sorted = begin + count;
    queue->runs[queue->run_count++] = (GfiQueueRun){(uint32_t)begin, (uint32_t)queue->count};
    while (queue->run_count > 1 && gfi_queue_should_merge(queue)) {
        gfi_queue_merge_last(queue, generations);
    }
}

/* ---- Walks ---- */

static void gfi_queue_walk_runs(const GfiQueue *queue, GfiQueueWalk *walk) {
    walk->at = walk->end = 0;
    walk->bound = 0;
    walk->run = GFI_QUEUE_RUNS;
    walk->run_count = queue->run_count;
    for (size_t i = 0; i < queue->run_count; i++) {
        walk->rest[i] = queue->runs[i];
    }
}

void gfi_queue_begin_pass(GfiQueue *queue, const uint32_t *generations, size_t live) {
    if (queue->count > 4 * live + GFI_QUEUE_SLACK) {
        gfi_queue_compact(queue, generations);
    }
    if (queue->count > queue->sorted) {
        gfi_queue_settle_arrivals(queue, generations);
    }
    gfi_queue_walk_runs(queue, &queue->pass);
}

void gfi_queue_end_pass(GfiQueue *queue, const uint32_t *generations, bool keep_live) {
    GfiQueueWalk *pass = &queue->pass;
    gfi_queue_leave_run(pass);
    queue->run_count = 0;
    for (size_t i = 0; i < pass->run_count; i++) {
        GfiQueueRun rest = pass->rest[i];
        /* What is kept moves up against the rest, so the cost follows what the pass saw. */
        for (size_t from = rest.begin; keep_live && from > queue->runs[i].begin; from--) {
            GfiQueueEntry entry = queue->entries[from - 1];
            if (generations[entry.slot] == entry.generation) {
                queue->entries[--rest.begin] = entry;
            }
        }
        if (gfi_queue_length(rest)) {
            queue->runs[queue->run_count++] = rest;
        }
    }
    pass->run_count = 0;
    if (queue->count == queue->sorted) {
        queue->count = queue->sorted = queue->run_count ? queue->runs[queue->run_count - 1].end : 0;
    }
}

void gfi_queue_begin_walk(const GfiQueue *queue, GfiQueueWalk *walk) {
    size_t count = queue->count - queue->sorted;
    gfi_queue_walk_runs(queue, walk);
    if (count) {
        GfiQueueEntry *arrivals = queue->entries + queue->sorted;
        memmove(arrivals, gfi_queue_sort(arrivals, count), count * sizeof *arrivals);
        walk->rest[walk->run_count++] =
            (GfiQueueRun){(uint32_t)queue->sorted, (uint32_t)queue->count};
    }
}

bool gfi_queue_turn(const GfiQueue *queue, GfiQueueWalk *walk) {
    size_t best = GFI_QUEUE_RUNS;
    uint64_t least = UINT64_MAX, bound = UINT64_MAX;
    gfi_queue_leave_run(walk);
    for (size_t i = 0; i < walk->run_count; i++) {
        if (!gfi_queue_length(walk->rest[i])) {
            continue;
        }
        uint64_t key = queue->entries[walk->rest[i].begin].key;
        if (key < least) {
            bound = least; /* An earlier run, which wins a tie. */
            least = key;
            best = i;
        } else if (key < bound) {
            bound = key + 1; /* A later run, which loses one. */
        }
    }
    if (best == GFI_QUEUE_RUNS) {
        return false;
    }
    walk->at = walk->rest[best].begin;
    walk->end = walk->rest[best].end;
    walk->bound = bound;
    walk->run = best;
    return true;
}

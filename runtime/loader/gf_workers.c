#include "gf_workers.h"

#include <string.h>

static GfiRead *gfi_read_of(GfiReadLink *link) {
    return (GfiRead *)(void *)link;
}

static bool gfi_is_empty(const GfiReadLink *list) {
    return list->next == list;
}

static void gfi_workers_enqueue(GfiRead *read, GfiReadLink *after, GfiReadState state) {
    read->link = (GfiReadLink){after, after->next};
    after->next->previous = &read->link;
    after->next = &read->link;
    read->state = state;
}

static void gfi_workers_dequeue(GfiRead *read) {
    if (read->state == GFI_READ_AHEAD || read->state == GFI_READ_URGENT) {
        read->link.previous->next = read->link.next;
        read->link.next->previous = read->link.previous;
        read->state = GFI_READ_IDLE;
    }
}

static size_t gfi_bytes_of(const GfiRead *read) {
    return read->payload.data ? read->payload.header.payload_size : 0;
}

static size_t gfi_lane_of(const GfiRead *read) {
    return read->level < GFI_READ_LANES ? read->level : GFI_READ_LANES - 1;
}

void gfi_read_perform(GfiRead *read, GfiFolders *folders) {
    GfError error;
    read->result = gfi_payload_read(read->source, folders, read->path, &read->payload, &error);
    if (read->result != GF_OK) {
        size_t size = strlen(error.message) + 1;
        char *message = gfi_alloc(&read->source->host, size, 1);
        read->message = message ? memcpy(message, error.message, size) : NULL;
    }
}

void gfi_read_discard(GfiRead *read) {
    gfi_payload_free(read->source, &read->payload);
    if (read->message) {
        gfi_free(&read->source->host, read->message, strlen(read->message) + 1);
        read->message = NULL;
    }
}

/* Each lane has a share of the limit to itself, so that one full of large files stops no other. */
static GfiRead *gfi_next_read(GfiWorkers *workers) {
    if (!gfi_is_empty(&workers->urgent)) {
        return gfi_read_of(workers->urgent.next);
    }
    size_t total = 0;
    for (size_t lane = 0; lane < GFI_READ_LANES; lane++) {
        total += workers->ready_bytes[lane];
    }
    for (size_t lane = GFI_READ_LANES; lane-- > 0;) {
        GfiRead *read =
            gfi_is_empty(&workers->ahead[lane]) ? NULL : gfi_read_of(workers->ahead[lane].next);
        if (read && (total < read->ahead_limit ||
                     workers->ready_bytes[lane] < read->ahead_limit / GFI_READ_LANES)) {
            return read;
        }
    }
    return NULL;
}

static void gfi_run_worker(void *argument) {
    GfiWorkers *workers = argument;
    GfiFolders folders = {
        .listings = {0}}; /* It outlasts managers, so it uses no allocator of theirs. */
    gfi_mutex_lock(&workers->mutex);
    while (!workers->closing) {
        GfiRead *read = gfi_next_read(workers);
        if (!read) {
            gfi_condition_wait(&workers->work, &workers->mutex);
            continue;
        }
        gfi_workers_dequeue(read);
        read->state = GFI_READ_BUSY;
        gfi_mutex_unlock(&workers->mutex);
        gfi_read_perform(read, &folders);
        gfi_mutex_lock(&workers->mutex);
        read->state = GFI_READ_READY;
        workers->ready_bytes[gfi_lane_of(read)] += gfi_bytes_of(read);
    }
    gfi_mutex_unlock(&workers->mutex);
    gfi_folders_clear(&folders);
}

static bool gfi_make_locks(GfiWorkers *workers) {
    if (!gfi_mutex_init(&workers->mutex)) {
        return false;
    }
    if (!gfi_condition_init(&workers->work)) {
        gfi_mutex_destroy(&workers->mutex);
        return false;
    }
    return true;
}

GfResult gfi_workers_init(GfiWorkers *workers, const GfiHost *host, size_t count) {
    *workers = (GfiWorkers){.urgent = {&workers->urgent, &workers->urgent}};
    for (GfiReadLink *lane = workers->ahead; lane < workers->ahead + GFI_READ_LANES; lane++) {
        *lane = (GfiReadLink){lane, lane};
    }
    if (count == 0) {
        return GF_OK;
    }
    GfiThread *threads = gfi_alloc_array(host, count, sizeof *threads, _Alignof(GfiThread));
    if (!threads || !gfi_make_locks(workers)) {
        gfi_free(host, threads, count * sizeof *threads);
        return GF_ERR_OUT_OF_MEMORY;
    }
    workers->threads = threads;
    workers->room = count;
    while (workers->count < count &&
           gfi_thread_start(&threads[workers->count], gfi_run_worker, workers)) {
        workers->count++;
    }
    return GF_OK;
}

void gfi_workers_destroy(GfiWorkers *workers, const GfiHost *host) {
    if (!workers->threads) {
        return;
    }
    gfi_mutex_lock(&workers->mutex);
    workers->closing = true;
    gfi_mutex_unlock(&workers->mutex);
    gfi_condition_wake_all(&workers->work);
    for (size_t i = 0; i < workers->count; i++) {
        gfi_thread_join(&workers->threads[i]);
    }
    gfi_condition_destroy(&workers->work);
    gfi_mutex_destroy(&workers->mutex);
    gfi_free(host, workers->threads, workers->room * sizeof *workers->threads);
    *workers = (GfiWorkers){.threads = NULL};
}

void gfi_workers_urge(GfiWorkers *workers, GfiRead *read, int32_t priority) {
    if (workers->count == 0) {
        return;
    }
    gfi_mutex_lock(&workers->mutex);
    bool moves = read->state < GFI_READ_URGENT ||
                 (read->state == GFI_READ_URGENT && read->priority < priority);
    if (moves) {
        gfi_workers_dequeue(read);
        GfiReadLink *after = workers->urgent.previous;
        while (after != &workers->urgent && gfi_read_of(after)->priority < priority) {
            after = after->previous;
        }
        read->priority = priority;
        gfi_workers_enqueue(read, after, GFI_READ_URGENT);
    }
    gfi_mutex_unlock(&workers->mutex);
    if (moves) {
        gfi_condition_wake_one(&workers->work);
    }
}

void gfi_workers_suggest(GfiWorkers *workers, GfiRead *read) {
    gfi_mutex_lock(&workers->mutex);
    if (read->state == GFI_READ_IDLE) {
        gfi_workers_enqueue(read, workers->ahead[gfi_lane_of(read)].previous, GFI_READ_AHEAD);
    }
    gfi_mutex_unlock(&workers->mutex);
}

void gfi_workers_wake(GfiWorkers *workers) {
    gfi_mutex_lock(&workers->mutex);
    bool has_work = gfi_next_read(workers) != NULL;
    gfi_mutex_unlock(&workers->mutex);
    if (has_work) {
        gfi_condition_wake_all(&workers->work);
    }
}

bool gfi_workers_have_read(GfiWorkers *workers, const GfiRead *read) {
    gfi_mutex_lock(&workers->mutex);
    bool ready = read->state == GFI_READ_READY;
    gfi_mutex_unlock(&workers->mutex);
    return ready;
}

bool gfi_workers_withdraw(GfiWorkers *workers, GfiRead *read) {
    if (workers->count == 0) {
        return true;
    }
    gfi_mutex_lock(&workers->mutex);
    gfi_workers_dequeue(read);
    if (read->state == GFI_READ_READY) {
        workers->ready_bytes[gfi_lane_of(read)] -= gfi_bytes_of(read);
        read->state = GFI_READ_IDLE;
    }
    bool idle = read->state == GFI_READ_IDLE;
    gfi_mutex_unlock(&workers->mutex);
    return idle;
}

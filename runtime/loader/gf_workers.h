/* Internal: the threads that read and decompress content files for the load agent. */
#ifndef GF_WORKERS_H
#define GF_WORKERS_H

#include "gf_thread.h"
#include "gf_xnb.h"

GFI_BEGIN_C

/* Reads that are not urgent wait in lanes, by how deep their files lie below a task's own. A load
 * needs its deepest files first, so the deepest lane goes first. */
enum { GFI_READ_LANES = 4, GFI_MAX_WORKERS = 64 };

typedef enum GfiReadState {
    GFI_READ_IDLE,
    GFI_READ_AHEAD,
    GFI_READ_URGENT,
    GFI_READ_BUSY,
    GFI_READ_READY
} GfiReadState;

typedef struct GfiReadLink {
    struct GfiReadLink *previous, *next;
} GfiReadLink;

/* Unless it is idle, only gfi_workers_* may touch it. */
typedef struct GfiRead {
    GfiReadLink link;
    GfiReadState state;
    int32_t priority;
    size_t level;       /* 0 for a task's own file. */
    size_t ahead_limit; /* It is not read ahead while this many bytes wait to be parsed. */
    const char *path;
    const GfiSource *source;
    GfiPayload payload;
    GfResult result;
    char *message; /* Of a failure. NULL if there was no memory for it. */
} GfiRead;

typedef struct GfiWorkers {
    GfiThread *threads;
    size_t count, room; /* With a count of 0, the caller does the reading. */
    GfiMutex mutex;
    GfiCondition work;
    GfiReadLink urgent, ahead[GFI_READ_LANES];
    size_t ready_bytes[GFI_READ_LANES];
    bool closing;
} GfiWorkers;

/* Starts as many of `count` threads as the system gives, which may be none. */
GfResult gfi_workers_init(GfiWorkers *workers, const GfiHost *host, size_t count);

/* Waits for the reads that are under way. */
void gfi_workers_destroy(GfiWorkers *workers, const GfiHost *host);

/* Says that a read is needed now, ahead of those with lower priorities. */
void gfi_workers_urge(GfiWorkers *workers, GfiRead *read, int32_t priority);

/* Queues an idle read for when none is urgent. There must be workers. */
void gfi_workers_suggest(GfiWorkers *workers, GfiRead *read);

/* Has the workers go on with the suggested reads, now that more are queued or some were taken. */
void gfi_workers_wake(GfiWorkers *workers);

/* Whether a read has its payload or its failure. If so, workers no longer touch it. */
bool gfi_workers_have_read(GfiWorkers *workers, const GfiRead *read);

/* Makes a read idle, unless a worker is at it. */
bool gfi_workers_withdraw(GfiWorkers *workers, GfiRead *read);

/* Each is for an idle read. The first does the reading on the caller's thread. */
void gfi_read_perform(GfiRead *read, GfiFolders *folders);
void gfi_read_discard(GfiRead *read);

GFI_END_C

#endif

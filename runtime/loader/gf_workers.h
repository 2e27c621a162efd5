/* Internal: the threads that read and decompress content files for the load agent. */
#ifndef GF_WORKERS_H
#define GF_WORKERS_H

#include "gf_thread.h"
#include "gf_xnb.h"

GFI_BEGIN_C

/* Nothing more is read ahead while this many bytes wait to be parsed. */
enum { GFI_READ_AHEAD_BYTES = 64 << 20, GFI_MAX_WORKERS = 64 };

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
    const char *path;
    GfiSource source; /* A copy, as the manager may be gone before a cancelled read ends. */
    GfiPayload payload;
    GfError error;
} GfiRead;

typedef struct GfiWorkers {
    GfiThread *threads;
    size_t count, room; /* With a count of 0, the caller of gfi_workers_take does the reading. */
    GfiMutex mutex;
    GfiCondition work;
    GfiReadLink urgent, ahead;
    size_t ready_bytes;
    bool closing;
} GfiWorkers;

/* Starts as many of `count` threads as the system gives, which may be none. */
GfResult gfi_workers_init(GfiWorkers *workers, const GfiHost *host, size_t count);

/* Waits for the reads that are under way. */
void gfi_workers_destroy(GfiWorkers *workers, const GfiHost *host);

/* Says that a read is needed now, ahead of those with lower priorities. */
void gfi_workers_urge(GfiWorkers *workers, GfiRead *read, int32_t priority);

/* If an urged read has its payload or its error, makes it idle and returns true. */
bool gfi_workers_take(GfiWorkers *workers, GfiRead *read);

/* Replaces the reads to make when none is urgent. It skips those that are further along. */
void gfi_workers_plan(GfiWorkers *workers, GfiRead *const *reads, size_t count);

/* Makes a read idle, unless a worker is at it. The payload is the caller's to free. */
bool gfi_workers_withdraw(GfiWorkers *workers, GfiRead *read);

GFI_END_C

#endif

/* Internal: a task pool's network thread. Lookups, TLS and writing all happen there, so that the
 * updating thread only ever waits for a short lock. */
#ifndef GF_NETWORK_H
#define GF_NETWORK_H

#include "gf_agent.h"
#include "gf_http.h"
#include "gf_thread.h"

GFI_BEGIN_C

typedef struct GfiNetwork {
    GfiHost host;
    const GfiHttp *http; /* NULL unless the thread runs. */
    void *client;
    char *ca_file;
    double timeout;
    size_t max_response_size;
    GfiThread thread;
    GfiMutex mutex;
    GfiTransfer *submitted; /* Newest first. This and `closing` are under the mutex. */
    bool closing;
    GfiTransfer *active;  /* The network thread's. */
    GfiTransfer *dropped; /* The updating thread's: told to stop, and not yet finished. */
} GfiNetwork;

/* `network` is zeroed. */
GfResult gfi_network_init(GfiNetwork *network, const GfiTasks *tasks, const GfTasksConfig *config,
                          const GfiHttp *http);

/* Every transfer must have been dropped. */
void gfi_network_destroy(GfiNetwork *network);

/* Frees the dropped transfers that the thread has let go of. */
void gfi_network_collect(GfiNetwork *network);

void gfi_network_submit(GfiNetwork *network, GfiTransfer *transfer);

/* Refreshes `transfer->seen`, and counts `real_dt` towards the timeout. After success, or failure,
 * which it copies to `error`, the whole transfer is the caller's to read. */
GfiEvent gfi_network_poll(GfiNetwork *network, GfiTransfer *transfer, float real_dt,
                          GfError *error);

/* Frees a transfer: now, or once the thread has stopped it. */
void gfi_network_drop(GfiNetwork *network, GfiTransfer *transfer);

GFI_END_C

#endif

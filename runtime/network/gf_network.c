#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif
#include "gf_network.h"

#include <signal.h>
#include <string.h>

/* ---- The network thread ---- */

/* Writing to a closed socket must not end the game, and its own handlers are not ours to change. */
static void gfi_block_broken_pipes(void) {
#ifndef _WIN32
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGPIPE);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
#endif
}

static void gfi_begin_attempt(GfiNetwork *network, GfiTransfer *transfer) {
    transfer->head_ended = transfer->accepted = transfer->again = false;
    if (transfer->kind->prepare) {
        transfer->kind->prepare(transfer);
    }
    if (transfer->error.code == GF_OK) {
        network->http->add(network->client, transfer, network->ca_file);
    }
    transfer->ended = transfer->error.code != GF_OK;
}

/* Returns whether the transfer is over. Only a timeout is ever heard of; the other reason to stop
 * is that the task is gone. */
static bool gfi_network_settle(GfiNetwork *network, GfiTransfer *transfer) {
    if (gfi_atomic_load(&transfer->stop)) {
        gfi_transfer_fail(transfer, GF_ERR_TIMEOUT,
                          transfer->kind->times_silence ? "the server was silent for %g seconds"
                                                        : "the request took over %g seconds",
                          network->timeout);
        transfer->ended = true;
    }
    while (transfer->ended) {
        network->http->remove(network->client, transfer);
        gfi_transfer_accept(transfer);
        if (!transfer->again || transfer->error.code != GF_OK) {
            if (!transfer->accepted) {
                gfi_transfer_fail(transfer, GF_ERR_TIMEOUT, "the response came too late");
            }
            transfer->kind->conclude(transfer);
            return true;
        }
        gfi_begin_attempt(network, transfer);
    }
    return false;
}

static void gfi_settle_all(GfiNetwork *network) {
    for (GfiTransfer **link = &network->active; *link;) {
        GfiTransfer *transfer = *link;
        if (gfi_network_settle(network, transfer)) {
            *link = transfer->next;
            gfi_atomic_store(&transfer->finished, 1);
        } else {
            gfi_mutex_lock(&network->mutex);
            transfer->shown = transfer->progress;
            gfi_mutex_unlock(&network->mutex);
            link = &transfer->next;
        }
    }
}

static void gfi_begin_all(GfiNetwork *network, GfiTransfer *newest) {
    GfiTransfer *oldest = NULL;
    for (GfiTransfer *next; newest; newest = next) {
        next = newest->next;
        newest->next = oldest;
        oldest = newest;
    }
    for (GfiTransfer *next; oldest; oldest = next) {
        next = oldest->next;
        oldest->next = network->active;
        network->active = oldest;
        if (!gfi_atomic_load(&oldest->stop)) {
            gfi_begin_attempt(network, oldest);
        }
    }
}

static void gfi_run_network(void *argument) {
    GfiNetwork *network = argument;
    gfi_block_broken_pipes();
    for (;;) {
        gfi_mutex_lock(&network->mutex);
        GfiTransfer *submitted = network->submitted;
        bool closing = network->closing;
        network->submitted = NULL;
        gfi_mutex_unlock(&network->mutex);
        /* Stopping comes first, so that a cancelled download has closed the file that the next
         * one opens. */
        gfi_settle_all(network);
        if (closing) {
            return;
        }
        gfi_begin_all(network, submitted);
        network->http->run(network->client);
        gfi_settle_all(network);
        network->http->wait(network->client);
    }
}

/* ---- The updating thread ---- */

static void gfi_free_settings(GfiNetwork *network) {
    GfiHost host = network->host;
    if (network->ca_file) {
        gfi_free(&host, network->ca_file, strlen(network->ca_file) + 1);
    }
    *network = (GfiNetwork){.host = host};
}

static GfResult gfi_start_thread(GfiNetwork *network, const GfiHttp *http) {
    if (!gfi_mutex_init(&network->mutex)) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    network->http = http;
    network->client = http->open();
    if (network->client && gfi_thread_start(&network->thread, gfi_run_network, network)) {
        return GF_OK;
    }
    gfi_mutex_destroy(&network->mutex);
    if (!network->client) {
        return gfi_report(&network->host, GF_ERR_NETWORK, "libcurl could not be set up");
    }
    http->close(network->client);
    return gfi_report(&network->host, GF_ERR_UNSUPPORTED, "a network agent needs a thread");
}

GfResult gfi_network_init(GfiNetwork *network, const GfiTasks *tasks, const GfTasksConfig *config,
                          const GfiHttp *http) {
    GfTasksConfig given = config ? *config : (GfTasksConfig){0};
    network->host = tasks->slab.host;
    if (!(given.timeout_seconds >= 0)) {
        return gfi_report(&network->host, GF_ERR_INVALID_ARGUMENT,
                          "config.timeout_seconds must be 0 or more");
    }
    network->timeout = given.timeout_seconds > 0 ? given.timeout_seconds : 30;
    network->max_response_size = given.max_response_size ? given.max_response_size : 16 << 20;
    if (given.ca_file) {
        char *cursor = gfi_alloc(&network->host, strlen(given.ca_file) + 1, 1);
        if (!cursor) {
            return GF_ERR_OUT_OF_MEMORY;
        }
        network->ca_file = gfi_put_text(&cursor, given.ca_file);
    }
    GfResult result = gfi_start_thread(network, http);
    if (result != GF_OK) {
        gfi_free_settings(network);
    }
    return result;
}

void gfi_network_destroy(GfiNetwork *network) {
    if (!network->http) {
        return;
    }
    gfi_mutex_lock(&network->mutex);
    network->closing = true;
    gfi_mutex_unlock(&network->mutex);
    network->http->wake(network->client);
    gfi_thread_join(&network->thread);
    for (GfiTransfer *next; network->dropped; network->dropped = next) {
        next = network->dropped->next_dropped;
        gfi_transfer_free(&network->host, network->dropped);
    }
    network->http->close(network->client);
    gfi_mutex_destroy(&network->mutex);
    gfi_free_settings(network);
}

void gfi_network_collect(GfiNetwork *network) {
    for (GfiTransfer **link = &network->dropped; *link;) {
        GfiTransfer *transfer = *link;
        if (gfi_atomic_load(&transfer->finished)) {
            *link = transfer->next_dropped;
            gfi_transfer_free(&network->host, transfer);
        } else {
            link = &transfer->next_dropped;
        }
    }
}

void gfi_network_submit(GfiNetwork *network, GfiTransfer *transfer) {
    if (transfer->error.code != GF_OK) {
        transfer->finished = 1;
        return;
    }
    transfer->submitted = true;
    gfi_mutex_lock(&network->mutex);
    transfer->next = network->submitted;
    network->submitted = transfer;
    gfi_mutex_unlock(&network->mutex);
    network->http->wake(network->client);
}

static void gfi_network_stop(GfiNetwork *network, GfiTransfer *transfer) {
    if (gfi_atomic_replace(&transfer->stop, 0, 1)) {
        network->http->wake(network->client);
    }
}

GfiEvent gfi_network_poll(GfiNetwork *network, GfiTransfer *transfer, float real_dt,
                          GfError *error) {
    GfiTransferProgress before = transfer->seen;
    if (gfi_atomic_load(&transfer->finished)) {
        transfer->seen = transfer->progress;
        *error = transfer->error;
        return error->code == GF_OK ? GFI_EVENT_SUCCESS : GFI_EVENT_FAILURE;
    }
    gfi_mutex_lock(&network->mutex);
    transfer->seen = transfer->shown;
    gfi_mutex_unlock(&network->mutex);
    if (transfer->kind->times_silence && transfer->seen.heard != before.heard) {
        transfer->waited = 0;
    } else if (real_dt > 0) {
        transfer->waited += real_dt;
    }
    /* The failure waits for the thread to agree, so that nothing is written after it. */
    if (transfer->waited >= network->timeout) {
        gfi_network_stop(network, transfer);
    }
    bool moved = transfer->seen.received != before.received || transfer->seen.total != before.total;
    return moved ? GFI_EVENT_PROGRESS : GFI_EVENT_NONE;
}

void gfi_network_drop(GfiNetwork *network, GfiTransfer *transfer) {
    if (!transfer->submitted || gfi_atomic_load(&transfer->finished)) {
        gfi_transfer_free(&network->host, transfer);
        return;
    }
    transfer->next_dropped = network->dropped;
    network->dropped = transfer;
    gfi_network_stop(network, transfer);
}

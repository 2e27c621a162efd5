#if !defined(_WIN32) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L
#endif
#include "gf_network.h"

#include <signal.h>
#include <string.h>

#include "gf_attempt.h"
#include "gf_seconds.h"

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

static void gfi_run_storer(void *argument) {
    GfiTransfer *transfer = argument;
    transfer->kind->store(transfer);
    gfi_atomic_store(&transfer->stored, 1);
    transfer->network->http->wake(transfer->network->client);
}

static void gfi_begin_storing(GfiTransfer *transfer) {
    transfer->stored = 0;
    transfer->phase = GFI_TRANSFER_STORING;
    if (!gfi_thread_start(&transfer->storer, gfi_run_storer, transfer)) {
        gfi_transfer_fail(transfer, GF_ERR_OUT_OF_MEMORY,
                          "no thread could start to store the file");
        transfer->phase = GFI_TRANSFER_OVER;
    }
}

static void gfi_wait_for_attempt(GfiTransfer *transfer, double seconds) {
    gfi_attempt_reset(transfer);
    transfer->wake_at = gfi_seconds() + seconds;
    transfer->phase = GFI_TRANSFER_WAITING;
}

static void gfi_retry_or_give_up(GfiNetwork *network, GfiTransfer *transfer) {
    double delay = gfi_attempt_delay(transfer, network->http);
    if (delay < 0) {
        transfer->phase = GFI_TRANSFER_OVER;
    } else {
        transfer->progress.retried++;
        gfi_wait_for_attempt(transfer, delay);
    }
}

/* Such a download keeps its file locked until the disk has answered. */
static bool gfi_removed_one_is_storing(const GfiNetwork *network) {
    for (const GfiTransfer *each = network->active; each; each = each->next) {
        if (each->phase == GFI_TRANSFER_STORING && gfi_atomic_load(&each->stop)) {
            return true;
        }
    }
    return false;
}

static void gfi_begin_exchange(GfiNetwork *network, GfiTransfer *transfer) {
    transfer->exchange = (GfiExchange){0};
    transfer->progress.heard++;
    if (transfer->route.redirects == 0) {
        transfer->progress.status = 0;
    }
    if (transfer->kind->prepare) {
        transfer->kind->prepare(transfer);
    }
    if (transfer->error.code == GF_ERR_BUSY && gfi_removed_one_is_storing(network)) {
        gfi_wait_for_attempt(transfer, 0.01);
        return;
    }
    if (transfer->error.code == GF_OK && !transfer->whole) {
        network->http->add(network->client, transfer);
    }
    transfer->exchange.ended = transfer->error.code != GF_OK || transfer->whole;
    transfer->phase = GFI_TRANSFER_EXCHANGING;
}

static void gfi_end_exchange(GfiNetwork *network, GfiTransfer *transfer) {
    const GfiExchange *exchange = &transfer->exchange;
    network->http->remove(network->client, transfer);
    if (!exchange->answered && !transfer->whole) {
        gfi_transfer_fail(transfer, GF_ERR_NETWORK,
                          "the connection closed inside the response's headers");
    }
    if (transfer->error.code == GF_OK && exchange->redirected) {
        gfi_attempt_follow(transfer, network->http);
    } else if (transfer->error.code == GF_OK && !transfer->again) {
        transfer->kind->check(transfer);
    }
    if (transfer->error.code != GF_OK) {
        gfi_retry_or_give_up(network, transfer);
    } else if (exchange->redirected) {
        transfer->phase = GFI_TRANSFER_WAITING;
    } else if (transfer->again) {
        gfi_wait_for_attempt(transfer, 0);
    } else if (transfer->kind->store) {
        gfi_begin_storing(transfer);
    } else {
        transfer->phase = GFI_TRANSFER_OVER;
    }
}

static void gfi_end_storing(GfiTransfer *transfer) {
    gfi_thread_join(&transfer->storer);
    if (transfer->error.code == GF_OK && transfer->again) {
        gfi_wait_for_attempt(transfer, 0);
    } else {
        transfer->phase = GFI_TRANSFER_OVER;
    }
}

/* The updating thread says when the time is up. But this thread may not have been listening, so
 * it counts only if the client has run since then, and the server has still not been heard. */
static bool gfi_timed_out(const GfiNetwork *network, GfiTransfer *transfer) {
    bool silence = transfer->kind->times_silence;
    bool late = silence ? transfer->doubted == transfer->progress.heard : transfer->doubted != 0;
    if (late) {
        gfi_transfer_fail(transfer, GF_ERR_TIMEOUT,
                          silence ? "the server was silent for %g seconds"
                                  : "the request took over %g seconds",
                          network->timeout);
    }
    return late;
}

/* Moves a transfer to its next phase. Returns false if it must wait. */
static bool gfi_transfer_step(GfiNetwork *network, GfiTransfer *transfer) {
    switch (transfer->phase) {
    case GFI_TRANSFER_WAITING:
        if (gfi_transfer_stopped(transfer)) {
            transfer->phase = GFI_TRANSFER_OVER;
        } else if (gfi_seconds() >= transfer->wake_at) {
            gfi_begin_exchange(network, transfer);
        } else {
            return false;
        }
        return true;
    case GFI_TRANSFER_EXCHANGING:
        if (gfi_transfer_stopped(transfer) || transfer->exchange.ended ||
            gfi_timed_out(network, transfer)) {
            gfi_end_exchange(network, transfer);
            return true;
        }
        return false;
    case GFI_TRANSFER_STORING:
        if (gfi_atomic_load(&transfer->stored)) {
            gfi_end_storing(transfer);
            return true;
        }
        return false;
    default:
        return false;
    }
}

/* Returns the seconds until a transfer that waits is due, and at most 1. */
static double gfi_step_all(GfiNetwork *network) {
    double now = gfi_seconds(), due = now + 1;
    for (GfiTransfer **link = &network->active; *link;) {
        GfiTransfer *transfer = *link;
        while (gfi_transfer_step(network, transfer)) {
        }
        if (transfer->phase == GFI_TRANSFER_OVER) {
            if (transfer->kind->conclude) {
                transfer->kind->conclude(transfer);
            }
            *link = transfer->next;
            gfi_atomic_store(&transfer->finished, 1);
            continue;
        }
        if (transfer->phase == GFI_TRANSFER_WAITING && transfer->wake_at < due) {
            due = transfer->wake_at;
        }
        link = &transfer->next;
    }
    return due > now ? due - now : 0;
}

/* The new transfers go last, oldest first. So a removed download has closed its file before the
 * one that was added after it opens that file. */
static void gfi_take_news(GfiNetwork *network) {
    GfiTransfer **end = &network->active;
    for (; *end; end = &(*end)->next) {
        (*end)->doubted = (*end)->overdue;
    }
    while (network->submitted) {
        GfiTransfer *newest = network->submitted;
        network->submitted = newest->next;
        newest->next = *end;
        *end = newest;
    }
}

/* If this thread was held up for long, as by a slow disk, the servers had no fair chance. */
static void gfi_show_progress(GfiNetwork *network, double busy_seconds) {
    gfi_mutex_lock(&network->mutex);
    for (GfiTransfer *each = network->active; each; each = each->next) {
        each->progress.heard += busy_seconds > network->timeout / 2;
        each->shown = each->progress;
    }
    gfi_mutex_unlock(&network->mutex);
}

static void gfi_run_network(void *argument) {
    GfiNetwork *network = argument;
    gfi_block_broken_pipes();
    for (;;) {
        gfi_mutex_lock(&network->mutex);
        gfi_take_news(network);
        bool closing = network->closing;
        gfi_mutex_unlock(&network->mutex);
        double began = gfi_seconds();
        network->http->run(network->client);
        double idle = gfi_step_all(network);
        if (closing && !network->active) {
            return;
        }
        gfi_show_progress(network, gfi_seconds() - began);
        network->http->wait(network->client, idle);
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
    if (gfi_seconds_nan(given.timeout_seconds) || given.timeout_seconds < 0) {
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
    transfer->network = network;
    gfi_mutex_lock(&network->mutex);
    transfer->next = network->submitted;
    network->submitted = transfer;
    gfi_mutex_unlock(&network->mutex);
    network->http->wake(network->client);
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
    const GfiTransferProgress *seen = &transfer->seen;
    transfer->seen = transfer->shown;
    if (transfer->kind->times_silence && seen->heard != before.heard) {
        transfer->waited = 0;
    } else if (gfi_seconds_positive(real_dt)) {
        transfer->waited += real_dt;
    }
    bool ran_out = transfer->waited >= network->timeout && transfer->overdue != seen->heard;
    if (ran_out) {
        transfer->overdue = seen->heard;
    }
    gfi_mutex_unlock(&network->mutex);
    if (ran_out) {
        network->http->wake(network->client);
    }
    bool moved = seen->received != before.received || seen->total != before.total ||
                 seen->retried != before.retried;
    return moved ? GFI_EVENT_PROGRESS : GFI_EVENT_NONE;
}

void gfi_network_drop(GfiNetwork *network, GfiTransfer *transfer) {
    if (!transfer->submitted || gfi_atomic_load(&transfer->finished)) {
        gfi_transfer_free(&network->host, transfer);
        return;
    }
    transfer->next_dropped = network->dropped;
    network->dropped = transfer;
    gfi_atomic_store(&transfer->stop, 1);
    network->http->wake(network->client);
}

/* Bytes go to the part file, PATH.download. PATH.download.meta is its record (gf_resume.h). */
#include "gf_download.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "gf_partial.h"
#include "gf_response.h"
#include "gf_resume.h"

#define GFI_PARTIAL_SUFFIX ".download"
#define GFI_META_SUFFIX ".download.meta"

typedef struct GfiDownloadState {
    GfiTransfer transfer;
    const char *path;
    char *partial_path, *meta_path;
    GfSha256 sha256; /* Or empty. */
    uint64_t size;   /* What the game said, or GFI_UNKNOWN_SIZE. */
    GfiPartial file;
    GfiResume record;
    bool resuming;   /* This exchange builds on the bytes in the part file. */
    uint64_t offset; /* Where it asked to start. */
    uint64_t repeat; /* Bytes from there that the part file has already. */
    char range_headers[GFI_VERSION_ROOM + 64];
} GfiDownloadState;

static void gfi_fail_io(GfiDownloadState *download, const char *action, const char *path) {
    gfi_transfer_fail(&download->transfer, GF_ERR_IO, "cannot %s %.800s: %s", action, path,
                      strerror(errno));
}

static void gfi_fail_size(GfiDownloadState *download, const char *bound, uint64_t size) {
    gfi_transfer_fail(&download->transfer, GF_ERR_CORRUPT,
                      "the file has %s%" PRIu64 " bytes, but %" PRIu64 " were expected", bound,
                      size, download->size);
}

static bool gfi_has_hash(const GfiDownloadState *download) {
    return *download->sha256.hex != '\0';
}

static void gfi_write_record(GfiDownloadState *download) {
    if (*download->record.version && !gfi_resume_write(&download->record, download->meta_path)) {
        gfi_fail_io(download, "write", download->meta_path);
    }
}

/* The bytes go before the record does, so no crash leaves old bytes under a new record. */
static void gfi_discard_partial(GfiDownloadState *download) {
    if (!gfi_partial_empty(&download->file)) {
        gfi_fail_io(download, "empty", download->partial_path);
    }
    gfi_delete_file(download->meta_path);
}

/* ---- Before an exchange ---- */

static bool gfi_download_open(GfiDownloadState *download) {
    if (gfi_partial_open(&download->file, download->partial_path)) {
        gfi_partial_guard(&download->file, download->path);
    } else if (errno == EBUSY) {
        gfi_transfer_fail(&download->transfer, GF_ERR_BUSY, "another download is writing %.800s",
                          download->path);
    } else {
        gfi_fail_io(download, "open", download->partial_path);
    }
    return download->file.is_open;
}

/* A hash will show up wrong bytes, so with one, any that were not meant for another hash are worth
 * trying. Without one, they must be of this very resource. */
static bool gfi_can_resume(const GfiDownloadState *download) {
    const GfiResume *record = &download->record;
    bool for_hash = gfi_starts_with(record->version, GFI_HASH_VERSION);
    uint64_t size = download->file.size;
    if (size == 0 || size > download->size || size > record->total) {
        return false;
    }
    if (gfi_has_hash(download)) {
        return !for_hash ||
               !strcmp(record->version + strlen(GFI_HASH_VERSION), download->sha256.hex);
    }
    return *record->version && !for_hash &&
           record->resource == gfi_resume_resource(&download->transfer);
}

static void gfi_download_prepare(GfiTransfer *transfer) {
    GfiDownloadState *download = (GfiDownloadState *)transfer;
    if (!download->file.is_open && !gfi_download_open(download)) {
        return;
    }
    uint64_t size = download->file.size;
    download->record = gfi_resume_read(download->meta_path);
    download->resuming = gfi_can_resume(download);
    download->offset = download->repeat = 0;
    if (!download->resuming) {
        return;
    }
    /* A whole part file needs only its hash checked. Without a hash, asking for its last byte
     * again shows whether the server still has this version. */
    bool whole = size == download->size || size == download->record.total;
    transfer->whole = whole && gfi_has_hash(download);
    download->repeat = whole;
    download->offset = size - download->repeat;
    snprintf(download->range_headers, sizeof download->range_headers,
             "Range: bytes=%" PRIu64 "-%cIf-Range: %s", download->offset, '\0',
             download->record.version);
    transfer->exchange.own_headers =
        (GfiLines){download->range_headers, gfi_has_hash(download) ? 1 : 2};
}

/* ---- The response ---- */

static bool gfi_continues_partial(const GfiDownloadState *download, uint64_t total) {
    const GfiResume *record = &download->record;
    if (total == GFI_UNKNOWN_SIZE || total < download->file.size) {
        return false;
    }
    return gfi_has_hash(download) ||
           (gfi_resume_matches(record, &download->transfer) &&
            (record->total == total || record->total == GFI_UNKNOWN_SIZE));
}

/* A server that knows no ranges sends everything, even when the part file lacks nothing. */
static bool gfi_has_this_file(const GfiDownloadState *download, uint64_t total) {
    GfiResume offered;
    gfi_resume_take_version(&offered, &download->transfer);
    return download->resuming && download->repeat && total == download->file.size &&
           strcmp(offered.version, download->record.version) == 0;
}

/* The body is the file, or the rest of it. */
static void gfi_begin_body(GfiDownloadState *download, uint64_t total) {
    GfiTransfer *transfer = &download->transfer;
    GfiResume *record = &download->record;
    bool knows_size = download->size != GFI_UNKNOWN_SIZE;
    if (knows_size && total != GFI_UNKNOWN_SIZE && total != download->size) {
        gfi_fail_size(download, "", total);
        return;
    }
    bool shows_end =
        transfer->exchange.framed || transfer->exchange.trailer.kind == GFI_TRAILER_GZIP;
    if (total == GFI_UNKNOWN_SIZE && !shows_end && !knows_size && !gfi_has_hash(download)) {
        gfi_transfer_fail(transfer, GF_ERR_UNSUPPORTED,
                          "the server sent no Content-Length, so a broken connection would pass "
                          "for the end of the file; give the download a size or a hash");
        return;
    }
    if (!download->resuming) {
        download->repeat = 0;
        gfi_discard_partial(download);
        gfi_resume_take_version(record, transfer);
    }
    if (gfi_has_hash(download)) {
        snprintf(record->version, GFI_VERSION_ROOM, GFI_HASH_VERSION "%s", download->sha256.hex);
    }
    record->resource = gfi_resume_resource(transfer);
    record->total = total;
    if (transfer->error.code == GF_OK) {
        gfi_write_record(download);
    }
    total = knows_size ? download->size : total;
    transfer->progress.received = transfer->progress.resumed = download->file.size;
    transfer->progress.total = total == GFI_UNKNOWN_SIZE ? 0 : total;
}

static void gfi_download_accept_response(GfiTransfer *transfer) {
    GfiDownloadState *download = (GfiDownloadState *)transfer;
    int status = transfer->progress.status;
    /* Some servers send a range with status 200. */
    GfiRange range = gfi_response_range(transfer);
    bool may_be_range = download->resuming || range.total != GFI_UNKNOWN_SIZE;
    bool is_range = status == 206 || (status == 200 && may_be_range &&
                                      gfi_response_header(transfer, "Content-Range"));
    uint64_t range_total = range.first == download->offset ? range.total : GFI_UNKNOWN_SIZE;
    uint64_t total = is_range ? range_total : gfi_response_length(transfer);
    bool continues = download->resuming && is_range && gfi_continues_partial(download, total);
    /* After a 416 the part file may be whole, and its hash will say. */
    bool may_be_whole = download->resuming && status == 416 && gfi_has_hash(download);
    if (may_be_whole || (status == 200 && !is_range && gfi_has_this_file(download, total))) {
        transfer->whole = true;
    } else if (download->resuming && !continues && (is_range || status == 416)) {
        gfi_discard_partial(download);
        transfer->again = true; /* With nothing to resume, so only once. */
    } else if (is_range ? total != GFI_UNKNOWN_SIZE : status == 200) {
        download->resuming = continues;
        gfi_begin_body(download, total);
    } else {
        gfi_transfer_fail_status(transfer);
    }
}

static void gfi_download_write_body(GfiTransfer *transfer, const char *data, size_t size) {
    GfiDownloadState *download = (GfiDownloadState *)transfer;
    size_t repeated = size < download->repeat ? size : (size_t)download->repeat;
    uint64_t end = download->file.size + size - repeated;
    download->repeat -= repeated;
    if (end > download->record.total) {
        gfi_transfer_fail(transfer, GF_ERR_NETWORK,
                          "the server sent more than the %" PRIu64 " bytes that it announced",
                          download->record.total);
        gfi_discard_partial(download);
    } else if (end > download->size) {
        gfi_fail_size(download, "at least ", end);
        gfi_discard_partial(download);
    } else if (!gfi_partial_write(&download->file, data + repeated, size - repeated)) {
        gfi_fail_io(download, "write", download->partial_path);
    }
    transfer->progress.received = download->file.size;
}

static void gfi_download_check_length(GfiTransfer *transfer) {
    GfiDownloadState *download = (GfiDownloadState *)transfer;
    uint64_t size = download->file.size, total = download->record.total;
    if (total == GFI_UNKNOWN_SIZE && !transfer->exchange.framed) {
        total = download->size;
    }
    if (!transfer->whole) {
        gfi_response_check_stream(transfer);
        gfi_response_check_length(transfer, size, total);
    }
    if (transfer->error.code != GF_OK) {
        return;
    }
    if (download->size != GFI_UNKNOWN_SIZE && size != download->size) {
        transfer->again = transfer->whole; /* Then it is not this server's file that is wrong. */
        if (!transfer->again) {
            gfi_fail_size(download, "", size);
        }
        gfi_discard_partial(download);
    } else {
        transfer->progress.received = transfer->progress.total = size;
        if (transfer->whole) {
            transfer->progress.resumed = size;
        } else if (download->record.total != size) { /* In case it cannot be put in place. */
            download->record.total = size;
            gfi_write_record(download);
        }
    }
}

/* ---- Storing, on a thread of its own ---- */

/* Reads back what is on disk, so that the bytes of earlier runs count too. */
static bool gfi_hash_partial(GfiDownloadState *download, GfSha256 *hash) {
    char piece[512 * GFI_SHA256_BLOCK];
    GfiHasher hasher = gfi_hasher_begin();
    while (!gfi_transfer_stopped(&download->transfer)) {
        uint64_t left = download->file.size - hasher.size;
        size_t size = left < sizeof piece ? (size_t)left : sizeof piece;
        if (!gfi_partial_read(&download->file, hasher.size, piece, size)) {
            gfi_fail_io(download, "read", download->partial_path);
            return false;
        }
        if (size == left) {
            *hash = gfi_hasher_end(&hasher, piece, size);
            return true;
        }
        gfi_hasher_add(&hasher, piece, size);
    }
    return false;
}

static bool gfi_check_hash(GfiDownloadState *download) {
    GfSha256 hash;
    if (!gfi_hash_partial(download, &hash)) {
        return false;
    }
    if (strcmp(hash.hex, download->sha256.hex) == 0) {
        return true;
    }
    if (download->resuming) {
        download->transfer.again = true; /* The old bytes may be the wrong ones. */
    } else {
        gfi_transfer_fail(&download->transfer, GF_ERR_CORRUPT,
                          "the file's SHA-256 is %s, but %s was expected", hash.hex,
                          download->sha256.hex);
    }
    gfi_discard_partial(download);
    return false;
}

static void gfi_download_store(GfiTransfer *transfer) {
    GfiDownloadState *download = (GfiDownloadState *)transfer;
    if (gfi_has_hash(download) && !gfi_check_hash(download)) {
        return;
    }
    if (!gfi_partial_flush(&download->file)) {
        gfi_fail_io(download, "flush", download->partial_path);
        gfi_discard_partial(download); /* The system may have dropped any of its bytes. */
    } else if (gfi_transfer_stopped(transfer)) {
        return;
    } else if (gfi_partial_replace(&download->file, download->partial_path, download->path)) {
        gfi_delete_file(download->meta_path);
    } else {
        gfi_fail_io(download, "replace", download->path);
    }
}

static void gfi_download_conclude(GfiTransfer *transfer) {
    GfiDownloadState *download = (GfiDownloadState *)transfer;
    if (download->file.is_open && download->file.size == 0) {
        gfi_delete_file(download->meta_path);
    }
    gfi_partial_close(&download->file, download->partial_path);
}

static const GfiTransferKind gfi_download_kind = {.times_silence = true,
                                                  .prepare = gfi_download_prepare,
                                                  .accept = gfi_download_accept_response,
                                                  .write = gfi_download_write_body,
                                                  .check = gfi_download_check_length,
                                                  .store = gfi_download_store,
                                                  .conclude = gfi_download_conclude};

/* ---- The updating thread ---- */

static char *gfi_put_path(char **cursor, const char *path, const char *suffix) {
    char *copy = gfi_put_text(cursor, path);
    --*cursor;
    gfi_put_text(cursor, suffix);
    return copy;
}

static void gfi_copy_hash(GfiDownloadState *download, const char *text) {
    size_t digits = sizeof download->sha256.hex - 1;
    if (strspn(text, "0123456789abcdefABCDEF") != digits || text[digits]) {
        gfi_transfer_fail(&download->transfer, GF_ERR_INVALID_ARGUMENT,
                          "sha256 must be 64 hex digits and nothing else, not '%.100s'", text);
        return;
    }
    for (size_t i = 0; i < digits; i++) {
        download->sha256.hex[i] = (char)(text[i] | 0x20); /* Small letters; digits have the bit. */
    }
}

static void gfi_download_copy(GfiDownloadState *download, char *cursor, const char *path,
                              const GfDownloadDesc *desc) {
    GfiTransfer *transfer = &download->transfer;
    download->path = gfi_put_path(&cursor, path, "");
    download->partial_path = gfi_put_path(&cursor, path, GFI_PARTIAL_SUFFIX);
    download->meta_path = gfi_put_path(&cursor, path, GFI_META_SUFFIX);
    if (!*path || path[strlen(path) - 1] == '/') {
        gfi_transfer_fail(transfer, GF_ERR_INVALID_ARGUMENT, "the path '%.800s' names no file",
                          path);
    }
    gfi_headers_copy(transfer, &cursor, desc->headers, desc->header_count);
    if (gfi_headers_have(transfer, "Range") || gfi_headers_have(transfer, "If-Range")) {
        gfi_transfer_fail(transfer, GF_ERR_INVALID_ARGUMENT,
                          "a download sets Range and If-Range itself, so leave them out");
    }
    if (desc->sha256) {
        gfi_copy_hash(download, desc->sha256);
    }
    download->size = desc->size ? desc->size : GFI_UNKNOWN_SIZE;
    transfer->retries = desc->retries;
    transfer->progress.total = desc->size;
    transfer->seen = transfer->shown = transfer->progress;
}

bool gfi_download_init(GfiNetwork *network, GfDownload *download, const char *url, const char *path,
                       const GfDownloadDesc *desc) {
    GfDownloadDesc given = desc ? *desc : (GfDownloadDesc){0};
    size_t header_room = gfi_headers_measure(given.headers, given.header_count);
    if (!url || !path || header_room == SIZE_MAX) {
        gfi_report(&network->host, GF_ERR_INVALID_ARGUMENT,
                   "a download needs a URL and a path, and the headers that its desc counts");
        return false;
    }
    char *cursor;
    size_t room = 3 * (strlen(path) + sizeof GFI_META_SUFFIX) + header_room;
    GfiTransfer *transfer = gfi_transfer_new(&network->host, &gfi_download_kind,
                                             sizeof(GfiDownloadState), url, room, &cursor);
    if (!transfer) {
        return false;
    }
    GfiDownloadState *state = (GfiDownloadState *)transfer;
    gfi_download_copy(state, cursor, path, &given);
    *download = (GfDownload){
        .url = transfer->url, .path = state->path, .total = given.size, .transfer_ = transfer};
    return true;
}

void gfi_download_start(GfiNetwork *network, GfDownload *download) {
    download->sampled_at_ = gfi_seconds();
    gfi_network_submit(network, download->transfer_);
}

/* An average in which the last second or so counts most. */
static void gfi_measure_speed(GfDownload *download, uint64_t bytes) {
    double now = gfi_seconds(), seconds = now - download->sampled_at_, kept = 1 / (1 + seconds);
    download->sampled_at_ = now;
    download->recent_bytes_ = download->recent_bytes_ * kept + (double)bytes;
    download->recent_seconds_ = download->recent_seconds_ * kept + seconds;
    if (download->recent_seconds_ > 0) {
        download->bytes_per_second = download->recent_bytes_ / download->recent_seconds_;
    }
}

GfiEvent gfi_download_poll(GfiNetwork *network, GfDownload *download, float real_dt) {
    const GfiTransferProgress *seen = &download->transfer_->seen;
    GfiEvent event = gfi_network_poll(network, download->transfer_, real_dt, &download->error);
    uint64_t before = download->received > seen->resumed ? download->received : seen->resumed;
    gfi_measure_speed(download, seen->received > before ? seen->received - before : 0);
    download->received = seen->received;
    download->total = seen->total;
    download->status = seen->status;
    download->retried = seen->retried;
    return event;
}

void gfi_download_destroy(GfiNetwork *network, GfDownload *download) {
    gfi_network_drop(network, download->transfer_);
}

/* Bytes go to PATH.download. PATH.download.meta holds one line, "URL-HASH TOTAL VALIDATOR", that
 * says what they are the start of. Without that line they are not resumed. */
#include "gf_download.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "gf_partial.h"
#include "gf_path.h"

#define GFI_PARTIAL_SUFFIX ".download"
#define GFI_META_SUFFIX ".download.meta"

enum { GFI_VALIDATOR_ROOM = 256, GFI_META_ROOM = GFI_VALIDATOR_ROOM + 64 };

typedef struct GfiDownloadDownload {
    GfiTransfer transfer;
    const char *path;
    char *partial_path, *meta_path;
    GfiPartial file;
    uint64_t offset;                    /* Where this attempt asked to start. */
    uint64_t total;                     /* Or GFI_UNKNOWN_SIZE. */
    char validator[GFI_VALIDATOR_ROOM]; /* An ETag in its quotes, a date, or empty. */
    char range_headers[GFI_META_ROOM];
} GfiDownloadDownload;

static void gfi_fail_io(GfiDownloadDownload *download, const char *action, const char *path) {
    gfi_transfer_fail(&download->transfer, GF_ERR_IO, "cannot %s %.800s: %s", action, path,
                      strerror(errno));
}

static bool gfi_is_validator(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++) {
        if ((unsigned char)text[i] < ' ') {
            return false;
        }
    }
    return length > 0 && length < GFI_VALIDATOR_ROOM;
}

/* Only a hash of the URL is kept, as it may hold a secret. */
static size_t gfi_begin_meta(const GfiDownloadDownload *download, char *line) {
    return (size_t)snprintf(line, GFI_META_ROOM, "%016" PRIx64 " ", gf_tag(download->transfer.url));
}

static bool gfi_read_meta(GfiDownloadDownload *download) {
    char line[GFI_META_ROOM] = "", expected[GFI_META_ROOM];
    FILE *file = gfi_fopen(download->meta_path, "rb");
    if (!file) {
        return false;
    }
    size_t size = fread(line, 1, sizeof line - 1, file), start = gfi_begin_meta(download, expected);
    fclose(file);
    if (size <= start || line[size - 1] != '\n' || memcmp(line, expected, start) != 0) {
        return false;
    }
    const char *at = line + start;
    download->total = gfi_read_size(&at);
    at += strspn(at, " ");
    size_t length = (size_t)(line + size - 1 - at);
    if (!gfi_is_validator(at, length)) {
        return false;
    }
    snprintf(download->validator, GFI_VALIDATOR_ROOM, "%.*s", (int)length, at);
    return true;
}

static void gfi_write_meta(GfiDownloadDownload *download) {
    char start[GFI_META_ROOM];
    gfi_begin_meta(download, start);
    FILE *file = gfi_fopen(download->meta_path, "wb");
    if (file) {
        fprintf(file, "%s%" PRIu64 " %s\n", start, download->total, download->validator);
    }
    if (!file || fclose(file) != 0) {
        gfi_fail_io(download, "write", download->meta_path);
    }
}

/* The bytes go before the line does, so no crash leaves old bytes under a new line. */
static void gfi_discard_partial(GfiDownloadDownload *download) {
    if (!gfi_partial_empty(&download->file)) {
        gfi_fail_io(download, "empty", download->partial_path);
    }
    gfi_delete_file(download->meta_path);
}

static void gfi_download_prepare(GfiTransfer *transfer) {
    GfiDownloadDownload *download = (GfiDownloadDownload *)transfer;
    if (!download->file.is_open && !gfi_partial_open(&download->file, download->partial_path)) {
        if (errno == EBUSY) {
            gfi_transfer_fail(transfer, GF_ERR_BUSY, "another download is writing %.800s",
                              download->path);
        }
        gfi_fail_io(download, "open", download->partial_path);
        return;
    }
    download->offset = download->file.size > 0 && gfi_read_meta(download) ? download->file.size : 0;
    snprintf(download->range_headers, GFI_META_ROOM, "Range: bytes=%" PRIu64 "-%cIf-Range: %s",
             download->offset, '\0', download->validator);
    transfer->headers = download->range_headers;
    transfer->header_count = download->offset > 0 ? 2 : 0;
}

/* Only a strong validator promises the same bytes. A file that was changed in the second of the
 * response could change again and keep its date. */
static const char *gfi_strong_validator(const GfiTransfer *transfer) {
    const char *tag = gfi_transfer_header(transfer, "ETag");
    if (tag) {
        return *tag == '"' ? tag : "";
    }
    const char *changed = gfi_transfer_header(transfer, "Last-Modified");
    const char *now = gfi_transfer_header(transfer, "Date");
    return changed && !(now && strcmp(changed, now) == 0) ? changed : "";
}

/* Returns the whole file's size if the response is a range of it from `offset`. */
static uint64_t gfi_range_total(const GfiDownloadDownload *download) {
    const char *at = gfi_transfer_header(&download->transfer, "Content-Range");
    if (!at || !gfi_starts_with(at, "bytes ")) {
        return GFI_UNKNOWN_SIZE;
    }
    at += strlen("bytes ");
    if (gfi_read_size(&at) != download->offset || (at = strchr(at, '/')) == NULL) {
        return GFI_UNKNOWN_SIZE;
    }
    at++;
    return gfi_read_size(&at);
}

/* Some servers honour Range and ignore If-Range. One that honours both may leave the date out. */
static bool gfi_continues_partial(const GfiDownloadDownload *download, uint64_t total) {
    bool is_tag = *download->validator == '"';
    const char *now = gfi_transfer_header(&download->transfer, is_tag ? "ETag" : "Last-Modified");
    bool same = now ? strcmp(now, download->validator) == 0 : !is_tag;
    return same && total != GFI_UNKNOWN_SIZE &&
           (download->total == total || download->total == GFI_UNKNOWN_SIZE);
}

static void gfi_begin_afresh(GfiDownloadDownload *download, uint64_t total) {
    GfiTransfer *transfer = &download->transfer;
    if (total == GFI_UNKNOWN_SIZE && !transfer->framed) {
        gfi_transfer_fail(transfer, GF_ERR_UNSUPPORTED,
                          "the server sent no Content-Length, so a broken connection would pass "
                          "for the end of the file");
        return;
    }
    const char *validator = gfi_strong_validator(transfer);
    gfi_discard_partial(download);
    download->offset = 0;
    download->total = total;
    if (transfer->error.code == GF_OK && gfi_is_validator(validator, strlen(validator))) {
        snprintf(download->validator, GFI_VALIDATOR_ROOM, "%s", validator);
        gfi_write_meta(download);
    }
}

static void gfi_download_accept_response(GfiTransfer *transfer) {
    GfiDownloadDownload *download = (GfiDownloadDownload *)transfer;
    int status = transfer->progress.status;
    bool resuming = download->offset > 0;
    uint64_t total = status == 206 ? gfi_range_total(download) : gfi_transfer_length(transfer);
    if (resuming && status == 206 && gfi_continues_partial(download, total)) {
        download->total = total;
    } else if (resuming && (status == 206 || status == 416)) {
        gfi_discard_partial(download);
        transfer->again = true; /* With nothing to resume, so only once. */
    } else if (status == 200 || (status == 206 && total != GFI_UNKNOWN_SIZE)) {
        gfi_begin_afresh(download, total);
    } else {
        gfi_transfer_fail_status(transfer);
    }
    if (transfer->error.code == GF_OK && !transfer->again) {
        transfer->progress.received = transfer->progress.resumed = download->offset;
        transfer->progress.total = download->total == GFI_UNKNOWN_SIZE ? 0 : download->total;
    }
}

static void gfi_download_write_body(GfiTransfer *transfer, const char *data, size_t size) {
    GfiDownloadDownload *download = (GfiDownloadDownload *)transfer;
    if (download->file.size + size > download->total) {
        gfi_transfer_fail(transfer, GF_ERR_NETWORK,
                          "the server sent more than the %" PRIu64 " bytes that it announced",
                          download->total);
        gfi_discard_partial(download);
    } else if (!gfi_partial_write(&download->file, data, size)) {
        gfi_fail_io(download, "write", download->partial_path);
    }
    transfer->progress.received = download->file.size;
}

static void gfi_download_conclude(GfiTransfer *transfer) {
    GfiDownloadDownload *download = (GfiDownloadDownload *)transfer;
    GfiPartial *file = &download->file;
    if (download->total != GFI_UNKNOWN_SIZE && file->size != download->total) {
        gfi_transfer_fail(transfer, GF_ERR_NETWORK,
                          "the response ended at byte %" PRIu64 " of %" PRIu64, file->size,
                          download->total);
    }
    if (file->is_open && (transfer->error.code == GF_OK || file->size == 0)) {
        gfi_delete_file(download->meta_path);
    }
    if (transfer->error.code == GF_OK) {
        transfer->progress.total = file->size;
        if (!gfi_partial_commit(file, download->partial_path, download->path)) {
            gfi_fail_io(download, "replace", download->path);
        }
    }
    gfi_partial_close(file, download->partial_path);
}

static const GfiTransferKind gfi_download_kind = {true, gfi_download_prepare,
                                                  gfi_download_accept_response,
                                                  gfi_download_write_body, gfi_download_conclude};

static char *gfi_put_path(char **cursor, const char *path, const char *suffix) {
    char *copy = gfi_put_text(cursor, path);
    --*cursor;
    gfi_put_text(cursor, suffix);
    return copy;
}

bool gfi_download_init(GfiNetwork *network, GfDownload *download, const char *url,
                       const char *path) {
    if (!url || !path) {
        gfi_report(&network->host, GF_ERR_INVALID_ARGUMENT, "a download needs a URL and a path");
        return false;
    }
    char *cursor;
    size_t length = strlen(path);
    GfiTransfer *transfer =
        gfi_transfer_new(&network->host, &gfi_download_kind, sizeof(GfiDownloadDownload), url,
                         3 * (length + sizeof GFI_META_SUFFIX), &cursor);
    if (!transfer) {
        return false;
    }
    GfiDownloadDownload *state = (GfiDownloadDownload *)transfer;
    state->path = gfi_put_path(&cursor, path, "");
    state->partial_path = gfi_put_path(&cursor, path, GFI_PARTIAL_SUFFIX);
    state->meta_path = gfi_put_path(&cursor, path, GFI_META_SUFFIX);
    if (length == 0 || path[length - 1] == '/') {
        gfi_transfer_fail(transfer, GF_ERR_INVALID_ARGUMENT, "the path '%.800s' names no file",
                          path);
    }
    *download = (GfDownload){.url = transfer->url, .path = state->path, .transfer_ = transfer};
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
    return event;
}

void gfi_download_destroy(GfiNetwork *network, GfDownload *download) {
    gfi_network_drop(network, download->transfer_);
}

/* The stock agent "download": fetches a URL into a file.
 *
 * For [task.Patch], patch_tasks_download and patch_tasks_download_with add a task, whose `data` is
 * a GfDownload. The bytes go to a part file, PATH.download, which replaces PATH only once it is
 * whole and checked. A later download to the same PATH carries on from a part file where it can. */
#ifndef GF_DOWNLOAD_H
#define GF_DOWNLOAD_H

#include "gf_header.h"
#include "gf_network.h"
#include "gf_sha256.h"

GFI_BEGIN_C

/** What a download must match, and how to ask for it. Zeroed, it checks only the length that the
 *  server gives, and tries once. Adding the task copies all of it. */
typedef struct GfDownloadDesc {
    const char *sha256; /**< The file's hash, as 64 hex digits in either case. NULL: unknown. */
    uint64_t size;      /**< The file's length in bytes. 0: unknown. */
    const GfHeader *headers; /**< Headers to add, or to send in place of the usual ones. */
    size_t header_count;     /**< The length of `headers`. */
    /** How often to try again after a network error, a timeout, or status 408, 429 or 5xx.
     *  With 0, each download is asked for once, on a connection of its own. */
    uint32_t retries;
} GfDownloadDesc;

/** A download task's data, read-only. The task owns its strings. */
typedef struct GfDownload {
    const char *url;         /**< As the game gave it. */
    const char *path;        /**< The file to make or replace. */
    uint64_t received;       /**< Bytes on disk, those of earlier attempts included. */
    uint64_t total;          /**< The file's length; 0 until the desc or the server says. */
    double bytes_per_second; /**< An average over the last second or so. */
    int status;              /**< The last HTTP status, or 0 if there is none. */
    GfError error;           /**< Why the download failed. */
    GfiTransfer *transfer_;
    double sampled_at_, recent_bytes_, recent_seconds_;
    uint32_t retried; /**< Retries so far, counting one that is being waited for. */
} GfDownload;

/* ---- Internal from here on. ---- */

/* False after misuse, which it reports, or when out of memory. */
bool gfi_download_init(GfiNetwork *network, GfDownload *download, const char *url, const char *path,
                       const GfDownloadDesc *desc);
void gfi_download_start(GfiNetwork *network, GfDownload *download);
GfiEvent gfi_download_poll(GfiNetwork *network, GfDownload *download, float real_dt);
void gfi_download_destroy(GfiNetwork *network, GfDownload *download);

GFI_END_C

#endif

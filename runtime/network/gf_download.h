/* The stock agent "download": a URL to a file. */
#ifndef GF_DOWNLOAD_H
#define GF_DOWNLOAD_H

#include "gf_network.h"

GFI_BEGIN_C

/** A download task's data, read-only. The task owns its strings. */
typedef struct GfDownload {
    const char *url;
    const char *path;
    uint64_t received; /**< Bytes on disk, those of earlier attempts included. */
    uint64_t total;    /**< 0 until the server says. */
    double bytes_per_second;
    int status; /**< The HTTP status; 0 until there is one. */
    GfError error;
    GfiTransfer *transfer_;
    double sampled_at_, recent_bytes_, recent_seconds_;
} GfDownload;

/* ---- Internal from here on. ---- */

/* False after misuse, which it reports, or when out of memory. */
bool gfi_download_init(GfiNetwork *network, GfDownload *download, const char *url,
                       const char *path);
void gfi_download_start(GfiNetwork *network, GfDownload *download);
GfiEvent gfi_download_poll(GfiNetwork *network, GfDownload *download, float real_dt);
void gfi_download_destroy(GfiNetwork *network, GfDownload *download);

GFI_END_C

#endif

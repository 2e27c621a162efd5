/* Internal: a download or a request, as the network thread and the HTTP client see it.
 *
 * An exchange is one HTTP request and its response. An attempt is the exchanges from the game's URL
 * through each redirect. A transfer is one attempt, or more if a download starts again. */
#ifndef GF_TRANSFER_H
#define GF_TRANSFER_H

#include "gf_core.h"
#include "gf_thread.h"
#include "gf_trailer.h"

GFI_BEGIN_C

#define GFI_UNKNOWN_SIZE UINT64_MAX

typedef struct GfiTransfer GfiTransfer;

/* What a download or a request does with its exchanges. All but `store` run on the network thread.
 * All leave their failures in the transfer's error. A request needs only the middle three. */
typedef struct GfiTransferKind {
    bool times_silence; /* Else the timeout is for the whole transfer. */
    /* Before each exchange. It may set `whole`. */
    void (*prepare)(GfiTransfer *transfer);
    /* Once the headers of a response that is no redirect are in. It may set `again` or `whole`. */
    void (*accept)(GfiTransfer *transfer);
    void (*write)(GfiTransfer *transfer, const char *data, size_t size);
    /* After that response has ended well. */
    void (*check)(GfiTransfer *transfer);
    /* Slow work on a whole body, on a thread of its own. Of the transfer's members, it may change
     * only `error` and `again`. */
    void (*store)(GfiTransfer *transfer);
    /* Once, however it ended. */
    void (*conclude)(GfiTransfer *transfer);
} GfiTransferKind;

/* Bytes with a NUL after them. They grow on the network thread, so they are on the C heap. */
typedef struct GfiText {
    char *data;
    size_t size, room;
} GfiText;

/* Strings one after another, each with its NUL. */
typedef struct GfiLines {
    const char *first;
    size_t count;
} GfiLines;

typedef struct GfiTransferProgress {
    uint64_t received, total;
    uint64_t resumed; /* The part of `received` that was on disk already. */
    uint64_t heard;   /* Rises whenever the silence must be timed anew. */
    uint32_t retried;
    int status;
} GfiTransferProgress;

typedef enum GfiTransferPhase {
    GFI_TRANSFER_WAITING, /* For `wake_at`, to begin an exchange. */
    GFI_TRANSFER_EXCHANGING,
    GFI_TRANSFER_STORING,
    GFI_TRANSFER_OVER
} GfiTransferPhase;

/* Where the redirects of this attempt have led. */
typedef struct GfiRoute {
    GfiText url; /* Empty before the first redirect. */
    unsigned redirects;
    bool left_origin;
    bool became_get;
} GfiRoute;

/* What is known of the exchange in progress. Each one starts with this zeroed. */
typedef struct GfiExchange {
    GfiLines own_headers; /* Sent besides the game's. */
    uint64_t arrived;     /* Bytes of the body, before any decoding. */
    size_t skipped;       /* Bytes of a redirect's body. */
    GfiTrailer trailer;   /* Of a compressed body. */
    bool shapes_body;     /* The last header line was one that says how to read the body. */
    bool framed;          /* The protocol tells the end of the body from a broken connection. */
    bool chunked;         /* The body comes in chunks. */
    bool encoded;         /* The client decodes the body, so its length is not known. */
    bool answered;        /* The final status and headers are in. */
    bool redirected;
    bool ended; /* The client is done with it. */
} GfiExchange;

/* The first member of a block that also holds its strings. */
struct GfiTransfer {
    const GfiTransferKind *kind;
    size_t block_size;
    const char *url;
    const char *method;
    GfiLines headers;
    const void *body; /* NULL if there is none. */
    size_t body_size;
    uint32_t retries;

    /* The network thread's, from submission until `finished`. */
    GfError error;
    GfiTransferProgress progress;
    GfiTransferPhase phase;
    GfiRoute route;
    GfiExchange exchange;
    GfiText head; /* The last response's headers: name, NUL, value, NUL. */
    GfiText response;
    size_t head_bytes; /* Of all responses in this attempt. */
    bool again;        /* Begin another attempt at once. It does not count as a retry. */
    bool whole;        /* The server has nothing more to give. */
    double wake_at;
    uint64_t doubted; /* `overdue`, as it was before the client last ran. */
    GfiThread storer;
    struct GfiNetwork *network;
    void *native, *native_headers;
    char native_message[256];
    GfiTransfer *next;

    /* Shared. */
    uint32_t stop, stored, finished; /* Atomic. */
    GfiTransferProgress shown;       /* Under the network's mutex. */
    uint64_t overdue;                /* Under the mutex too: `heard` when the time ran out, or 0. */

    /* The updating thread's. */
    GfiTransferProgress seen;
    double waited;
    bool submitted;
    GfiTransfer *next_dropped;
};

/* Returns a zeroed block of `size` bytes, then `extra` at `*cursor`. A bad URL sets its error. */
GfiTransfer *gfi_transfer_new(const GfiHost *host, const GfiTransferKind *kind, size_t size,
                              const char *url, size_t extra, char **cursor);
void gfi_transfer_free(const GfiHost *host, GfiTransfer *transfer);

/* Keeps only the first failure, which is the cause of the rest. */
void gfi_transfer_fail(GfiTransfer *transfer, GfResult code, const char *format, ...)
    GFI_PRINTF(3, 4);

void gfi_transfer_fail_status(GfiTransfer *transfer);

/* Fails once the task is gone. Nobody reads that error. Returns whether the task is gone. */
bool gfi_transfer_stopped(GfiTransfer *transfer);

bool gfi_transfer_is_secure(const GfiTransfer *transfer);

/* The URL and the method of this exchange. */
const char *gfi_transfer_url(const GfiTransfer *transfer);
const char *gfi_transfer_method(const GfiTransfer *transfer);

void gfi_transfer_append(GfiTransfer *transfer, GfiText *text, const char *data, size_t size);

/* Whether `text` starts with `prefix`, in either ASCII case. */
bool gfi_starts_with(const char *text, const char *prefix);
bool gfi_same_word(const char *text, const char *word);

/* Reads the digits at `*text` and steps over them. GFI_UNKNOWN_SIZE if none, or too many. */
uint64_t gfi_read_size(const char **text);

GFI_END_C

#endif

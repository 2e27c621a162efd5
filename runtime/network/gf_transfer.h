/* Internal: one HTTP exchange, as the two network agents and the HTTP client see it. */
#ifndef GF_TRANSFER_H
#define GF_TRANSFER_H

#include "gf_core.h"

GFI_BEGIN_C

enum { GFI_MAX_REDIRECTS = 10, GFI_MAX_HEAD = 128 << 10 };

#define GFI_UNKNOWN_SIZE UINT64_MAX

typedef struct GfiTransfer GfiTransfer;

/* What a download or a request does with an exchange. All run on the network thread, and leave
 * their failures in the transfer's error. */
typedef struct GfiTransferKind {
    bool times_silence; /* Else the timeout is for the whole exchange. */
    /* Before each attempt. May be NULL. */
    void (*prepare)(GfiTransfer *transfer);
    /* Once the last response's headers are in. It may set `again`. */
    void (*accept)(GfiTransfer *transfer);
    void (*write)(GfiTransfer *transfer, const char *data, size_t size);
    /* Once, however it ended. */
    void (*conclude)(GfiTransfer *transfer);
} GfiTransferKind;

/* Bytes with a NUL after them. They grow on the network thread, so they are on the C heap. */
typedef struct GfiText {
    char *data;
    size_t size, room;
} GfiText;

typedef struct GfiTransferProgress {
    uint64_t received, total;
    uint64_t resumed; /* The part of `received` that was on disk already. */
    uint64_t heard;   /* Every byte from the server, headers included. */
    int status;
} GfiTransferProgress;

/* The first member of a block that also holds its strings. */
struct GfiTransfer {
    const GfiTransferKind *kind;
    size_t block_size;
    const char *url;
    const char *headers; /* `header_count` lines, each with a NUL after it. */
    size_t header_count;
    const void *body; /* Not NULL for POST. */
    size_t body_size;

    /* The network thread's, from submission until `finished`. */
    GfError error;
    GfiTransferProgress progress;
    GfiText head; /* The last response's headers: name, NUL, value, NUL. */
    GfiText response;
    size_t head_bytes; /* Of all responses. */
    bool framed;       /* The protocol tells the end of the body from a broken connection. */
    bool head_ended, accepted, again;
    bool ended; /* The client is done with this attempt. */
    void *native, *native_headers;
    char native_message[256];
    GfiTransfer *next;

    /* Shared. */
    uint32_t stop, finished;   /* Atomic. */
    GfiTransferProgress shown; /* Under the network's mutex. */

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

bool gfi_transfer_is_secure(const GfiTransfer *transfer);

/* The value of the last response's first header of this name, or NULL. */
const char *gfi_transfer_header(const GfiTransfer *transfer, const char *name);

/* What Content-Length says, or GFI_UNKNOWN_SIZE. */
uint64_t gfi_transfer_length(const GfiTransfer *transfer);

/* The client calls these two as bytes arrive. False: give the attempt up. */
bool gfi_transfer_on_header(GfiTransfer *transfer, const char *line, size_t size);
bool gfi_transfer_on_body(GfiTransfer *transfer, const char *data, size_t size);

/* Shows the kind the response, if a byte of the body has not done so. False: give up. */
bool gfi_transfer_accept(GfiTransfer *transfer);

void gfi_transfer_append(GfiTransfer *transfer, GfiText *text, const char *data, size_t size);

/* Whether `text` starts with `prefix`, in either ASCII case. */
bool gfi_starts_with(const char *text, const char *prefix);
bool gfi_same_word(const char *text, const char *word);

/* Reads the digits at `*text` and steps over them. GFI_UNKNOWN_SIZE if none, or too many. */
uint64_t gfi_read_size(const char **text);

GFI_END_C

#endif

/* Internal: what the network thread needs of an HTTP client. */
#ifndef GF_HTTP_H
#define GF_HTTP_H

#include "gf_transfer.h"

GFI_BEGIN_C

/* The updating thread calls open and close, any thread wake, and the network thread the rest. */
typedef struct GfiHttp {
    void *(*open)(void);
    void (*close)(void *client);
    /* Begins an exchange, or fails the transfer. */
    void (*add)(void *client, GfiTransfer *transfer);
    /* Follows every add. */
    void (*remove)(void *client, GfiTransfer *transfer);
    /* Moves what can move now, and sets `ended` on the exchanges that are over. */
    void (*run)(void *client);
    /* Sleeps at most so long, until there is something to run or a wake, even an earlier one. */
    void (*wait)(void *client, double seconds);
    void (*wake)(void *client);
    /* Moves the route on to a redirect's target. False if that is no URL. */
    bool (*locate)(GfiTransfer *transfer, const char *location);
    /* Returns seconds since 1970, or less than 0 for what is no date. */
    double (*read_date)(const char *text);
} GfiHttp;

GFI_END_C

#endif

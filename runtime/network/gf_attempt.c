#include "gf_attempt.h"

#include <string.h>
#include <time.h>

#include "gf_agent.h"
#include "gf_response.h"

enum { GFI_MAX_REDIRECTS = 10, GFI_MAX_BACKOFF = 30, GFI_MAX_RETRY_AFTER = 3600 };

void gfi_attempt_reset(GfiTransfer *transfer) {
    transfer->route = (GfiRoute){.url = transfer->route.url};
    transfer->route.url.size = 0;
    transfer->head_bytes = 0;
    transfer->again = transfer->whole = false;
    transfer->error.code = GF_OK;
    transfer->error.message[0] = '\0';
}

/* RFC 9110 15.4 lets a POST become a GET after 301 and 302. Servers use 302 to say "done, look
 * there", but 301 to say "not here", and then a GET would succeed with the body lost. */
static bool gfi_becomes_get(const char *method, int status) {
    return status == 303 ? strcmp(method, "HEAD") != 0
                         : status == 302 && strcmp(method, "POST") == 0;
}

void gfi_attempt_follow(GfiTransfer *transfer, const GfiHttp *http) {
    GfiRoute *route = &transfer->route;
    const char *location = gfi_response_header(transfer, "Location");
    route->became_get |= gfi_becomes_get(transfer->method, transfer->progress.status);
    if (++route->redirects > GFI_MAX_REDIRECTS) {
        gfi_transfer_fail(transfer, GF_ERR_LIMIT, "the server sent over %d redirects",
                          GFI_MAX_REDIRECTS);
    } else if (!http->locate(transfer, location)) {
        gfi_transfer_fail(transfer, GF_ERR_NETWORK, "the server redirected to a bad URL, '%.200s'",
                          location);
    }
}

static bool gfi_failure_may_pass(const GfiTransfer *transfer) {
    GfResult code = transfer->error.code;
    int status = transfer->progress.status;
    return code == GF_ERR_NETWORK || code == GF_ERR_TIMEOUT ||
           (code == GF_ERR_HTTP && (status == 408 || status == 429 || status / 100 == 5));
}

/* A date is counted from the server's own Date, as the player's clock may be wrong. */
static double gfi_retry_after(const GfiTransfer *transfer, const GfiHttp *http) {
    const char *text = gfi_response_header(transfer, "Retry-After");
    if (!text || !*text || transfer->error.code != GF_ERR_HTTP) {
        return 0;
    }
    if (!text[strspn(text, "0123456789")]) {
        return (double)gfi_read_size(&text);
    }
    const char *date = gfi_response_header(transfer, "Date");
    double now = date ? http->read_date(date) : -1;
    return http->read_date(text) - (now < 0 ? (double)time(NULL) : now);
}

/* Up to half is taken off by chance, so that players who failed together do not return together.
 * The clock's microseconds are chance enough. */
static double gfi_backoff(uint32_t retried) {
    double longest = retried < 5 ? (double)(1u << retried) : GFI_MAX_BACKOFF;
    return longest * (1 - (double)((uint64_t)(gfi_seconds() * 1e6) % 1000) / 2000);
}

double gfi_attempt_delay(GfiTransfer *transfer, const GfiHttp *http) {
    if (transfer->progress.retried >= transfer->retries || !gfi_failure_may_pass(transfer)) {
        return -1;
    }
    double asked = gfi_retry_after(transfer, http);
    if (asked > GFI_MAX_RETRY_AFTER) {
        gfi_fail(&transfer->error, GF_ERR_HTTP,
                 "the server answered with status %d, and asked for a wait of %.0f seconds",
                 transfer->progress.status, asked);
        return -1;
    }
    double backoff = gfi_backoff(transfer->progress.retried);
    return asked > backoff ? asked : backoff;
}

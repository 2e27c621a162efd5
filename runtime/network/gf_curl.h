/* Internal: libcurl as a GfiHttp. It is all in a header so that only the generated source of a
 * schema with a network agent needs libcurl, whichever runtime files are compiled. */
#ifndef GF_CURL_H
#define GF_CURL_H

#include <curl/curl.h>
#include <string.h>

#include "gf_network.h"

#if LIBCURL_VERSION_NUM < 0x074400
#error "gfgen's network agents need libcurl 7.68 or later."
#endif

GFI_STATIC_ASSERT(sizeof((GfiTransfer *)0)->native_message >= CURL_ERROR_SIZE,
                  "libcurl's messages must fit");

static void *gfi_curl_open(void) {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        return NULL;
    }
    CURLM *multi = curl_multi_init();
    if (!multi) {
        curl_global_cleanup();
    }
#if LIBCURL_VERSION_NUM >= 0x081400
    curl_multi_setopt(multi, CURLMOPT_QUICK_EXIT, 1L);
#endif
    return multi;
}

static void gfi_curl_close(void *multi) {
    curl_multi_cleanup(multi);
    curl_global_cleanup();
}

/* Any count but the one given is a refusal, and that one may be 0. */
static size_t gfi_curl_on_header(char *line, size_t size, size_t count, void *transfer) {
    return size * count + !gfi_transfer_on_header((GfiTransfer *)transfer, line, size * count);
}

static size_t gfi_curl_on_body(char *data, size_t size, size_t count, void *transfer) {
    return size * count + !gfi_transfer_on_body((GfiTransfer *)transfer, data, size * count);
}

static GfResult gfi_curl_result(CURLcode code) {
    switch (code) {
    case CURLE_OUT_OF_MEMORY:
        return GF_ERR_OUT_OF_MEMORY;
    case CURLE_URL_MALFORMAT:
        return GF_ERR_INVALID_ARGUMENT;
#if LIBCURL_VERSION_NUM >= 0x080600
    case CURLE_TOO_LARGE:
#endif
    case CURLE_TOO_MANY_REDIRECTS:
        return GF_ERR_LIMIT;
    case CURLE_OPERATION_TIMEDOUT:
        return GF_ERR_TIMEOUT;
    default:
        return GF_ERR_NETWORK;
    }
}

static void gfi_curl_fail(GfiTransfer *transfer, CURLcode code) {
    const char *cause =
        *transfer->native_message ? transfer->native_message : curl_easy_strerror(code);
    gfi_transfer_fail(transfer, gfi_curl_result(code), "%s", cause);
}

#define GFI_CURL_SET(option, value) (code = code ? code : curl_easy_setopt(easy, option, value))

/* Certificates and host names are verified by default. HTTPS may not redirect to HTTP. */
static CURLcode gfi_curl_restrict(CURL *easy, bool secure, const char *ca_file) {
    CURLcode code = CURLE_OK;
#if LIBCURL_VERSION_NUM >= 0x075500
    const char *allowed = secure ? "https" : "http,https";
    GFI_CURL_SET(CURLOPT_PROTOCOLS_STR, allowed);
    GFI_CURL_SET(CURLOPT_REDIR_PROTOCOLS_STR, allowed);
#else
    long allowed = secure ? CURLPROTO_HTTPS : CURLPROTO_HTTP | CURLPROTO_HTTPS;
    GFI_CURL_SET(CURLOPT_PROTOCOLS, allowed);
    GFI_CURL_SET(CURLOPT_REDIR_PROTOCOLS, allowed);
#endif
    GFI_CURL_SET(CURLOPT_FOLLOWLOCATION, 1L);
    GFI_CURL_SET(CURLOPT_MAXREDIRS, (long)GFI_MAX_REDIRECTS);
    if (ca_file) {
        GFI_CURL_SET(CURLOPT_CAINFO, ca_file);
        /* Only some TLS libraries have a folder of authorities to switch off. */
        curl_easy_setopt(easy, CURLOPT_CAPATH, (char *)NULL);
    }
    return code;
}

static CURLcode gfi_curl_describe(CURL *easy, GfiTransfer *transfer) {
    CURLcode code = CURLE_OK;
    const char *line = transfer->headers;
    for (size_t i = 0; i < transfer->header_count; i++, line += strlen(line) + 1) {
        struct curl_slist *headers =
            curl_slist_append((struct curl_slist *)transfer->native_headers, line);
        if (!headers) {
            return CURLE_OUT_OF_MEMORY;
        }
        transfer->native_headers = headers;
    }
    GFI_CURL_SET(CURLOPT_URL, transfer->url);
    GFI_CURL_SET(CURLOPT_USERAGENT, "gfgen");
    GFI_CURL_SET(CURLOPT_HTTPHEADER, (struct curl_slist *)transfer->native_headers);
    if (transfer->body) {
        GFI_CURL_SET(CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)transfer->body_size);
        GFI_CURL_SET(CURLOPT_POSTFIELDS, transfer->body);
    }
    GFI_CURL_SET(CURLOPT_PRIVATE, (void *)transfer);
    GFI_CURL_SET(CURLOPT_ERRORBUFFER, transfer->native_message);
    GFI_CURL_SET(CURLOPT_HEADERFUNCTION, gfi_curl_on_header);
    GFI_CURL_SET(CURLOPT_HEADERDATA, (void *)transfer);
    GFI_CURL_SET(CURLOPT_WRITEFUNCTION, gfi_curl_on_body);
    GFI_CURL_SET(CURLOPT_WRITEDATA, (void *)transfer);
    GFI_CURL_SET(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    GFI_CURL_SET(CURLOPT_BUFFERSIZE, 128L << 10);
    GFI_CURL_SET(CURLOPT_NOSIGNAL, 1L);
#if LIBCURL_VERSION_NUM >= 0x075700
    /* Otherwise removing a transfer waits for its name lookup to end. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
#endif
    return code;
}

#undef GFI_CURL_SET

static void gfi_curl_add(void *multi, GfiTransfer *transfer, const char *ca_file) {
    CURL *easy = transfer->native = curl_easy_init();
    *transfer->native_message = '\0';
    CURLcode code = easy ? gfi_curl_describe(easy, transfer) : CURLE_OUT_OF_MEMORY;
    if (code == CURLE_OK) {
        code = gfi_curl_restrict(easy, gfi_transfer_is_secure(transfer), ca_file);
    }
    if (code == CURLE_OK && curl_multi_add_handle(multi, easy) != CURLM_OK) {
        code = CURLE_OUT_OF_MEMORY;
    }
    if (code != CURLE_OK) {
        gfi_curl_fail(transfer, code);
    }
}

static void gfi_curl_remove(void *multi, GfiTransfer *transfer) {
    if (transfer->native) {
        curl_multi_remove_handle(multi, transfer->native);
        curl_easy_cleanup(transfer->native);
    }
    curl_slist_free_all((struct curl_slist *)transfer->native_headers);
    transfer->native = transfer->native_headers = NULL;
}

static void gfi_curl_run(void *multi) {
    int count;
    curl_multi_perform(multi, &count);
    for (const CURLMsg *message; (message = curl_multi_info_read(multi, &count)) != NULL;) {
        char *owner = NULL;
        curl_easy_getinfo(message->easy_handle, CURLINFO_PRIVATE, &owner);
        GfiTransfer *transfer = (GfiTransfer *)(void *)owner;
        transfer->ended = true;
        bool refused = transfer->again || gfi_atomic_load(&transfer->stop);
        if (message->data.result != CURLE_OK && !refused) {
            gfi_curl_fail(transfer, message->data.result);
        }
    }
}

static void gfi_curl_wait(void *multi) {
    curl_multi_poll(multi, NULL, 0, 1000, NULL);
}

static void gfi_curl_wake(void *multi) {
    curl_multi_wakeup(multi);
}

static const GfiHttp gfi_curl = {
    gfi_curl_open, gfi_curl_close, gfi_curl_add,  gfi_curl_remove,
    gfi_curl_run,  gfi_curl_wait,  gfi_curl_wake,
};

#endif

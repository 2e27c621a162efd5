/* Internal: libcurl as a GfiHttp. It is all in a header so that only a schema with a network agent
 * needs libcurl, whichever runtime files are compiled.
 *
 * These of libcurl's defaults are kept on purpose:
 * - Certificates and host names are verified, and HTTP/0.9 is refused.
 * - The proxy variables apply, and a tunnel's proxy is not shown the game's headers.
 * - There is no cookie jar, .netrc, HSTS or Alt-Svc cache, so no transfer changes the next.
 * - Credentials in a URL are sent as Basic, at once, so a 401 does not cause a second request.
 * - HTTP/2 is used over TLS where the server offers it. Early data, which can be replayed, is not.
 * - An error status is no failure to libcurl, so a request gets the body that explains it.
 * - There is no timeout, lowest speed or TCP keep-alive. gf_network.c times the server.
 * - Redirects are not followed. libcurl would keep a custom method after a 303, turn a moved POST
 *   into a GET, and send one resource's If-Range to another. gf_attempt.c follows them. */
#ifndef GF_CURL_H
#define GF_CURL_H

/* libcurl includes <windows.h>, whose names could clash with a schema's. */
#ifdef _WIN32
#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#ifndef NOGDI
#define NOGDI
#endif
#ifndef NOUSER
#define NOUSER
#endif
#ifndef NOMINMAX
#define NOMINMAX
#endif
#endif

#include <curl/curl.h>
#include <string.h>

#include "gf_header.h"
#include "gf_network.h"
#include "gf_response.h"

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
    return size * count + !gfi_response_on_header((GfiTransfer *)transfer, line, size * count);
}

static size_t gfi_curl_on_body(char *data, size_t size, size_t count, void *transfer) {
    return size * count + !gfi_response_on_body((GfiTransfer *)transfer, data, size * count);
}

/* Only libcurl's trace shows the bytes that it decodes. The rest of the trace is dropped. */
static int gfi_curl_on_trace(CURL *easy, curl_infotype type, char *data, size_t size,
                             void *transfer) {
    (void)easy;
    if (type == CURLINFO_DATA_IN) {
        gfi_response_on_raw_body((GfiTransfer *)transfer, data, size);
    }
    return 0;
}

/* A decoder may take in many bytes before it gives any out, and that is not silence. */
static int gfi_curl_on_progress(void *argument, curl_off_t expected, curl_off_t arrived,
                                curl_off_t to_send, curl_off_t sent) {
    (void)expected, (void)to_send, (void)sent;
    gfi_response_on_arrival((GfiTransfer *)argument, (uint64_t)arrived);
    return 0;
}

static GfResult gfi_curl_result(const GfiTransfer *transfer, CURLcode code) {
    switch (code) {
    case CURLE_OUT_OF_MEMORY: /* Which is also how libcurl before 8.6 refuses a long header. */
        return strstr(transfer->native_message, "header") ? GF_ERR_LIMIT : GF_ERR_OUT_OF_MEMORY;
    case CURLE_URL_MALFORMAT:
        return transfer->route.redirects ? GF_ERR_NETWORK : GF_ERR_INVALID_ARGUMENT;
#if LIBCURL_VERSION_NUM >= 0x080600
    case CURLE_TOO_LARGE:
        return GF_ERR_LIMIT;
#endif
    case CURLE_BAD_CONTENT_ENCODING:
        return GF_ERR_UNSUPPORTED;
    case CURLE_OPERATION_TIMEDOUT:
        return GF_ERR_TIMEOUT;
    default:
        return GF_ERR_NETWORK;
    }
}

static void gfi_curl_fail(GfiTransfer *transfer, CURLcode code) {
    const char *cause =
        *transfer->native_message ? transfer->native_message : curl_easy_strerror(code);
    if (code == CURLE_WRITE_ERROR && transfer->exchange.encoded) { /* libcurl blames the disk. */
        gfi_transfer_fail(transfer, GF_ERR_UNSUPPORTED,
                          "the compressed response is damaged, or has more after its end");
    }
    gfi_transfer_fail(transfer, gfi_curl_result(transfer, code), "%s", cause);
}

static bool gfi_curl_add_header(GfiTransfer *transfer, const char *line) {
    struct curl_slist *headers =
        curl_slist_append((struct curl_slist *)transfer->native_headers, line);
    if (headers) {
        transfer->native_headers = headers;
    }
    return headers != NULL;
}

static bool gfi_curl_add_headers(GfiTransfer *transfer, GfiLines lines) {
    const char *line = lines.first;
    for (size_t i = 0; i < lines.count; i++, line += strlen(line) + 1) {
        if (gfi_header_is_sent(transfer, line) && !gfi_curl_add_header(transfer, line)) {
            return false;
        }
    }
    return true;
}

#define GFI_CURL_SET(option, value) (code = code ? code : curl_easy_setopt(easy, option, value))

static CURLcode gfi_curl_set_message(CURL *easy, GfiTransfer *transfer) {
    CURLcode code = CURLE_OK;
    const char *method = gfi_transfer_method(transfer);
    /* libcurl calls every body a form, which suits only a POST. */
    bool untyped = strcmp(method, "POST") != 0 && !gfi_headers_have(transfer, "Content-Type");
    /* "Expect:" stops libcurl from waiting before a long body, and from resending after a 417. */
    if (!gfi_curl_add_headers(transfer, transfer->headers) ||
        !gfi_curl_add_headers(transfer, transfer->exchange.own_headers) ||
        (untyped && !gfi_curl_add_header(transfer, "Content-Type:")) ||
        !gfi_curl_add_header(transfer, "Expect:")) {
        return CURLE_OUT_OF_MEMORY;
    }
    GFI_CURL_SET(CURLOPT_URL, gfi_transfer_url(transfer));
    GFI_CURL_SET(CURLOPT_USERAGENT, "gfgen");
    GFI_CURL_SET(CURLOPT_HTTPHEADER, (struct curl_slist *)transfer->native_headers);
    /* Asks for plain bytes, which have a length and can be resumed, and decodes any others. */
    GFI_CURL_SET(CURLOPT_ACCEPT_ENCODING, "identity");
    if (transfer->body && !transfer->route.became_get) {
        GFI_CURL_SET(CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)transfer->body_size);
        GFI_CURL_SET(CURLOPT_POSTFIELDS, transfer->body);
    }
    GFI_CURL_SET(CURLOPT_NOBODY, strcmp(method, "HEAD") == 0 ? 1L : 0L);
    GFI_CURL_SET(CURLOPT_CUSTOMREQUEST, method);
    return code;
}

static CURLcode gfi_curl_set_connection(CURL *easy, const GfiTransfer *transfer) {
    CURLcode code = CURLE_OK;
    const GfiNetwork *network = transfer->network;
    bool secure = gfi_transfer_is_secure(transfer); /* Then no redirect may lead to HTTP. */
#if LIBCURL_VERSION_NUM >= 0x075500
    GFI_CURL_SET(CURLOPT_PROTOCOLS_STR, secure ? "https" : "http,https");
#else
    GFI_CURL_SET(CURLOPT_PROTOCOLS, (long)(CURLPROTO_HTTPS | (secure ? 0 : CURLPROTO_HTTP)));
#endif
    /* RFC 8996 retires the earlier versions. A libcurl without TLS refuses the option. */
    curl_easy_setopt(easy, CURLOPT_SSLVERSION, (long)CURL_SSLVERSION_TLSv1_2);
    if (network->ca_file) {
        GFI_CURL_SET(CURLOPT_CAINFO, network->ca_file);
        /* Only some TLS libraries have a folder of authorities to switch off. */
        curl_easy_setopt(easy, CURLOPT_CAPATH, (char *)NULL);
    }
#if defined(_WIN32) && defined(CURLSSLOPT_NATIVE_CA)
    /* Built with OpenSSL, libcurl would not look at the authorities that Windows trusts. */
    curl_easy_setopt(easy, CURLOPT_SSL_OPTIONS, network->ca_file ? 0L : (long)CURLSSLOPT_NATIVE_CA);
#endif
    /* When a used connection closes with no answer, libcurl sends again, though the server may have
     * acted (RFC 9110 9.2.2). So only a transfer that may still be retried shares connections. */
    if (transfer->progress.retried >= transfer->retries) {
        GFI_CURL_SET(CURLOPT_FRESH_CONNECT, 1L);
        GFI_CURL_SET(CURLOPT_FORBID_REUSE, 1L);
    }
    /* libcurl's own limit of 300 seconds must not undercut the game's. */
    if (network->timeout > 300) {
        GFI_CURL_SET(CURLOPT_CONNECTTIMEOUT,
                     (long)(network->timeout < 2e6 ? network->timeout : 2e6));
    }
    GFI_CURL_SET(CURLOPT_NOSIGNAL, 1L);
#if LIBCURL_VERSION_NUM >= 0x075700
    /* Otherwise removing a transfer waits for its name lookup to end. */
    curl_easy_setopt(easy, CURLOPT_QUICK_EXIT, 1L);
#endif
    return code;
}

static CURLcode gfi_curl_set_callbacks(CURL *easy, GfiTransfer *transfer) {
    CURLcode code = CURLE_OK;
    GFI_CURL_SET(CURLOPT_PRIVATE, (void *)transfer);
    GFI_CURL_SET(CURLOPT_ERRORBUFFER, transfer->native_message);
    GFI_CURL_SET(CURLOPT_HEADERFUNCTION, gfi_curl_on_header);
    GFI_CURL_SET(CURLOPT_HEADERDATA, (void *)transfer);
    GFI_CURL_SET(CURLOPT_WRITEFUNCTION, gfi_curl_on_body);
    GFI_CURL_SET(CURLOPT_WRITEDATA, (void *)transfer);
    GFI_CURL_SET(CURLOPT_XFERINFOFUNCTION, gfi_curl_on_progress);
    GFI_CURL_SET(CURLOPT_XFERINFODATA, (void *)transfer);
    GFI_CURL_SET(CURLOPT_NOPROGRESS, 0L);
    GFI_CURL_SET(CURLOPT_DEBUGFUNCTION, gfi_curl_on_trace);
    GFI_CURL_SET(CURLOPT_DEBUGDATA, (void *)transfer);
    GFI_CURL_SET(CURLOPT_VERBOSE, 1L);
    GFI_CURL_SET(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L); /* They are a proxy's, not the server's. */
    GFI_CURL_SET(CURLOPT_BUFFERSIZE, 128L << 10);
    return code;
}

#undef GFI_CURL_SET

static void gfi_curl_add(void *multi, GfiTransfer *transfer) {
    CURL *easy = transfer->native = curl_easy_init();
    *transfer->native_message = '\0';
    CURLcode code = easy ? gfi_curl_set_callbacks(easy, transfer) : CURLE_OUT_OF_MEMORY;
    code = code ? code : gfi_curl_set_message(easy, transfer);
    code = code ? code : gfi_curl_set_connection(easy, transfer);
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
        transfer->exchange.ended = true;
        if (message->data.result != CURLE_OK && gfi_response_matters(transfer)) {
            gfi_curl_fail(transfer, message->data.result);
        }
    }
}

static void gfi_curl_wait(void *multi, double seconds) {
    curl_multi_poll(multi, NULL, 0, (int)(seconds * 1000) + 1, NULL);
}

static void gfi_curl_wake(void *multi) {
    curl_multi_wakeup(multi);
}

static bool gfi_curl_same_part(CURLU *one, CURLU *other, CURLUPart part) {
    char *first = NULL, *second = NULL;
    bool same = !curl_url_get(one, part, &first, CURLU_DEFAULT_PORT) &&
                !curl_url_get(other, part, &second, CURLU_DEFAULT_PORT) &&
                gfi_same_word(first, second);
    curl_free(first);
    curl_free(second);
    return same;
}

/* Servers do put spaces and UTF-8 into a Location, and browsers encode them. */
static bool gfi_curl_locate(GfiTransfer *transfer, const char *location) {
    unsigned flags = CURLU_NON_SUPPORT_SCHEME | CURLU_URLENCODE;
#ifdef CURLU_ALLOW_SPACE
    flags |= CURLU_ALLOW_SPACE;
#endif
    char *url = NULL;
    CURLU *from = curl_url(), *to = NULL;
    bool found = from && !curl_url_set(from, CURLUPART_URL, gfi_transfer_url(transfer), 0) &&
                 (to = curl_url_dup(from)) != NULL &&
                 !curl_url_set(to, CURLUPART_URL, location, flags) &&
                 !curl_url_get(to, CURLUPART_URL, &url, 0);
    if (found) {
        GfiRoute *route = &transfer->route;
        route->left_origin |= !gfi_curl_same_part(from, to, CURLUPART_SCHEME) ||
                              !gfi_curl_same_part(from, to, CURLUPART_HOST) ||
                              !gfi_curl_same_part(from, to, CURLUPART_PORT);
        route->url.size = 0;
        gfi_transfer_append(transfer, &route->url, url, strlen(url));
    }
    curl_free(url);
    curl_url_cleanup(from);
    curl_url_cleanup(to);
    return found;
}

static double gfi_curl_read_date(const char *text) {
    return (double)curl_getdate(text, NULL);
}

static const GfiHttp gfi_curl = {
    gfi_curl_open, gfi_curl_close, gfi_curl_add,    gfi_curl_remove,    gfi_curl_run,
    gfi_curl_wait, gfi_curl_wake,  gfi_curl_locate, gfi_curl_read_date,
};

#endif

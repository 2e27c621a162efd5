#include "gf_resume.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "gf_header.h"
#include "gf_path.h"
#include "gf_response.h"
#include "gf_tasks.h"

uint64_t gfi_resume_resource(const GfiTransfer *transfer) {
    uint64_t resource = gf_tag(gfi_transfer_url(transfer));
    const char *line = transfer->headers.first;
    for (size_t i = 0; i < transfer->headers.count; i++, line += strlen(line) + 1) {
        resource = gfi_header_is_sent(transfer, line) ? resource * 31 + gf_tag(line) : resource;
    }
    return resource;
}

static void gfi_resume_set_version(GfiResume *resume, const char *text, size_t length) {
    bool usable = length < GFI_VERSION_ROOM;
    for (size_t i = 0; i < length; i++) {
        usable &= (unsigned char)text[i] >= ' ';
    }
    snprintf(resume->version, GFI_VERSION_ROOM, "%.*s", usable ? (int)length : 0, text);
}

/* RFC 9110 8.8: only a strong validator promises the same bytes. A file that was changed in the
 * second of the response could change again and keep its date. An encoded body's validator is that
 * of other bytes than those on disk. */
static const char *gfi_strong_validator(const GfiTransfer *transfer) {
    const char *tag = gfi_response_header(transfer, "ETag");
    if (transfer->exchange.encoded) {
        return "";
    }
    if (tag) {
        return *tag == '"' ? tag : "";
    }
    const char *changed = gfi_response_header(transfer, "Last-Modified");
    const char *now = gfi_response_header(transfer, "Date");
    return changed && !(now && strcmp(changed, now) == 0) ? changed : "";
}

void gfi_resume_take_version(GfiResume *resume, const GfiTransfer *transfer) {
    const char *validator = gfi_strong_validator(transfer);
    gfi_resume_set_version(resume, validator, strlen(validator));
}

/* Some servers honour Range and ignore If-Range. One that honours both may leave the date out. */
bool gfi_resume_matches(const GfiResume *resume, const GfiTransfer *transfer) {
    bool is_tag = *resume->version == '"';
    const char *now = gfi_response_header(transfer, is_tag ? "ETag" : "Last-Modified");
    return now ? strcmp(now, resume->version) == 0 : !is_tag;
}

GfiResume gfi_resume_read(const char *path) {
    GfiResume resume = {.total = GFI_UNKNOWN_SIZE};
    char line[GFI_VERSION_ROOM + 64] = "", *end;
    FILE *file = gfi_fopen(path, "rb");
    if (!file) {
        return resume;
    }
    size_t size = fread(line, 1, sizeof line - 1, file);
    fclose(file);
    resume.resource = strtoull(line, &end, 16);
    if (end == line + 16 && *end == ' ' && line[size - 1] == '\n') {
        const char *at = end + 1;
        resume.total = gfi_read_size(&at);
        at += strspn(at, " ");
        gfi_resume_set_version(&resume, at, (size_t)(line + size - 1 - at));
    }
    return resume;
}

bool gfi_resume_write(const GfiResume *resume, const char *path) {
    FILE *file = gfi_fopen(path, "wb");
    if (!file) {
        return false;
    }
    fprintf(file, "%016" PRIx64 " %" PRIu64 " %s\n", resume->resource, resume->total,
            resume->version);
    return fclose(file) == 0;
}

/* gf_xnb.c: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
#if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* For a unity build that starts with this file. */
#define _FILE_OFFSET_BITS 64
#endif
#include "gf_xnb.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#ifdef GF_WITH_LZ4
#include <lz4.h>
#endif

#include "gf_lzx.h"
#include "gf_text.h"

enum { GFI_FLAG_HIDEF = 0x01, GFI_FLAG_LZ4 = 0x40, GFI_FLAG_LZX = 0x80 };
enum { GFI_BUFFER_ALIGN = 8, GFI_PACKED_AT = 14, GFI_LZ4_BEST_RATIO = 255 };

typedef struct GfiXnbInput {
    const GfiSource *source;
    GfiFolders *folders;
    const char *name;
    GfError *error;
    void *file;
    uint64_t size;
    size_t offset;
} GfiXnbInput;

GFI_PRINTF(3, 4)
static GfResult gfi_xnb_fail(const GfiXnbInput *input, GfResult code, const char *format, ...) {
    char cause[sizeof input->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    gfi_fail(input->error, code, "'%s': %s", input->name, cause);
    gfi_make_printable(input->error->message);
    return code;
}

static GfResult gfi_open_path(GfiXnbInput *input, char *path) {
    const GfFiles *files = &input->source->files;
    FILE *file = NULL;
    GfResult result = files->open ? files->open(files->user, path, &input->file, &input->size)
                                  : gfi_file_open(input->folders, path, &file, &input->size);
    if (!files->open) {
        input->file = file;
    }
    if (result == GF_OK || result == GF_ERR_NOT_FOUND) {
        return result;
    }
    return gfi_xnb_fail(input, result, "cannot open %s: %s", path,
                        files->open || result != GF_ERR_IO ? gf_result_name(result)
                                                           : strerror(errno));
}

/* Tries name.en-US, name.en and name. Only a missing file falls through, so that a broken
 * translation is not hidden. */
static GfResult gfi_open_localized(GfiXnbInput *input) {
    const GfiSource *source = input->source;
    char path[GFI_MAX_PATH];
    for (int length = (int)strlen(source->language);;) {
        snprintf(path, sizeof path, "%s%s%s%.*s.xnb", source->root, input->name, length ? "." : "",
                 length, source->language);
        GfResult result = gfi_open_path(input, path);
        if (result != GF_ERR_NOT_FOUND) {
            return result;
        }
        if (length == 0) {
            return gfi_xnb_fail(input, result, "there is no file %s%s", path,
                                strstr(path, ".xnb.xnb") ? "; leave .xnb out of the name" : "");
        }
        while (--length > 0 && source->language[length] != '-') {
        }
    }
}

static GfResult gfi_read_bytes(GfiXnbInput *input, void *buffer, size_t size) {
    const GfFiles *files = &input->source->files;
    GfResult result = GF_OK;
    if (input->size - input->offset < size) {
        return gfi_xnb_fail(input, GF_ERR_CORRUPT, "byte %zu: the file ends inside its header",
                            (size_t)input->size);
    }
    if (files->open) {
        result = files->read(files->user, input->file, input->offset, buffer, size);
    } else if (fread(buffer, 1, size, input->file) != size) {
        result = GF_ERR_IO;
    }
    if (result != GF_OK) {
        return gfi_xnb_fail(input, result, "byte %zu: cannot read %zu bytes", input->offset, size);
    }
    input->offset += size;
    return GF_OK;
}

static void gfi_close_input(const GfiXnbInput *input) {
    const GfFiles *files = &input->source->files;
    if (!files->open) {
        fclose(input->file);
    } else if (files->close) {
        files->close(files->user, input->file);
    }
}

static GfResult gfi_check_sizes(const GfiXnbInput *input, const GfXnbHeader *header) {
    if (header->file_size > input->size) {
        return gfi_xnb_fail(input, GF_ERR_CORRUPT,
                            "byte 6: the file is cut short: it has %zu of its %zu bytes",
                            (size_t)input->size, header->file_size);
    }
    if (header->file_size <= input->offset || header->payload_size == 0) {
        return gfi_xnb_fail(input, GF_ERR_CORRUPT,
                            "byte 6: the sizes in the header leave no payload");
    }
    size_t largest =
        header->payload_size > header->file_size ? header->payload_size : header->file_size;
    if (largest > input->source->max_file_size) {
        return gfi_xnb_fail(
            input, GF_ERR_LIMIT, "byte %d: %zu bytes are more than max_file_size, %zu",
            largest == header->file_size ? 6 : 10, largest, input->source->max_file_size);
    }
    return GF_OK;
}

static GfResult gfi_read_header(GfiXnbInput *input, GfXnbHeader *header) {
    uint8_t bytes[GFI_PACKED_AT] = {0};
    GfResult result = gfi_read_bytes(input, bytes, GFI_XNB_HEADER_SIZE);
    if (result != GF_OK) {
        return result;
    }
    if (memcmp(bytes, "XNB", 3) != 0) {
        return gfi_xnb_fail(input, GF_ERR_CORRUPT, "byte 0: the file does not start with XNB");
    }
    if (bytes[4] != 4 && bytes[4] != 5) {
        return gfi_xnb_fail(
            input, GF_ERR_UNSUPPORTED,
            "byte 4: format version %d; only 4 (XNA 3.1) and 5 (XNA 4.0, MonoGame) load", bytes[4]);
    }
    bool lzx = bytes[5] & GFI_FLAG_LZX, lz4 = bytes[5] & GFI_FLAG_LZ4;
    if (lzx && lz4) {
        return gfi_xnb_fail(
            input, GF_ERR_UNSUPPORTED,
            "byte 5: this is KNI's own compression; build the file with LZ4 or none");
    }
    header->platform = (char)bytes[3];
    header->version = bytes[4];
    header->hidef = bytes[5] & GFI_FLAG_HIDEF;
    header->compression = lzx ? GF_COMPRESSION_LZX : lz4 ? GF_COMPRESSION_LZ4 : GF_COMPRESSION_NONE;
    header->file_size = gfi_load_u32(bytes + 6);
    header->payload_size = header->file_size - GFI_XNB_HEADER_SIZE;
    if (lzx || lz4) {
        result =
            gfi_read_bytes(input, bytes + GFI_XNB_HEADER_SIZE, GFI_PACKED_AT - GFI_XNB_HEADER_SIZE);
        header->payload_size = gfi_load_u32(bytes + GFI_XNB_HEADER_SIZE);
    }
    return result == GF_OK ? gfi_check_sizes(input, header) : result;
}

/* It is a buffer's end that is aligned. An array that fills the rest of a file then lies aligned
 * too, whatever the length of the names before it, and need not be moved. */
static size_t gfi_padding_before(size_t size) {
    return (0 - size) % GFI_BUFFER_ALIGN;
}

static GfResult gfi_xnb_allocate(const GfiXnbInput *input, uint8_t **data, size_t size) {
    size_t padding = gfi_padding_before(size);
    uint8_t *block = size > PTRDIFF_MAX
                         ? NULL
                         : gfi_alloc(&input->source->host, padding + size, GFI_BUFFER_ALIGN);
    *data = block ? block + padding : NULL;
    return block ? GF_OK
                 : gfi_xnb_fail(input, GF_ERR_OUT_OF_MEMORY, "no memory for %zu bytes", size);
}

static void gfi_xnb_release(const GfiSource *source, uint8_t *data, size_t size) {
    if (data) {
        gfi_free(&source->host, data - gfi_padding_before(size), gfi_padding_before(size) + size);
    }
}

static GfResult gfi_unpack_lzx(const GfiXnbInput *input, const uint8_t *packed, size_t size,
                               GfiPayload *payload) {
    GfiLzxFault fault;
    size_t wanted = payload->header.payload_size;
    GfResult result = gfi_lzx_check(packed, size, wanted, &fault);
    if (result == GF_OK) {
        if (gfi_xnb_allocate(input, &payload->data, wanted) != GF_OK) {
            return GF_ERR_OUT_OF_MEMORY;
        }
        result = gfi_lzx_decode(&input->source->host, packed, size, payload->data, wanted, &fault);
    }
    return result == GF_OK ? GF_OK
                           : gfi_xnb_fail(input, result, "byte %zu: LZX: %s",
                                          GFI_PACKED_AT + fault.offset, fault.cause);
}

static GfResult gfi_unpack_lz4(const GfiXnbInput *input, const uint8_t *packed, size_t size,
                               GfiPayload *payload) {
    size_t wanted = payload->header.payload_size;
    if (wanted / GFI_LZ4_BEST_RATIO > size || wanted > INT32_MAX || size > INT32_MAX) {
        return gfi_xnb_fail(input, GF_ERR_CORRUPT, "byte 10: %zu bytes of LZ4 cannot hold %zu",
                            size, wanted);
    }
#ifdef GF_WITH_LZ4
    if (gfi_xnb_allocate(input, &payload->data, wanted) != GF_OK) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    if (LZ4_decompress_safe((const char *)packed, (char *)payload->data, (int)size, (int)wanted) !=
        (int)wanted) {
        return gfi_xnb_fail(input, GF_ERR_CORRUPT, "byte 14: the LZ4 data does not give %zu bytes",
                            wanted);
    }
    return GF_OK;
#else
    (void)packed;
    return gfi_xnb_fail(
        input, GF_ERR_UNSUPPORTED,
        "byte 5: the file is compressed with LZ4; install liblz4, then run CMake again or "
        "build with -DGF_WITH_LZ4 -llz4");
#endif
}

static GfResult gfi_read_body(GfiXnbInput *input, GfiPayload *payload) {
    size_t size = payload->header.file_size - input->offset;
    uint8_t *body;
    if (gfi_xnb_allocate(input, &body, size) != GF_OK) {
        return GF_ERR_OUT_OF_MEMORY;
    }
    GfResult result = gfi_read_bytes(input, body, size);
    if (payload->header.compression == GF_COMPRESSION_NONE) {
        payload->data = body;
        return result;
    }
    if (result == GF_OK) {
        result = payload->header.compression == GF_COMPRESSION_LZX
                     ? gfi_unpack_lzx(input, body, size, payload)
                     : gfi_unpack_lz4(input, body, size, payload);
    }
    gfi_xnb_release(input->source, body, size);
    return result;
}

GfResult gfi_payload_read(const GfiSource *source, GfiFolders *folders, const char *name,
                          GfiPayload *payload, GfError *error) {
    GfiXnbInput input = {.source = source, .folders = folders, .name = name, .error = error};
    *payload = (GfiPayload){.data = NULL};
    GfResult result = gfi_open_localized(&input);
    if (result != GF_OK) {
        return result;
    }
    result = gfi_read_header(&input, &payload->header);
    if (result == GF_OK) {
        payload->excess = input.size - payload->header.file_size;
        result = gfi_read_body(&input, payload);
    }
    gfi_close_input(&input);
    if (result != GF_OK) {
        gfi_payload_explain(payload, error);
        gfi_payload_free(source, payload);
    }
    return result;
}

void gfi_payload_explain(const GfiPayload *payload, GfError *error) {
    if (error->code == GF_ERR_CORRUPT && payload->excess > 0) {
        size_t length = strlen(error->message);
        snprintf(error->message + length, sizeof error->message - length,
                 "; the size at byte 6 leaves out the file's last %" PRIu64 " bytes",
                 payload->excess);
    }
}

void gfi_payload_free(const GfiSource *source, GfiPayload *payload) {
    gfi_xnb_release(source, payload->data, payload->header.payload_size);
    payload->data = NULL;
}

size_t gfi_payload_bytes(const GfiPayload *payload) {
    size_t size = payload->header.payload_size;
    return payload->data ? gfi_padding_before(size) + size : 0;
}

/* gf_xnb.h: part of gfgen's runtime. Do not edit; run gfgen again. MIT-0. */
/* The XNB container: from a name to a decompressed payload. */
#ifndef GF_XNB_H
#define GF_XNB_H

#include "gf_file.h"

GFI_BEGIN_C

/** How a file's payload is stored. */
typedef enum GfCompression {
    GF_COMPRESSION_NONE,
    GF_COMPRESSION_LZX,
    GF_COMPRESSION_LZ4
} GfCompression;

/** The first bytes of a file. */
typedef struct GfXnbHeader {
    char platform; /**< 'w' for Windows, 'x' for the Xbox 360, 'd' for DesktopGL, and so on. */
    uint8_t version;
    bool hidef;
    GfCompression compression;
    size_t file_size;
    size_t payload_size; /**< After decompression. */
} GfXnbHeader;

/** One of the readers that a file lists. */
typedef struct GfXnbReader {
    const char *name;        /**< Without assemblies, as a schema spells it. */
    const char *stored_name; /**< As in the file. */
    int32_t version;
} GfXnbReader;

/** What gf_content_inspect lends to its visitor. */
typedef struct GfXnbInfo {
    GfXnbHeader header;
    const GfXnbReader *readers;
    size_t reader_count;
    size_t shared_count;
    const GfXnbReader *root_reader; /**< NULL if the file holds null. */
} GfXnbInfo;

/* ---- Internal from here on. ---- */

enum { GFI_XNB_HEADER_SIZE = 10 };

/* The part of a manager that never changes after init. */
typedef struct GfiSource {
    GfiHost host;
    GfFiles files;
    size_t max_file_size;
    char root[1024]; /* Empty, or ends in a slash. */
    char language[32];
} GfiSource;

typedef struct GfiPayload {
    GfXnbHeader header;
    uint8_t *data;   /* header.payload_size bytes. NULL once an asset has taken them. */
    uint64_t excess; /* Bytes of the file past the size in its header. They are not read. */
} GfiPayload;

/* Finds, reads and decompresses the file for a GfiAssetName's path. Any thread may call it, if the
 * allocator and the file callbacks allow that. On failure `payload->data` is NULL. */
GfResult gfi_payload_read(const GfiSource *source, GfiFolders *folders, const char *name,
                          GfiPayload *payload, GfError *error);

/* Adds to the message of GF_ERR_CORRUPT if the header's size is short of the file's. */
void gfi_payload_explain(const GfiPayload *payload, GfError *error);

/* Does nothing if `payload->data` is NULL, and leaves it so. */
void gfi_payload_free(const GfiSource *source, GfiPayload *payload);

/* How much it holds from the allocator. */
size_t gfi_payload_bytes(const GfiPayload *payload);

GFI_INLINE uint16_t gfi_load_u16(const uint8_t *bytes) {
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

GFI_INLINE uint32_t gfi_load_u32(const uint8_t *bytes) {
    return (uint32_t)bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
           (uint32_t)bytes[3] << 24;
}

GFI_END_C

#endif

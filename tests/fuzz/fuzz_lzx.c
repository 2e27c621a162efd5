/* Input: an XNB file from offset 10, so the payload's size and then the LZX chunks.
 * Build with gf_lzx.c and gf_core.c. */
#include <stdlib.h>
#include <string.h>

#include "gf_lzx.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 4) {
        return 0;
    }
    size_t out_size = 1 + (((size_t)data[2] << 16 | (size_t)data[1] << 8 | data[0]) - 1) % 0x40000;
    GfiHost host = {0};
    GfiLzxFault fault = {0};
    if (gfi_lzx_check(data + 4, size - 4, out_size, &fault) != GF_OK) {
        return 0;
    }
    /* Decoding over two backgrounds shows any byte that leaks from the buffer into the result. */
    uint8_t *out[2];
    GfResult result = GF_OK;
    for (int i = 0; i < 2; i++) {
        out[i] = memset(malloc(out_size), -i, out_size);
        if (result == GF_OK) {
            result = gfi_lzx_decode(&host, data + 4, size - 4, out[i], out_size, &fault);
        }
    }
    if (result == GF_OK ? memcmp(out[0], out[1], out_size) != 0
                        : !fault.cause || fault.offset > size - 4) {
        abort();
    }
    free(out[0]);
    free(out[1]);
    return 0;
}

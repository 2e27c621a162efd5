/* Input: an .xnb file, whose header is repaired so that every input reaches the readers. */
#include "files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static World world;
    if (size > 10) {
        File *file = raw_file(&world, "input", data, size);
        memcpy(file->data, "XNB", 3);
        file->data[4] = data[4] & 1 ? 5 : 4;
        file->data[5] = 0;
        set_size(file, size);
        exercise(file->data, size);
    }
    return 0;
}

/* Writes the content suites' samples into a folder: plain, in LZ4, and in LZX. */
#include <lz4.h>
#include <stdlib.h>

#include "files.h"

static void save(const char *folder, const char *kind, size_t number, const uint8_t *data,
                 size_t size) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s-%zu", folder, kind, number);
    FILE *out = fopen(path, "wb");
    if (!out || fwrite(data, 1, size, out) != size || fclose(out) != 0) {
        perror(path);
        exit(1);
    }
}

static File *begin_packed(World *world, const File *plain, uint8_t flag) {
    File *file = put(raw_file(world, "packed", plain->data, 10), "i", (int)plain->size - 10);
    file->data[5] = flag;
    return file;
}

static void put_bytes(File *file, const void *data, int size) {
    put(file, "n", size);
    memcpy(file->data + file->size - size, data, (size_t)size);
}

int main(int argc, char **argv) {
    static World samples, scratch;
    static char packed[1 << 14];
    add_samples(&samples);
    for (size_t i = 0; argc == 2 && i < samples.file_count; i++) {
        const File *plain = &samples.files[i];
        const char *payload = (const char *)plain->data + 10;
        int size = (int)plain->size - 10;
        save(argv[1], "plain", i, plain->data, plain->size);

        File *file = begin_packed(&scratch, plain, 0x40);
        put_bytes(file, packed, LZ4_compress_default(payload, packed, size, sizeof packed));
        save(argv[1], "lz4", i, file->data, file->size);

        /* One chunk that holds one stored block. */
        int chunk = 16 + size + size % 2;
        file = begin_packed(&scratch, plain, 0x80);
        put(file, "bbbbb", 0xFF, size >> 8, size, chunk >> 8, chunk);
        put_bytes(put(file, "hh iii", 3 << 12 | size >> 12, size << 4, 1, 1, 1), payload, size);
        put(file, "n", size % 2);
        save(argv[1], "lzx", i, file->data, file->size);
        save(argv[1], "chunks", i, file->data + 10, file->size - 10);
    }
    return argc == 2 ? 0 : 2;
}

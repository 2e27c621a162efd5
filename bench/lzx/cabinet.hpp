// libmspack's LZX decoder is public only through its CAB interface, so this wraps an XNB's chunks
// in a cabinet in memory. They carry no checksums, and opening the cabinet is not timed.
#pragma once

#include <cstdint>
#include <cstring>
#include <mspack.h>

#include "harness.hpp"

class Cabinet {
  public:
    Cabinet(const uint8_t *chunks, uint8_t *out, size_t out_size) {
        wrap(chunks, out_size);
        input = {bytes.data(), bytes.size(), 0};
        output = {out, out_size, 0};
        decompressor = mspack_create_cab_decompressor(&memory);
        cabinet = decompressor->open(decompressor, reinterpret_cast<const char *>(&input));
        bench::require(cabinet, "libmspack opens the cabinet");
    }
    Cabinet(const Cabinet &) = delete;
    ~Cabinet() {
        decompressor->close(decompressor, cabinet);
        mspack_destroy_cab_decompressor(decompressor);
    }

    bool extract() {
        auto name = reinterpret_cast<const char *>(&output);
        return decompressor->extract(decompressor, cabinet->files, name) == MSPACK_ERR_OK;
    }

  private:
    // A file's "name" is the address of one of these, and an open file is a copy of it.
    struct File {
        uint8_t *data;
        size_t size, at;
    };

    void put(uint64_t value, int size) {
        for (int i = 0; i < size; i++, value >>= 8) {
            bytes.push_back(uint8_t(value));
        }
    }

    void wrap(const uint8_t *chunk, size_t out_size) {
        // Each pair is a value and its width: the header, one folder and one file named "a".
        const size_t frames = (out_size + 32767) / 32768, lzx_64k = 0x1003;
        const std::pair<uint64_t, int> fields[] = {
            {0x4643534D, 8}, {0, 8},      {44, 8},      {0x0103, 2},   {1, 2}, {1, 2},  {0, 6},
            {62, 4},         {frames, 2}, {lzx_64k, 2}, {out_size, 8}, {0, 8}, {'a', 2}};
        for (auto [value, size] : fields) {
            put(value, size);
        }
        for (size_t i = 0; i < frames; i++) {
            size_t frame = chunk[0] == 0xFF ? chunk[1] << 8 | chunk[2] : 32768;
            chunk += chunk[0] == 0xFF ? 5 : 2;
            size_t size = chunk[-2] << 8 | chunk[-1];
            put(uint64_t(frame << 16 | size) << 32, 8);
            bytes.insert(bytes.end(), chunk, chunk + size);
            chunk += size;
        }
    }

    static File &file(mspack_file *handle) {
        return *reinterpret_cast<File *>(handle);
    }

    static int transfer(mspack_file *handle, void *to, const void *from, int wanted) {
        size_t size = std::min(size_t(wanted), file(handle).size - file(handle).at);
        std::memcpy(to, from, size);
        file(handle).at += size;
        return int(size);
    }

    static void ignore_message(mspack_file *, const char *, ...) {
    }

    mspack_system memory = {[](mspack_system *, const char *name, int) {
                                return reinterpret_cast<mspack_file *>(
                                    new File(*reinterpret_cast<const File *>(name)));
                            },
                            [](mspack_file *f) { delete &file(f); },
                            [](mspack_file *f, void *to, int n) {
                                return transfer(f, to, file(f).data + file(f).at, n);
                            },
                            [](mspack_file *f, void *from, int n) {
                                return transfer(f, file(f).data + file(f).at, from, n);
                            },
                            [](mspack_file *f, off_t offset, int mode) {
                                const size_t origins[] = {0, file(f).at, file(f).size};
                                file(f).at = origins[mode] + offset;
                                return 0;
                            },
                            [](mspack_file *f) { return off_t(file(f).at); },
                            ignore_message,
                            [](mspack_system *, size_t size) { return std::malloc(size); },
                            std::free,
                            [](void *from, void *to, size_t size) { std::memcpy(to, from, size); },
                            nullptr};
    std::vector<uint8_t> bytes;
    File input, output;
    mscab_decompressor *decompressor;
    mscabd_cabinet *cabinet;
};

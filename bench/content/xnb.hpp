// Writes the files that the content benchmarks load.
#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "assets.h"

namespace fs = std::filesystem;

// Builds a payload. Benchmarks run on little-endian machines.
struct Xnb {
    std::string bytes;

    explicit Xnb(const std::vector<std::string> &readers) {
        byte(readers.size());
        for (const std::string &reader : readers) {
            text(GFI_XNA_READER + reader).number(0);
        }
        byte(0).byte(1);
    }
    Xnb &byte(size_t value) {
        bytes += static_cast<char>(value);
        return *this;
    }
    Xnb &number(uint32_t value) {
        bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
        return *this;
    }
    Xnb &text(const std::string &value) {
        byte(value.size()).bytes += value;
        return *this;
    }
    Xnb &filler(size_t size) {
        bytes.append(size, '\x3F');
        return *this;
    }
    void save(const fs::path &path) const {
        uint32_t size = static_cast<uint32_t>(10 + bytes.size());
        std::ofstream out(path, std::ios::binary);
        out.write("XNBw\5\0", 6).write(reinterpret_cast<const char *>(&size), 4) << bytes;
    }
};

inline Xnb texture(uint32_t side) {
    uint32_t size = 4 * side * side;
    Xnb xnb({"Texture2DReader"});
    return xnb.number(0).number(side).number(side).number(1).number(size).filler(size);
}

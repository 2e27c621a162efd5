// Decodes every LZX file under GFGEN_XNB_CORPUS. Times are per byte of output.
#include <filesystem>
#include <fstream>
#include <iterator>
#include <list>

#include "gf_lzx.h"
#include "harness.hpp"
#ifdef HAVE_MSPACK
#include "cabinet.hpp"
#endif

namespace {

constexpr size_t header_size = 14;

struct Sample {
    std::vector<uint8_t> file, ours, theirs;
};

std::vector<Sample> find_samples(const char *corpus, size_t largest) {
    std::vector<Sample> samples;
    for (const auto &entry : std::filesystem::recursive_directory_iterator(corpus)) {
        if (entry.path().extension() != ".xnb") {
            continue;
        }
        std::ifstream stream(entry.path(), std::ios::binary);
        std::vector<uint8_t> file(std::istreambuf_iterator<char>(stream), {});
        if (file.size() > header_size && (file[5] & 0xC0) == 0x80) {
            size_t size = file[10] | file[11] << 8 | file[12] << 16 | size_t(file[13]) << 24;
            if (size <= largest) {
                samples.push_back({file, std::vector<uint8_t>(size), std::vector<uint8_t>(size)});
            }
        }
    }
    return samples;
}

void decode(Sample &sample) {
    GfiHost host = {};
    GfiLzxFault fault;
    GfResult result =
        gfi_lzx_decode(&host, &sample.file[header_size], sample.file.size() - header_size,
                       sample.ours.data(), sample.ours.size(), &fault);
    bench::require(result == GF_OK, "gfgen decodes the file");
}

void race(const char *work, std::vector<Sample> samples) {
    double bytes = 0;
    for (const Sample &sample : samples) {
        bytes += double(sample.ours.size());
    }
    if (bytes == 0) {
        return;
    }
    std::vector<bench::Contestant> contestants = {
        {"gfgen", [&] { std::for_each(samples.begin(), samples.end(), decode); }}};
#ifdef HAVE_MSPACK
    std::list<Cabinet> cabinets;
    for (Sample &sample : samples) {
        cabinets.emplace_back(&sample.file[header_size], sample.theirs.data(),
                              sample.theirs.size());
        decode(sample);
        bench::require(cabinets.back().extract() && sample.ours == sample.theirs, "both agree");
    }
    contestants.push_back({"libmspack", [&] {
                               for (Cabinet &cabinet : cabinets) {
                                   bench::require(cabinet.extract(), "libmspack decodes the file");
                               }
                           }});
#endif
    bench::race(work, bytes, 100, contestants);
}

} // namespace

int main() {
    const char *corpus = std::getenv("GFGEN_XNB_CORPUS");
    if (!corpus) {
        std::fputs("lzx: skipped; set GFGEN_XNB_CORPUS to a folder of .xnb files\n", stderr);
        return 0;
    }
    race("lzx", find_samples(corpus, SIZE_MAX));
    race("lzx, files up to 32 KB", find_samples(corpus, 32768));
}

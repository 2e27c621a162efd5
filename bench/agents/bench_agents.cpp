// What background loading costs the calling thread, and how much memory a download takes.
#include <filesystem>
#include <fstream>
#include <random>
#include <thread>

#include <arpa/inet.h>
#include <lz4.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness.hpp"
#include "stock.h"

namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr int texture_count = 200;

void append_number(std::string &bytes, size_t value) {
    for (int shift = 0; shift < 32; shift += 8) {
        bytes += char(value >> shift);
    }
}

// LZ4 is the quicker codec, so it is the one that leaves the least to take off the thread.
std::string compressed_texture(size_t side, unsigned seed) {
    std::string reader = GFI_XNA_READER "Texture2DReader";
    std::string payload = std::string{1, char(reader.size())} + reader;
    append_number(payload, 0);
    payload += {0, 1};
    for (size_t value : {size_t(0), side, side, size_t(1), 4 * side * side}) {
        append_number(payload, value);
    }
    std::mt19937 random(seed);
    for (size_t pixel = 0, color = 0; pixel < side * side; pixel++) {
        color = random() % 8 ? color : 0xFF000000 | (random() & 0xF0F0F0);
        append_number(payload, color);
    }
    std::string packed(LZ4_compressBound(int(payload.size())), 0), file("XNBd\5\x40");
    packed.resize(LZ4_compress_default(payload.data(), packed.data(), int(payload.size()),
                                       int(packed.size())));
    append_number(file, 14 + packed.size());
    append_number(file, payload.size());
    return file + packed;
}

double load_directly(GfContent &content) {
    double start = bench::now_ns();
    for (int i = 0; i < texture_count; i++) {
        bench::require(gf_texture2d_load(&content, std::to_string(i).c_str()), "load");
    }
    return bench::now_ns() - start;
}

// Counts all the time inside gfgen's calls, init and destroy included, at 60 frames a second.
double load_in_background(GfContent &content) {
    FetchTasks tasks;
    double start = bench::now_ns(), spent = 0;
    bench::require(fetch_tasks_init(&tasks, nullptr) == GF_OK, "init");
    for (int i = 0; i < texture_count; i++) {
        fetch_tasks_load(&tasks, &content, std::to_string(i).c_str(), 0, 0);
    }
    while (fetch_tasks_update(&tasks, 0, 0), fetch_tasks_progress(&tasks).fraction < 1) {
        spent += bench::now_ns() - start;
        std::this_thread::sleep_for(16ms);
        start = bench::now_ns();
    }
    GfLoadProgress progress = fetch_tasks_progress(&tasks);
    bench::require(progress.finished == texture_count && !progress.failed, "every texture loads");
    fetch_tasks_destroy(&tasks);
    return spent + bench::now_ns() - start;
}

void measure_loading(const fs::path &root, size_t side) {
    std::string work = "load 200 LZ4 textures of " + std::to_string(side) + ", calling thread";
    if (!bench::wanted(work)) {
        return;
    }
    for (int i = 0; i < texture_count; i++) {
        std::ofstream(root / (std::to_string(i) + ".xnb"), std::ios::binary)
            << compressed_texture(side, i);
    }
    GfContentConfig config = {};
    config.root = root.c_str();
    GfContent content;
    bench::require(stock_content_init(&content, &config) == GF_OK, "init");
    double direct = 1e300, background = 1e300;
    for (int round = 0; round < 7; round++) {
        direct = std::min(direct, load_directly(content));
        gf_content_unload_all(&content);
        background = std::min(background, load_in_background(content));
        gf_content_unload_all(&content);
    }
    gf_content_destroy(&content);
    bench::record(work, "gfgen", background / texture_count, "ns");
    bench::record(work, "direct", direct / texture_count, "ns");
}

void download(int port, const fs::path &path) {
    std::string url = "http://127.0.0.1:" + std::to_string(port) + "/";
    PatchTasks tasks;
    setenv("no_proxy", "*", 1);
    bench::require(patch_tasks_init(&tasks, nullptr) == GF_OK, "init");
    patch_tasks_download(&tasks, url.c_str(), path.c_str(), 0, 0);
    while (patch_tasks_list(&tasks, nullptr, 0) > 0) {
        patch_tasks_update(&tasks, 0.016f, 0.016f);
        std::this_thread::sleep_for(16ms);
    }
    patch_tasks_destroy(&tasks);
}

void serve(int listener, size_t size) {
    static char buffer[1 << 16];
    int client = accept(listener, nullptr, nullptr);
    bench::require(read(client, buffer, sizeof buffer) > 0, "read the request");
    dprintf(client, "HTTP/1.1 200 OK\r\nContent-Length: %zu\r\n\r\n", size);
    while (size > 0) {
        ssize_t sent = write(client, buffer, std::min(size, sizeof buffer));
        bench::require(sent > 0, "send the file");
        size -= size_t(sent);
    }
    close(client);
}

// The peak of a whole process, so that libcurl's memory counts too.
double download_peak(const fs::path &path, size_t size) {
    sockaddr_in address = {};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t length = sizeof address;
    auto *named = reinterpret_cast<sockaddr *>(&address);
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    bench::require(!bind(listener, named, length) && !listen(listener, 1) &&
                       !getsockname(listener, named, &length),
                   "listen on loopback");
    pid_t child = fork();
    if (child == 0) {
        download(ntohs(address.sin_port), path);
        _exit(0);
    }
    serve(listener, size);
    close(listener);
    rusage usage;
    wait4(child, nullptr, 0, &usage);
    bench::require(fs::exists(path) && fs::file_size(path) == size, "the file is whole");
    fs::remove(path);
    return double(usage.ru_maxrss);
}

} // namespace

int main() {
    fs::path root = fs::temp_directory_path() / ("gfgen-agents-" + std::to_string(getpid()));
    fs::create_directories(root);
    const char *work = "download, peak memory";
    if (bench::wanted(work)) {
        bench::record(work, "gfgen", download_peak(root / "file", size_t(512) << 20), "KiB");
        bench::record(work, "gfgen, 1/128 the size", download_peak(root / "file", 4 << 20), "KiB");
    }
    measure_loading(root, 256);
    measure_loading(root, 512);
    fs::remove_all(root);
}

// Loading beside only reading the file; what a load allocates; and loading from the cache.
#include <cstring>

#include <unistd.h>

#include "harness.hpp"
#include "xnb.hpp"

namespace {

struct Meter {
    size_t requests = 0, bytes = 0, peak = 0;

    GfAllocator allocator() {
        auto alloc = [](void *user, size_t size, size_t) {
            Meter &meter = *static_cast<Meter *>(user);
            meter.requests++;
            meter.peak = std::max(meter.peak, meter.bytes += size);
            return std::malloc(size);
        };
        auto free = [](void *user, void *block, size_t size) {
            static_cast<Meter *>(user)->bytes -= size;
            std::free(block);
        };
        return {alloc, free, this};
    }
};

struct Manager {
    GfContent content;

    explicit Manager(const fs::path &root, GfAllocator allocator = {}) {
        GfContentConfig config = {};
        config.root = root.c_str();
        config.allocator = allocator;
        bench::require(assets_content_init(&content, &config) == GF_OK, "init");
    }
    Manager(const Manager &) = delete;
    ~Manager() {
        gf_content_destroy(&content);
    }
};

void read_whole_file(const fs::path &path, size_t size) {
    std::FILE *file = std::fopen(path.c_str(), "rb");
    void *buffer = std::malloc(size);
    bench::require(file && std::fread(buffer, 1, size, file) == size, "read the file");
    std::fclose(file);
    bench::touch(buffer);
    std::free(buffer);
}

template <typename Load>
void measure(const std::string &work, const fs::path &root, const Xnb &xnb, Load load) {
    fs::path path = root / "asset.xnb";
    xnb.save(path);
    size_t size = fs::file_size(path);
    Manager manager(root);
    auto load_and_unload = [&] {
        bench::require(load(&manager.content, "asset"), "load");
        gf_content_unload(&manager.content, "asset");
    };
    bench::race("load " + work, 1, 300,
                {{"gfgen", load_and_unload}, {"read file", [&] { read_whole_file(path, size); }}});

    Meter meter;
    Manager metered(root, meter.allocator());
    bench::require(load(&metered.content, "asset"), "load");
    if (bench::wanted("peak memory " + work)) {
        bench::record("peak memory " + work, "gfgen", static_cast<double>(meter.peak), "bytes");
        bench::record("peak memory " + work, "payload", static_cast<double>(size - 10), "bytes");
    }
    if (bench::wanted("allocations " + work)) {
        bench::record("allocations " + work, "gfgen", static_cast<double>(meter.requests), "count");
    }
}

// Both managers are asked for the same ten names, so that only the size of the cache differs.
void measure_cached(const fs::path &root) {
    if (!bench::wanted("cached load")) {
        return;
    }
    const int repeats = 10000;
    Meter meter;
    Manager few(root, meter.allocator()), many(root, meter.allocator());
    std::vector<std::string> asked;
    fs::create_directory(root / "Sprites");
    for (int i = 0; i < 10000; i++) {
        std::string name = "Sprites/Enemy" + std::to_string(10000 + i);
        texture(1).save(root / (name + ".xnb"));
        bench::require(gf_texture2d_load(&many.content, name.c_str()), "load");
        if (i % 1000 == 0) {
            bench::require(gf_texture2d_load(&few.content, name.c_str()), "load");
            asked.push_back(name);
        }
    }
    auto ask = [&](Manager &manager) {
        for (int i = 0; i < repeats; i++) {
            for (const std::string &name : asked) {
                bench::touch(gf_texture2d_load(&manager.content, name.c_str()));
            }
        }
    };
    size_t requests = meter.requests;
    bench::race("cached load", repeats * 10.0, 30,
                {{"10 assets", [&] { ask(few); }}, {"10000 assets", [&] { ask(many); }}});
    bench::record("allocations cached load", "gfgen",
                  static_cast<double>(meter.requests - requests), "count");
}

} // namespace

int main() {
    fs::path root = fs::temp_directory_path() / ("gfgen-bench-" + std::to_string(getpid()));
    fs::create_directory(root);
    const uint32_t count = 100000;

    measure("texture 4 MB", root, texture(1024), gf_texture2d_load);

    Xnb points({"ListReader`1[[Microsoft.Xna.Framework.Vector3]]", "Vector3Reader"});
    points.number(count);
    bench::require(points.bytes.size() % 4 != 0, "the list must be at an odd offset, as most are");
    measure("list<vec3> 100k", root, points.filler(12 * count), points_load);

    Xnb items({"ListReader`1[[Bench.Item]]", "ReflectiveReader`1[[Bench.Item]]", "StringReader"});
    items.number(count);
    for (uint32_t i = 0; i < count; i++) {
        items.byte(2).byte(3).text("item " + std::to_string(i)).filler(12).number(i);
    }
    measure("objects 100k", root, items, items_load);

    measure_cached(root);
    fs::remove_all(root);
}

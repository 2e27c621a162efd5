// How the cost of one asset grows with the number of assets in its folder.
#include <thread>

#include <unistd.h>

#include "harness.hpp"
#include "xnb.hpp"

namespace {

Xnb group(const std::vector<std::string> &parts) {
    Xnb xnb({"ReflectiveReader`1[[Bench.Group]]", "ListReader`1[[System.Object]]"});
    xnb.byte(2).number(static_cast<uint32_t>(parts.size()));
    for (const std::string &part : parts) {
        xnb.text(part);
    }
    return xnb;
}

// A level of sprites. Each has a texture of its own, and all share a tile set that names every
// texture. A tenth of the textures are translated.
struct Folder {
    fs::path root;
    std::vector<std::string> names, capitals;
    GfContent content = {};

    Folder(const fs::path &parent, size_t assets) : root(parent / std::to_string(assets)) {
        std::vector<std::string> textures, sprites;
        fs::create_directories(root);
        for (size_t i = 0; i < assets / 2; i++) {
            textures.push_back("texture" + std::to_string(i));
            sprites.push_back("sprite" + std::to_string(i));
            texture(1).save(root / (textures[i] + ".xnb"));
            if (i % 10 == 0) {
                texture(2).save(root / (textures[i] + ".de.xnb"));
            }
            group({textures[i], "tiles"}).save(root / (sprites[i] + ".xnb"));
        }
        group(textures).save(root / "tiles.xnb");
        group(sprites).save(root / "level.xnb");
        names = textures;
        names.insert(names.end(), sprites.begin(), sprites.end());
        for (std::string name : names) {
            name[0] = static_cast<char>(name[0] - 'a' + 'A');
            capitals.push_back(name);
        }
    }
    Folder(const Folder &) = delete;
    ~Folder() {
        gf_content_destroy(&content);
    }
    void restart(const char *language) {
        GfContentConfig config = {};
        config.root = root.c_str();
        config.language = language;
        gf_content_destroy(&content);
        bench::require(assets_content_init(&content, &config) == GF_OK, "init");
    }
    void load(const std::vector<std::string> &list) {
        for (const std::string &name : list) {
            GfAny asset = gf_content_load_any(&content, name.c_str());
            bench::require(gf_any_kind(asset) != GF_ANY_NULL, gf_content_error(&content)->message);
        }
    }
    void load_in_background() {
        PreloadTasks tasks;
        bench::require(preload_tasks_init(&tasks, nullptr) == GF_OK, "init");
        preload_tasks_load(&tasks, &content, "level", 0, 0);
        while (preload_tasks_progress(&tasks).fraction < 1) {
            preload_tasks_update(&tasks, 0, 0);
            std::this_thread::yield();
        }
        preload_tasks_destroy(&tasks);
        bench::require(gf_content_stats(&content).assets == names.size() + 2, "load");
    }
};

using Step = std::function<void(Folder &)>;

void measure(const std::string &work, Folder &small, Folder &large, Step prepare, Step run) {
    for (Folder *folder : {&small, &large}) {
        size_t assets = folder->names.size();
        bench::race(work, static_cast<double>(assets), 5,
                    {{std::to_string(assets) + " assets", [&] { run(*folder); },
                      [&] { prepare(*folder); }}});
    }
}

} // namespace

int main() {
    fs::path root = fs::temp_directory_path() / ("gfgen-folders-" + std::to_string(getpid()));
    Folder small(root, 1000), large(root, 10000);
    Step plain = [](Folder &it) { it.restart(nullptr); };
    Step german = [](Folder &it) { it.restart("de-AT"); };
    Step load = [](Folder &it) { it.load(it.names); };

    measure("load folder", small, large, plain, load);
    measure("load folder, localized", small, large, german, load);
    measure("load folder, in another case", small, large, plain,
            [](Folder &it) { it.load(it.capitals); });
    measure("load level, localized, in the background", small, large, german,
            [](Folder &it) { it.load_in_background(); });
    measure(
        "reload all, localized", small, large,
        [&](Folder &it) {
            german(it);
            it.load({"level"});
        },
        [](Folder &it) { bench::require(gf_content_reload_all(&it.content) == GF_OK, "reload"); });
    measure(
        "change scene", small, large,
        [&](Folder &it) {
            plain(it);
            gf_content_set_scene(&it.content, 1);
            load(it);
        },
        [&](Folder &it) {
            gf_content_set_scene(&it.content, 2);
            load(it);
            gf_content_end_scene(&it.content, 1);
        });
    fs::remove_all(root);
}

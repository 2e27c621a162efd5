/* Asks a server for its list of assets, downloads them, and loads them behind a progress bar.
 *
 *     cmake -S . -B build -Dgfgen_DIR=../../cmake && cmake --build build
 *     build/patcher build/served build/installed
 */
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "patcher.h"
#include "server.h"

enum { MAX_ASSETS = 64, BAR_WIDTH = 30 };

static const float FRAME_SECONDS = 1.0f / 60;

typedef struct Game {
    Server server;
    const char *folder;
    GfContent content;
    IndexTasks index;
    PatchTasks patches;
    PreloadTasks loads;
    char names[MAX_ASSETS][64];
    size_t asset_count, downloaded;
    const Level *levels[MAX_ASSETS];
    size_t level_count;
    bool failed;
} Game;

static void fail(Game *game, const char *what, const char *why) {
    fprintf(stderr, "\n%s: %s\n", what, why);
    game->failed = true;
}

static void queue_download(Game *game, const char *name) {
    char url[128], path[1024];
    snprintf(url, sizeof url, "http://127.0.0.1:%d/%s.xnb", game->server.port, name);
    snprintf(path, sizeof path, "%s/%s.xnb", game->folder, name);
    if (!patch_tasks_download(&game->patches, url, path, 0, 0)) {
        fail(game, name, "out of memory");
    }
}

/* A name from a server becomes a path here, so it may hold no dot or slash. */
void index_on_success(IndexTask *task, void *context) {
    Game *game = context;
    for (const char *line = task->data.response; *line && !game->failed;) {
        char name[sizeof *game->names];
        int length = 0;
        if (sscanf(line, "%63[a-zA-Z0-9_-].xnb %n", name, &length) != 1 || length == 0 ||
            game->asset_count == MAX_ASSETS) {
            fail(game, task->data.url, "the list is too long, or has a bad name");
            return;
        }
        snprintf(game->names[game->asset_count++], sizeof name, "%s", name);
        queue_download(game, name);
        line += length;
    }
}

void index_on_failure(IndexTask *task, void *context) {
    fail(context, task->data.url, task->data.error.message);
}

void patch_on_success(PatchTask *task, void *context) {
    (void)task;
    ((Game *)context)->downloaded++;
}

void patch_on_failure(PatchTask *task, void *context) {
    fail(context, task->data.url, task->data.error.message);
}

void preload_on_success(PreloadTask *task, void *context) {
    Game *game = context;
    const Level *level = level_from_any(task->data.asset);
    if (level) {
        game->levels[game->level_count++] = level;
    }
}

void preload_on_failure(PreloadTask *task, void *context) {
    fail(context, task->data.name, task->data.error.message);
}

/* Stands in for drawing a frame. */
static void show(const char *label, double fraction) {
    printf("\r%-12s[", label);
    for (int i = 0; i < BAR_WIDTH; i++) {
        putchar(i < fraction * BAR_WIDTH ? '#' : '.');
    }
    printf("] %3.0f%%", 100 * fraction);
    fflush(stdout);
    nanosleep(&(struct timespec){0, (long)(FRAME_SECONDS * 1e9f)}, NULL);
}

static double downloaded_fraction(const Game *game) {
    PatchTask *tasks[MAX_ASSETS];
    double files = (double)game->downloaded;
    for (size_t i = 0, count = patch_tasks_list(&game->patches, tasks, MAX_ASSETS); i < count;
         i++) {
        if (!tasks[i]->done && tasks[i]->data.total > 0) {
            files += (double)tasks[i]->data.received / (double)tasks[i]->data.total;
        }
    }
    return game->asset_count ? files / (double)game->asset_count : 0;
}

static void download_all(Game *game) {
    char url[64];
    snprintf(url, sizeof url, "http://127.0.0.1:%d/", game->server.port);
    if (!index_tasks_request(&game->index, url, NULL, 0, 0)) {
        fail(game, url, "out of memory");
    }
    while (!game->failed &&
           index_tasks_list(&game->index, NULL, 0) + patch_tasks_list(&game->patches, NULL, 0) >
               0) {
        index_tasks_update(&game->index, FRAME_SECONDS, FRAME_SECONDS);
        patch_tasks_update(&game->patches, FRAME_SECONDS, FRAME_SECONDS);
        show("Downloading", downloaded_fraction(game));
    }
    printf("\n");
}

static void load_all(Game *game) {
    for (size_t i = 0; i < game->asset_count && !game->failed; i++) {
        if (!preload_tasks_load(&game->loads, &game->content, game->names[i], 0, 0)) {
            fail(game, game->names[i], "out of memory");
        }
    }
    while (!game->failed && preload_tasks_progress(&game->loads).fraction < 1) {
        preload_tasks_update(&game->loads, FRAME_SECONDS, FRAME_SECONDS);
        show("Loading", preload_tasks_progress(&game->loads).fraction);
    }
    printf("\n");
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: patcher SERVED_FOLDER INSTALL_FOLDER\n");
        return 2;
    }
    Game game = {.folder = argv[2]};
    GfTasksConfig config = {.context = &game};
    setenv("no_proxy", "127.0.0.1", 1); /* A proxy could not reach this server. */
    if (!server_start(&game.server, argv[1]) ||
        patcher_content_init(&game.content, &(GfContentConfig){.root = game.folder}) != GF_OK ||
        index_tasks_init(&game.index, &config) != GF_OK ||
        patch_tasks_init(&game.patches, &config) != GF_OK ||
        preload_tasks_init(&game.loads, &config) != GF_OK) {
        fprintf(stderr, "patcher: cannot start\n");
        return 1;
    }

    download_all(&game);
    load_all(&game);
    for (size_t i = 0; i < game.level_count; i++) {
        const Level *level = game.levels[i];
        printf("%s, guarded by %s (%d health)\n", level->title.data, level->boss->name.data,
               (int)level->boss->health);
    }

    preload_tasks_destroy(&game.loads);
    patch_tasks_destroy(&game.patches);
    index_tasks_destroy(&game.index);
    gf_content_destroy(&game.content);
    server_stop(&game.server);
    return game.failed;
}

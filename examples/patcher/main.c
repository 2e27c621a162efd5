/* Asks a server for its list of assets, downloads and checks them, and loads them behind a progress
 * bar. The server turns the first download away, to show a retry.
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
static const GfHeader LICENCE = {"Authorization", "Bearer " SERVER_TOKEN};

typedef struct Game {
    Server server;
    const char *folder;
    GfContent content;
    IndexTasks index;
    ReceiptTasks receipts;
    PatchTasks patches;
    PreloadTasks loads;
    char names[MAX_ASSETS][64];
    size_t asset_count, downloaded, retries;
    const Level *levels[MAX_ASSETS];
    size_t level_count;
    bool failed;
} Game;

static void fail(Game *game, const char *what, const char *why) {
    fprintf(stderr, "\n%s: %s\n", what, why);
    game->failed = true;
}

static void queue_download(Game *game, const char *name, uint64_t size, const char *sha256) {
    char url[128], path[1024];
    GfDownloadDesc desc = {
        .sha256 = sha256, .size = size, .headers = &LICENCE, .header_count = 1, .retries = 3};
    snprintf(url, sizeof url, "http://127.0.0.1:%d/%s.xnb", game->server.port, name);
    snprintf(path, sizeof path, "%s/%s.xnb", game->folder, name);
    if (!patch_tasks_download_with(&game->patches, url, path, &desc, 0, 0)) {
        fail(game, name, "out of memory");
    }
}

/* A name from a server becomes a path here, so it may hold no dot or slash. */
void index_on_success(IndexTask *task, void *context) {
    Game *game = context;
    for (const char *line = task->data.response; *line && !game->failed;) {
        char name[sizeof *game->names], size[20], sha256[65];
        int length = 0;
        if (sscanf(line, "%63[a-zA-Z0-9_-].xnb %19[0-9] %64s %n", name, size, sha256, &length) !=
                3 ||
            game->asset_count == MAX_ASSETS) {
            fail(game, task->data.url, "the list is too long, or has a bad line");
            return;
        }
        snprintf(game->names[game->asset_count++], sizeof name, "%s", name);
        queue_download(game, name, strtoull(size, NULL, 10), sha256);
        line += length;
    }
}

void index_on_failure(IndexTask *task, void *context) {
    fail(context, task->data.url, task->data.error.message);
}

void receipt_on_failure(ReceiptTask *task, void *context) {
    fail(context, task->data.url, task->data.error.message);
}

void patch_on_success(PatchTask *task, void *context) {
    Game *game = context;
    game->downloaded++;
    game->retries += task->data.retried;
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
    printf("\nFiles checked: %zu. Retries: %zu.\n", game->downloaded, game->retries);
}

static void send_receipt(Game *game) {
    char url[64], body[32];
    snprintf(url, sizeof url, "http://127.0.0.1:%d/receipt", game->server.port);
    snprintf(body, sizeof body, "%zu files\n", game->downloaded);
    GfHeader headers[] = {LICENCE, {"Content-Type", "text/plain"}};
    GfRequestDesc desc = {.method = "PUT",
                          .body = body,
                          .body_size = strlen(body),
                          .headers = headers,
                          .header_count = 2};
    if (!receipt_tasks_request(&game->receipts, url, &desc, 0, 0)) {
        fail(game, url, "out of memory");
    }
    while (receipt_tasks_list(&game->receipts, NULL, 0) > 0) {
        receipt_tasks_update(&game->receipts, FRAME_SECONDS, FRAME_SECONDS);
        show("Reporting", receipt_tasks_list(&game->receipts, NULL, 0) ? 0 : 1);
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
        receipt_tasks_init(&game.receipts, &config) != GF_OK ||
        patch_tasks_init(&game.patches, &config) != GF_OK ||
        preload_tasks_init(&game.loads, &config) != GF_OK) {
        fprintf(stderr, "patcher: cannot start\n");
        return 1;
    }

    download_all(&game);
    load_all(&game);
    if (!game.failed) {
        send_receipt(&game);
    }
    for (size_t i = 0; i < game.level_count; i++) {
        const Level *level = game.levels[i];
        printf("%s, guarded by %s (%d health)\n", level->title.data, level->boss->name.data,
               (int)level->boss->health);
    }

    preload_tasks_destroy(&game.loads);
    patch_tasks_destroy(&game.patches);
    receipt_tasks_destroy(&game.receipts);
    index_tasks_destroy(&game.index);
    gf_content_destroy(&game.content);
    server_stop(&game.server);
    return game.failed;
}

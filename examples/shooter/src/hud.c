/* The loading bar, the score, and the overlay of gfgen's live statistics. */
#include "screen.h"

enum { MAX_ROWS = 8, ROW = 21, PANEL_LEFT = 28, PANEL_RIGHT = 300 };

static const GfColor TRACK = {120, 150, 220, 50};

static void draw_bar(Screen *screen, SDL_FRect box, float fraction, GfColor color) {
    screen_box(screen, box, TRACK);
    box.w = ceilf(box.w * clamp(fraction, 0, 1));
    if (box.w > 0) {
        screen_box(screen, box, color);
    }
}

void draw_loading(Screen *screen, const Game *game) {
    draw_bar(screen, (SDL_FRect){WIDTH * 0.3f, HEIGHT * 0.5f, WIDTH * 0.4f, 6},
             preload_tasks_progress(&game->preload).fraction, CYAN);
    if (game->art.small) {
        Pen pen = {game->art.small, GREY, ALIGN_CENTER};
        screen_text(screen, pen, WIDTH * 0.5f, HEIGHT * 0.5f - 28, "Loading");
    }
}

/* ---- The overlay ---- */

typedef struct Table {
    Screen *screen;
    const GfSpriteFont *font;
    float y;
} Table;

static void table_text(Table *table, GfColor color, const char *name, const char *values) {
    screen_text(table->screen, (Pen){table->font, color, ALIGN_LEFT}, PANEL_LEFT, table->y, "%s",
                name);
    screen_text(table->screen, (Pen){table->font, color, ALIGN_RIGHT}, PANEL_RIGHT, table->y, "%s",
                values);
    table->y += ROW;
}

static void table_heading(Table *table, GfColor color, const char *name, const char *columns) {
    table->y += 8;
    table_text(table, color, name, columns);
}

static void table_bar(Table *table, GfColor color, float fraction) {
    SDL_FRect box = {PANEL_LEFT, table->y - 7, PANEL_RIGHT - PANEL_LEFT, 2};
    draw_bar(table->screen, box, fraction, color);
}

static void list_pools(Table *table, const GfNamedPoolStats *rows, size_t count) {
    table_heading(table, CYAN, "Pools", "live   peak   slots");
    for (size_t i = 0; i < count; i++) {
        GfPoolStats stats = rows[i].stats;
        char values[64];
        SDL_snprintf(values, sizeof values, "%zu %6zu %7zu", stats.live, stats.peak,
                     stats.capacity);
        table_text(table, WHITE, rows[i].name, values);
        table_bar(table, CYAN, (float)stats.live / (float)stats.capacity);
    }
}

static void list_prefabs(Table *table, const GfNamedCacheStats *rows, size_t count) {
    table_heading(table, PINK, "Cache", "live   idle    gets");
    for (size_t i = 0; i < count; i++) {
        GfCacheStats stats = rows[i].stats;
        char values[64];
        SDL_snprintf(values, sizeof values, "%zu %6zu %7zu", stats.live, stats.idle,
                     (size_t)stats.acquired);
        const char *slash = strrchr(rows[i].name, '/');
        table_text(table, WHITE, slash ? slash + 1 : rows[i].name, values);
        table_bar(table, PINK, (float)stats.live / (float)stats.created);
    }
}

static void list_buffs(Table *table, BuffTask *const *tasks, size_t count) {
    Buff fresh;
    buff_set_defaults(&fresh);
    table_heading(table, GOLD, "Buff tasks", "seconds");
    for (size_t i = 0; i < count; i++) {
        const Buff *buff = &tasks[i]->data;
        bool waiting = buff_task_status(tasks[i]) == GF_TASK_TODO;
        char seconds[16];
        SDL_snprintf(seconds, sizeof seconds, "%.1f", fmaxf(0, buff->seconds));
        table_text(table, waiting ? GREY : WHITE, buff_kind_name(buff->kind),
                   waiting ? "waiting" : seconds);
        table_bar(table, GOLD, waiting ? 0 : buff->seconds / fresh.seconds);
    }
}

static void draw_overlay(Screen *screen, const Game *game) {
    const World *world = game->world;
    const GfNamedPoolStats pools[] = {
        {"bullets", bullet_pool_stats(&world->bullets)},
        {"orbs", orb_pool_stats(&world->orbs)},
        {"pickups", pickup_pool_stats(&world->pickups)},
        {"particles", particle_pool_stats(&world->particles)},
    };
    GfNamedCacheStats prefabs[MAX_ROWS];
    BuffTask *buffs[MAX_ROWS];
    size_t pool_count = SDL_arraysize(pools);
    /* Each returns its total, which may be more than fitted. */
    size_t prefab_count = enemy_cache_list(&world->enemies, prefabs, MAX_ROWS);
    size_t buff_count = buff_tasks_list(&world->buffs, buffs, MAX_ROWS);
    prefab_count = SDL_min(prefab_count, MAX_ROWS);
    buff_count = SDL_min(buff_count, MAX_ROWS);

    float height = (float)(pool_count + prefab_count + buff_count + 7) * ROW + 42;
    screen_box(screen, (SDL_FRect){14, 14, PANEL_RIGHT, height}, PANEL);
    Table table = {screen, game->art.small, 20};
    list_pools(&table, pools, pool_count);
    list_prefabs(&table, prefabs, prefab_count);
    list_buffs(&table, buffs, buff_count);

    char value[32];
    SDL_snprintf(value, sizeof value, "%zu", gf_content_stats(&game->content).assets);
    table_heading(&table, GREY, "Assets", value);
    SDL_snprintf(value, sizeof value, "%.1f s", (float)history_ticks(&game->history) * TICK);
    table_text(&table, GREY, "History", value);
    SDL_snprintf(value, sizeof value, "%zu MiB", game->heap.bytes >> 20);
    table_text(&table, GREY, "Memory", value);
    SDL_snprintf(value, sizeof value, "%zu", game->play_allocations);
    table_text(&table, GREY, "Allocations in play", value);
}

/* ---- The rest ---- */

static const char *banner(const World *world) {
    if (world->phase == PHASE_CLEARED) {
        return "Sector clear";
    }
    if (world->phase == PHASE_LOST) {
        return "Ship lost";
    }
    return world->phase_ticks < 2 * TICKS_PER_SECOND ? world->level->title.data : "";
}

void draw_hud(Screen *screen, const Game *game) {
    const World *world = game->world;
    const GfSpriteFont *small = game->art.small, *large = game->art.large;
    const float right = WIDTH - 24, middle = WIDTH * 0.5f;
    screen_text(screen, (Pen){large, WHITE, ALIGN_RIGHT}, right, 22, "%06lld",
                (long long)world->score);
    for (int i = 0; i < FULL_HULL; i++) {
        SDL_FRect pip = {right - 27 - (float)i * 31, 64, 26, 5};
        screen_box(screen, pip, i < world->player.hull ? CYAN : TRACK);
    }
    screen_text(screen, (Pen){small, GREY, ALIGN_RIGHT}, right, 80, "%s", world->level->title.data);
    screen_text(screen, (Pen){large, WHITE, ALIGN_CENTER}, middle, 150, "%s", banner(world));
    screen_text(screen, (Pen){small, GREY, ALIGN_CENTER}, middle, HEIGHT - 24,
                "Arrows: move   Space: fire   Backspace: rewind   F5: save   F9: load   "
                "R: reload   Tab: statistics   I: inspector   P: autopilot");
    if (game->error.code != GF_OK) {
        screen_text(screen, (Pen){small, PINK, ALIGN_CENTER}, middle, HEIGHT - 48, "%s",
                    game->error.message);
    } else if (game->notice_ticks > 0) {
        screen_text(screen, (Pen){small, GOLD, ALIGN_CENTER}, middle, HEIGHT - 48, "%s",
                    game->notice);
    }
    if (screen->overlay) {
        draw_overlay(screen, game);
    }
}

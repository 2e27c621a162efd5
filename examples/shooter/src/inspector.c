/* Reflection: a panel that shows every field of a few objects, and names none of those fields. */
#include "screen.h"

enum { ROW = 17, LEFT = WIDTH - 314, RIGHT = WIDTH - 14, TOP = 108, MARGIN = 12, MAX_ITEMS = 4 };

typedef struct Line {
    char text[32];
} Line;

static void describe(Line *line, const GfTypeInfo *type, const void *value);

static void describe_field(Line *line, const GfFieldInfo *field, const void *object) {
    if (field->count > MAX_ITEMS) {
        SDL_snprintf(line->text, sizeof line->text, "%s[%zu]", field->type->name, field->count);
        return;
    }
    for (size_t i = 0; i < field->count; i++) {
        describe(line, field->type, gf_field_at(field, object, i));
    }
}

/* Adds a value to the line. The parts of a struct, such as a vec2, go side by side. */
static void describe(Line *line, const GfTypeInfo *type, const void *value) {
    if (type->kind == GF_KIND_STRUCT) {
        for (size_t i = 0; i < type->field_count; i++) {
            describe_field(line, &type->fields[i], value);
        }
        return;
    }
    Line part;
    void *items = NULL;
    if (type->kind == GF_KIND_F32) {
        SDL_snprintf(part.text, sizeof part.text, "%.2f", *(const float *)value);
    } else if (type->kind == GF_KIND_LIST) {
        SDL_snprintf(part.text, sizeof part.text, "%zu items", gf_value_items(type, value, &items));
    } else if (type->kind == GF_KIND_POINTER || type->kind == GF_KIND_CLASS) {
        SDL_strlcpy(part.text, *(void *const *)value ? "set" : "none", sizeof part.text);
    } else if (type->kind == GF_KIND_HANDLE) {
        SDL_strlcpy(part.text, gf_value_integer(type, value) ? "set" : "none", sizeof part.text);
    } else {
        gf_value_format(type, value, part.text, sizeof part.text);
    }
    SDL_strlcat(line->text, " ", sizeof line->text);
    SDL_strlcat(line->text, part.text, sizeof line->text);
}

/* Draws an object of any type that has `reflect = true`. Returns the y below it. */
static float inspect(Screen *screen, Pen pen, float y, const GfTypeInfo *type, const void *object) {
    float height = (float)(type->field_count + 1) * ROW + MARGIN;
    screen_box(screen, (SDL_FRect){LEFT, y, RIGHT - LEFT, height}, PANEL);
    screen_text(screen, pen, LEFT + MARGIN, y + 7, "%s", type->name);
    for (size_t i = 0; i < type->field_count; i++) {
        const GfFieldInfo *field = &type->fields[i];
        Line line = {""};
        describe_field(&line, field, object);
        float row = y + 7 + (float)(i + 1) * ROW;
        screen_text(screen, (Pen){pen.font, GREY, ALIGN_LEFT}, LEFT + MARGIN, row, "%s",
                    field->name);
        screen_text(screen, (Pen){pen.font, WHITE, ALIGN_RIGHT}, RIGHT - MARGIN, row, "%s",
                    line.text);
    }
    return y + height + 4;
}

/* Puts an object's place in brackets. */
static void mark(Screen *screen, GfVec2 center, float reach, GfColor color) {
    for (int corner = 0; corner < 4; corner++) {
        float x = center.x + (corner & 1 ? reach : -reach);
        float y = center.y + (corner & 2 ? reach : -reach);
        screen_box(screen, (SDL_FRect){corner & 1 ? x - 6 : x, y, 8, 2}, color);
        screen_box(screen, (SDL_FRect){x, corner & 2 ? y - 6 : y, 2, 8}, color);
    }
}

/* Shows the player, the oldest enemy and the newest bullet. */
void draw_inspector(Screen *screen, const Game *game) {
    const World *world = game->world;
    const Enemy *oldest = NULL;
    ENEMY_EACH(enemy, &world->enemies) {
        oldest = !oldest || enemy->age > oldest->age ? enemy : oldest;
    }
    const Bullet *newest = NULL;
    BULLET_EACH(bullet, &world->bullets) {
        newest = !newest || bullet->fuel > newest->fuel ? bullet : newest;
    }

    const GfSpriteFont *font = game->art.small;
    float y =
        inspect(screen, (Pen){font, CYAN, ALIGN_LEFT}, TOP, &player_type_info, &world->player);
    if (oldest) {
        mark(screen, oldest->position, oldest->radius + 14, PINK);
        y = inspect(screen, (Pen){font, PINK, ALIGN_LEFT}, y, &enemy_type_info, oldest);
    }
    if (newest) {
        mark(screen, newest->position, 12, GOLD);
        inspect(screen, (Pen){font, GOLD, ALIGN_LEFT}, y, &bullet_type_info, newest);
    }
}

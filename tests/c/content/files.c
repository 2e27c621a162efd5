#include "files.h"

#include <stdarg.h>
#include <stdlib.h>

static File *find(World *world, const char *path) {
    for (size_t i = 0; i < world->file_count; i++) {
        if (strcmp(world->files[i].path, path) == 0) {
            return &world->files[i];
        }
    }
    return NULL;
}

static GfResult open_file(void *user, const char *path, void **handle, uint64_t *size) {
    World *world = user;
    File *file = find(world, path);
    *handle = file = file ? file : world->stand_in;
    if (!file) {
        return GF_ERR_NOT_FOUND;
    }
    *size = file->size;
    world->opened++;
    return GF_OK;
}

static GfResult read_file(void *user, void *handle, uint64_t offset, void *buffer, size_t size) {
    const File *file = handle;
    (void)user;
    if (offset + size > file->size) {
        abort();
    }
    memcpy(buffer, file->data + offset, size);
    return GF_OK;
}

static void close_file(void *user, void *handle) {
    (void)handle;
    ((World *)user)->closed++;
}

GfContentConfig world_config(World *world) {
    return (GfContentConfig){.files = {open_file, read_file, close_file, world}, .context = world};
}

void world_free_files(World *world) {
    while (world->file_count > 0) {
        free(world->files[--world->file_count].data);
    }
}

static void append(File *file, const void *bytes, size_t size) {
    if (file->size + size >= file->capacity) {
        file->capacity = 2 * (file->size + size) + 1;
        file->data = realloc(file->data, file->capacity);
        if (!file->data) {
            abort();
        }
    }
    memcpy(file->data + file->size, bytes, size);
    file->size += size;
}

static void append_number(File *file, uint64_t value, size_t size) {
    for (size_t i = 0; i < size; i++) {
        append(file, &(uint8_t){(uint8_t)(value >> 8 * i)}, 1);
    }
}

static void append_varint(File *file, size_t value) {
    for (; value >= 0x80; value >>= 7) {
        append_number(file, value | 0x80, 1);
    }
    append_number(file, value, 1);
}

void set_size(File *file, size_t size) {
    file->size = size;
    for (size_t i = 0; i < 4; i++) {
        file->data[6 + i] = (uint8_t)(size >> 8 * i);
    }
}

static void append_real(File *file, double value, bool single) {
    union {
        float single;
        uint32_t bits;
    } narrow = {(float)value};
    union {
        double value;
        uint64_t bits;
    } wide = {value};
    append_number(file, single ? narrow.bits : wide.bits, single ? 4 : 8);
}

File *put(File *file, const char *layout, ...) {
    va_list values;
    va_start(values, layout);
    for (; *layout; layout++) {
        if (strchr("bhi", *layout)) {
            size_t size = *layout == 'b' ? 1 : *layout == 'h' ? 2 : 4;
            append_number(file, (uint32_t)va_arg(values, int), size);
        } else if (*layout == 'v') {
            append_varint(file, (uint32_t)va_arg(values, int));
        } else if (*layout == 'q') {
            append_number(file, va_arg(values, uint64_t), 8);
        } else if (*layout == 'f' || *layout == 'd') {
            append_real(file, va_arg(values, double), *layout == 'f');
        } else if (*layout == 's') {
            const char *text = va_arg(values, const char *);
            append_varint(file, strlen(text));
            append(file, text, strlen(text));
        } else if (*layout == 'n') {
            for (int i = 0, count = va_arg(values, int); i < count; i++) {
                append_number(file, (uint8_t)i, 1);
            }
        }
    }
    va_end(values);
    set_size(file, file->size);
    return file;
}

File *raw_file(World *world, const char *name, const void *data, size_t size) {
    File fresh = {.size = 0};
    snprintf(fresh.path, sizeof fresh.path, "%s.xnb", name);
    File *file = find(world, fresh.path);
    if (!file) {
        file = &world->files[world->file_count++];
        *file = fresh;
    }
    file->size = 0;
    append(file, data, size);
    return file;
}

File *new_file(World *world, const char *name, const char *readers, int shared_count) {
    File *file = raw_file(world, name, "XNBw\5\0\0\0\0\0", 10);
    int count = *readers != '\0';
    for (const char *at = readers; *at; at++) {
        count += *at == ';';
    }
    put(file, "v", count);
    for (; count > 0; count--, readers++) {
        char reader[2048], *end = reader;
        for (; *readers && *readers != ';'; readers++) {
            end += *readers == '$'   ? sprintf(end, GFI_XNA_READER)
                   : *readers == '%' ? sprintf(end, GFI_XNA)
                                     : sprintf(end, "%c", *readers);
        }
        put(file, "si", reader, 0);
    }
    return put(file, "v", shared_count);
}

File *node_file(World *world, const char *name, const char *node_name, const char *link) {
    File *file = put(new_file(world, name, NODE_READERS, 0), "v vs v", 1, 2, node_name, 0);
    return link ? put(file, "vs v", 3, link, 0) : put(file, "v v", 0, 0);
}

static void put_names(File *file, int list_reader, int item_reader, const char *names) {
    char name[64];
    int count = 0, used = 0;
    for (const char *at = names; at && sscanf(at, "%63s%n", name, &used) == 1; at += used) {
        count++;
    }
    put(file, "vi", list_reader, count);
    for (const char *at = names; at && sscanf(at, "%63s%n", name, &used) == 1; at += used) {
        put(file, "vs", item_reader, name);
    }
}

File *room_file(World *world, const char *name, RoomPlan plan) {
    File *file =
        new_file(world, name,
                 REFLECTIVE("Room") ";$StringReader;$ListReader`1[[Sample.Room]];"
                                    "$ExternalReferenceReader;$ListReader`1[[System.String]];"
                                    "$ListReader`1[[System.UInt32]]",
                 0);
    for (int level = 0; level <= plan.depth; level++) {
        put(file, "v vs", 1, 2, level ? "" : plan.title ? plan.title : name);
        put_names(file, 3, 4, level == plan.depth ? plan.doors : NULL);
    }
    put(file, "v", 0);
    for (int level = plan.depth; level > 0; level--) {
        put(file, "vv", 0, 0);
    }
    put_names(file, 5, 2, plan.wishes);
    return put(file, "vin", 6, plan.floor, 4 * plan.floor);
}

File *texture_file(World *world, const char *name, int width) {
    return put(new_file(world, name, "$Texture2DReader", 0), "v iiii in", 1, 0, width, 1, 1,
               4 * width, 4 * width);
}

/* ---- What game.toml has the game define. ---- */

static bool note(World *world, char sign, const char *name) {
    char event[64];
    size_t used = strlen(world->log);
    snprintf(event, sizeof event, "%c%s", sign, name ? name : "");
    snprintf(world->log + used, sizeof world->log - used, "%s ", event);
    if (world->in_hook) {
        world->in_hook(world, event);
    }
    if (sign == '+' && world->refuse && strcmp(world->refuse, event + 1) == 0) {
        return false;
    }
    world->live = sign == '+' ? world->live + 1 : world->live - 1;
    return true;
}

static bool note_texture(World *world, char sign, const GfTexture2D *texture) {
    char width[16];
    volatile uint8_t pixel = texture->levels.items[0].size ? texture->levels.items[0].data[0] : 0;
    (void)pixel;
    snprintf(width, sizeof width, "%u", (unsigned)texture->width);
    return note(world, sign, width);
}

bool item_on_load(Item *item, void *context) {
    return note(context, '+', item->name.data);
}

void item_on_unload(Item *item, void *context) {
    note(context, '-', item->name.data);
}

bool node_on_load(Node *node, void *context) {
    return note(context, '+', node->name.data);
}

void node_on_unload(Node *node, void *context) {
    note(context, '-', node->name.data);
}

bool room_on_load(Room *room, void *context) {
    World *world = context;
    for (; (size_t)room->granted < room->wishes.count; room->granted++) {
        const char *wish = room->wishes.items[room->granted].data;
        if (!wish || !(*wish == '+' ? room_load(&world->content, wish + 1)
                                    : room_need(&world->content, wish))) {
            return false;
        }
    }
    return room->name.size == 0 || note(world, '+', room->name.data);
}

void room_on_unload(Room *room, void *context) {
    for (size_t i = 0; i < room->doors.count; i++) {
        const Room *door = room->doors.items[i];
        if (gf_content_name(&((World *)context)->content, door) && !door->name.data) {
            abort(); /* Another asset is half read. */
        }
    }
    if (room->name.size > 0) {
        note(context, '-', room->name.data);
    }
}

bool texture2d_on_load(GfTexture2D *texture, void *context) {
    return note_texture(context, '+', texture);
}

void texture2d_on_unload(GfTexture2D *texture, void *context) {
    note_texture(context, '-', texture);
}

void path_read(GfReader *reader, Path *out) {
    size_t count = gf_read_count(reader, 1, "Path.steps");
    out->steps.items = gf_reader_alloc(reader, count, sizeof(uint16_t), 2, "Path.steps");
    for (; out->steps.count < count && gf_reader_ok(reader); out->steps.count++) {
        uint32_t step = gf_read_varint(reader, "Path.steps");
        if (step > UINT16_MAX) {
            gf_reader_fail(reader, GF_ERR_CORRUPT, "Path.steps", "step %u is too long", step);
        }
        out->steps.items[out->steps.count] = (uint16_t)step;
    }
    slot_read(reader, &out->start);
    gf_read_shared(reader, &out->owner, "Path.owner");
}

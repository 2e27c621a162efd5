/* .xnb files built in memory, and a manager that reads them. The fuzz targets use this too. */
#ifndef FILES_H
#define FILES_H

#include "game.h"

typedef struct File {
    char path[64];
    uint8_t *data;
    size_t size, capacity;
} File;

typedef struct World {
    GfContent content;
    File files[96];
    size_t file_count, opened, closed;
    File *stand_in;     /* If set, it is opened in place of any file that is missing. */
    char log[1024];     /* Each hook adds "+name " or "-name "; a texture's name is its width. */
    size_t live;        /* Load hooks that succeeded, less unload hooks. */
    const char *refuse; /* The load hook of this name returns false. */
    void (*in_hook)(struct World *world, const char *event);
} World;

/* The caller may change the config before init. */
GfContentConfig world_config(World *world);
void world_free_files(World *world);

/* Starts or replaces `name`.xnb, up to the root's index. `readers` are separated by ';', and in
 * them "$" stands for "Microsoft.Xna.Framework.Content." and "%" for "Microsoft.Xna.Framework.". */
File *new_file(World *world, const char *name, const char *readers, int shared_count);

/* The same for a whole file. */
File *raw_file(World *world, const char *name, const void *data, size_t size);

/* Appends a value for each letter: b, h, i (ints of 1, 2 and 4 bytes), v (7-bit), q (uint64_t),
 * f, d (doubles, stored in 4 and 8 bytes), s (a string), n (that many bytes: 0, 1, 2...). Spaces
 * are ignored. It keeps the header's size right. */
File *put(File *file, const char *layout, ...);

/* Cuts a file short, and corrects its header. */
void set_size(File *file, size_t size);

#define REFLECTIVE(type) "$ReflectiveReader`1[[Sample." type "]]"
#define NODE_READERS REFLECTIVE("Node") ";$StringReader;$ExternalReferenceReader"

/* A Node with no shared resources. `link` may be NULL. */
File *node_file(World *world, const char *name, const char *node_name, const char *link);

typedef struct RoomPlan {
    const char *title;
    const char *doors;  /* Names, separated by spaces. */
    const char *wishes; /* The same. */
    int depth;          /* How many rooms lie within the root. The innermost has the doors. */
    int floor;          /* How many numbers the root ends with. */
} RoomPlan;

File *room_file(World *world, const char *name, RoomPlan plan);

/* A Color texture, one pixel high. */
File *texture_file(World *world, const char *name, int width);

/* Adds a valid file of every kind. In samples.c. */
void add_samples(World *world);

/* Loads a file among the samples, uses what it holds, and aborts if a promise is broken. In
 * exercise.c. Returns how the load ended. */
GfResult exercise(const uint8_t *file, size_t size);

#endif

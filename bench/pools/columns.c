/* Built at -O3, the level at which GCC vectorises loops of unknown length. */
#include "objects.h"

static void add(float *to, const float *from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        to[i] += from[i];
    }
}

void move_rows(const RowPool *pool) {
    RowColumns rows = row_columns(pool);
    add(rows.x, rows.vx, rows.count);
    add(rows.y, rows.vy, rows.count);
    add(rows.z, rows.vz, rows.count);
}

void move_structs(Stable *objects, size_t count) {
    for (size_t i = 0; i < count; i++) {
        objects[i].position.x += objects[i].velocity.x;
        objects[i].position.y += objects[i].velocity.y;
        objects[i].position.z += objects[i].velocity.z;
    }
}

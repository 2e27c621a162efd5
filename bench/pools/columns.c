/* Built at -O3, the level at which GCC vectorises loops of unknown length. */
#include "objects.h"

void move_rows(const RowPool *pool) {
    RowColumns rows = row_columns(pool);
    for (size_t i = 0; i < rows.count; i++) {
        GfVec3 position = rows.position[i];
        GfVec3 velocity = rows.velocity[i];
        rows.position[i] =
            (GfVec3){position.x + velocity.x, position.y + velocity.y, position.z + velocity.z};
    }
}

void move_structs(Stable *objects, size_t count) {
    for (size_t i = 0; i < count; i++) {
        objects[i].position.x += objects[i].velocity.x;
        objects[i].position.y += objects[i].velocity.y;
        objects[i].position.z += objects[i].velocity.z;
    }
}

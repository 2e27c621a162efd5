/* Structs of the game's own, for other.toml. */
#ifndef SPOT_H
#define SPOT_H

#include <stdint.h>

typedef struct Spot {
    _Alignas(8) float x;
    float y;
} Spot;

typedef struct Label {
    void *unlisted;
    int32_t size, id;
} Label;

#endif

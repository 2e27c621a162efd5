#ifndef ENGINE_H
#define ENGINE_H

#include <stdint.h>

typedef struct Vector {
    float x, y;
} Vector;

typedef struct Body {
    Vector speed;
    int32_t mass;
    void *shape;
} Body;

#endif

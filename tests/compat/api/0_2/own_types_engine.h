#ifndef OWN_TYPES_ENGINE_H
#define OWN_TYPES_ENGINE_H

#include "own_types_handles.h"

struct Unit;
typedef int (*ThinkFn)(const struct Unit *unit);

typedef struct Shape {
    int sides;
} Shape;

typedef struct Unit {
    ArUnitHandle target;
    ArTeam team;
    GfVec2 path[AR_MAX_STEPS];
    const char *label;
    const Shape *shape;
    ThinkFn think;
    unsigned level : 3;
} Unit;

extern const Shape SQUARE;
int unit_idle(const Unit *unit);

#endif

/* A struct of the game's own, with a field that the schema does not list. */
#ifndef BODY_H
#define BODY_H

#include <stdint.h>

typedef struct Body {
    int32_t unlisted;
    int32_t handle;
    int32_t mass;
} Body;

#endif

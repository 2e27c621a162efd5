/* A struct of the game's own, with a field that the schema does not list. */
#ifndef SPOT_H
#define SPOT_H

#include <stdint.h>

typedef struct Spot {
    uint16_t unlisted[2];
    uint8_t bytes[2];
} Spot;

#endif

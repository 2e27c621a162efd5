#ifndef ENGINE_H
#define ENGINE_H

struct engine_vector {
    float east, north;
};

#endif

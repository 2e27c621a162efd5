/* Arithmetic on gfgen's GfVec2. An angle is in radians, clockwise from the right. */
#ifndef VEC_H
#define VEC_H

#include <math.h>

#include "shooter.h"

#define TAU 6.2831853f

static inline GfVec2 vec_add(GfVec2 a, GfVec2 b) {
    return (GfVec2){a.x + b.x, a.y + b.y};
}

static inline GfVec2 vec_sub(GfVec2 a, GfVec2 b) {
    return (GfVec2){a.x - b.x, a.y - b.y};
}

static inline GfVec2 vec_scale(GfVec2 v, float factor) {
    return (GfVec2){v.x * factor, v.y * factor};
}

static inline GfVec2 vec_mix(GfVec2 from, GfVec2 to, float share) {
    return vec_add(from, vec_scale(vec_sub(to, from), share));
}

static inline GfVec2 vec_polar(float angle, float length) {
    return (GfVec2){cosf(angle) * length, sinf(angle) * length};
}

static inline float vec_angle(GfVec2 v) {
    return atan2f(v.y, v.x);
}

static inline float vec_distance(GfVec2 a, GfVec2 b) {
    GfVec2 between = vec_sub(a, b);
    return sqrtf(between.x * between.x + between.y * between.y);
}

static inline float clamp(float value, float low, float high) {
    return fminf(fmaxf(value, low), high);
}

#endif

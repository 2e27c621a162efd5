#ifndef STATE_BODY_H
#define STATE_BODY_H

typedef struct Body {
    float mass;
    void *shape;
} Body;

#endif

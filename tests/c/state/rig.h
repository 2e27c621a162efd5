/* A world with hooks that keep a log, and a seeded game to play in it. */
#ifndef RIG_H
#define RIG_H

#include "game.h"
#include "support.h"

/* Each is its letter in the log. */
typedef enum Hook {
    ACQUIRE = 'a',
    RELEASE = 'r',
    CREATE = 'c',
    GET = 'g',
    PUT = 'p',
    DESTROY = 'd',
    START = 's',
    FINISH = 'f',
    CHECK = '?',
    LOAD = '!'
} Hook;

typedef struct Rig {
    TestHeap heap;
    char log[256];
    uint32_t bodies;       /* That exist. */
    uint32_t created;      /* Numbers the bodies, from 1. */
    uint32_t failing_body; /* The create hook fails for this number. */
    bool refuses_load;
    uint32_t saved_version; /* As the last hook heard it. */
    const World *checked;   /* During the check hook. */
    void (*in_hook)(Hook hook);
} Rig;

extern Rig rig;
extern World world;

/* Sets a world up with its named pools. Its hooks get it as their context. */
void open_world(World *opened, size_t max_load_memory);

int rig_set_up(void **state);
int rig_tear_down(void **state);

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, rig_tear_down)
#define assert_ok(call) assert_int_equal(call, GF_OK)

/* Asserts which hooks ran since the last check. */
#define assert_hooks(expected)                  \
    do {                                        \
        assert_string_equal(rig.log, expected); \
        rig.log[0] = '\0';                      \
    } while (0)

/* One frame, which follows from the world alone. */
void play_frame(World *game);
void play(World *game, uint32_t frames);

/* Asserts that the two have the same checksum, and save as the same bytes. */
void assert_same_worlds(const World *a, const World *b);

#endif

/* A cache on a test heap, whose hooks log a letter and the enemy's number: "C1 G1 P1 D1 ". */
#ifndef CACHES_RIG_H
#define CACHES_RIG_H

#include "arena.h"
#include "support.h"

typedef enum Hook { CREATE = 'C', GET = 'G', PUT = 'P', DESTROY = 'D' } Hook;

typedef struct Rig {
    TestHeap heap;
    char log[256]; /* Entries past its end are dropped. */
    uint32_t numbered;
    uint32_t failing_number; /* The create hook returns false for this enemy. */
    size_t existing, lent;
    void (*in_hook)(Hook hook, Enemy *enemy);
} Rig;

extern Rig rig;
extern EnemyCache cache;

GfCacheConfig rig_config(void);
int rig_set_up(void **state);
int rig_tear_down(void **state);

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, rig_tear_down)

/* Compares the log, and empties it. */
#define assert_hooks(expected)                  \
    do {                                        \
        assert_string_equal(rig.log, expected); \
        rig.log[0] = '\0';                      \
    } while (0)

/* These must succeed. */
void add(const char *name, EnemyCacheDesc desc);
Enemy *get(const char *name);
void put(Enemy *enemy);

#endif

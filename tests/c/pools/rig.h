/* The schema's pools on a test heap, and one way to reach an object by handle in every layout. */
#ifndef POOLS_RIG_H
#define POOLS_RIG_H

#include "game.h"
#include "support.h"
#include "wind.h"

enum { FIRST_CAPACITY = 4 };

extern TestHeap heap;
extern GamePools pools;

GfPoolConfig config_with(size_t capacity);
int rig_set_up(void **state);
int rig_tear_down(void **state);

#define RIG_TEST(test) cmocka_unit_test_setup_teardown(test, rig_set_up, rig_tear_down)

/* `type` is the start of a type's function names, and its member of `pools`. */
#ifdef LAYOUT_SOA
#define SPAWN(type) type##_acquire(&pools.type)
#define IS_LIVE(type, handle) (type##_index(&pools.type, handle) != SIZE_MAX)
#define FIELD(type, handle, name) \
    type##_columns(&pools.type).name[type##_index(&pools.type, handle)]
#else
#define SPAWN(type) type##_handle(&pools.type, type##_acquire(&pools.type))
#define IS_LIVE(type, handle) (type##_resolve(&pools.type, handle) != NULL)
#define FIELD(type, handle, name) type##_resolve(&pools.type, handle)->name
#endif
#define CAN_SPAWN(type) (type##_handle_bits(SPAWN(type)) != 0)
#define RELEASE(type, handle) assert_int_equal(type##_release_handle(&pools.type, handle), GF_OK)
#define STATS(type) type##_pool_stats(&pools.type)
#define WIND(type, handle) \
    type##_handle_from_bits(wind_to_last_life(&pools.type, type##_handle_bits(handle)))

/* Gives each bullet its position in `out` as its id. */
void spawn_bullets(BulletHandle *out, uint32_t count);

/* What the hooks of ships do, besides counting. A turret's release hook releases its ship. */
typedef struct ShipHooks {
    size_t acquires, releases;
    void (*on_acquire)(Ship *ship);
    void (*on_release)(Ship *ship);
} ShipHooks;

extern ShipHooks hooks;

#endif

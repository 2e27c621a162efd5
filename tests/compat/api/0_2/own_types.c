/* Frozen: constants, the handles header, cstring, ptr<const T>, c_default and bits. */
#include <assert.h>

#include "own_types_engine.h"

#include "own_types.h"

#if AR_MAX_STEPS != 3
#error "a constant is a macro"
#endif

const Shape SQUARE = {4};

int unit_idle(const Unit *unit) {
    return unit->shape->sides;
}

int main(void) {
    Unit plain;
    ar_unit_set_defaults(&plain);
    assert(plain.team == AR_TEAM_BLUE && plain.level == 7 && strcmp(plain.label, "unit") == 0);
    assert(plain.think(&plain) == 4);
    assert(AR_TEAM_COUNT == 2 && plain.team != AR_TEAM_RED);

    ArUnitPool pool;
    Unit *units[AR_MAX_UNITS + 1];
    GfResult result = ar_unit_pool_init(&pool, NULL);
    size_t made = ar_unit_acquire_many(&pool, units, AR_MAX_UNITS + 1);
    assert(result == GF_OK && made == AR_MAX_UNITS);
    units[0]->target = ar_unit_handle(&pool, units[1]);
    assert(ar_unit_resolve(&pool, units[0]->target) == units[1]);
    ar_unit_pool_destroy(&pool);
    return 0;
}

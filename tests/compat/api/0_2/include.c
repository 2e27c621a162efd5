#include "include.h"

int main(void) {
    ArUnitPool pool;
    if (ar_unit_pool_init(&pool, NULL) != GF_OK) {
        return 1;
    }
    ArTeam team = ar_unit_acquire(&pool)->team;
    ar_unit_pool_destroy(&pool);
    return team != AR_TEAM_BLUE;
}

#include "single.h"

int main(void) {
    ArUnitPool pool;
    if (ar_unit_pool_init(&pool, NULL) != GF_OK) {
        return 1;
    }
    int32_t health = ar_unit_acquire(&pool)->health;
    ar_unit_pool_destroy(&pool);
    return health != 10;
}

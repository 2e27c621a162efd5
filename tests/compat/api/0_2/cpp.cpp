#include "cpp.hpp"

#include <unordered_set>

GfStart ar_buff_agent_start(ArBuffAgent *, ArBuffTask *) {
    return GF_START_DONE;
}

void ar_buff_agent_update(ArBuffAgent *, ArBuffTask *, float, float) {
}

int main() {
    gfgen::Owned<ArUnitPool>::Config config{};
    config.capacity = 4;
    gfgen::Owned<ArUnitPool> units(config);
    gfgen::Owned<ArCppPools> pools(&config);
    gfgen::Owned<ArEnemyCache> enemies;
    gfgen::Owned<ArBuffTasks> buffs(nullptr);
    gfgen::Owned<ArWorld> world;
    if (world.result() || world->tick || units.result() || pools.result() || enemies.result() ||
        buffs.result()) {
        return 1;
    }

    std::unordered_set<ArUnitHandle> handles;
    for (int i = 0; i < 3; i++) {
        handles.insert(ar_unit_handle(units.get(), ar_unit_acquire(units.get())));
    }
    int health = 0;
    int pairs = 0;
    for (ArUnit &unit : gfgen::each(*units)) {
        health += unit.health;
        for (ArUnit &other : gfgen::each_after(unit, *units)) {
            pairs += ar_unit_handle(units.get(), &unit) != ar_unit_handle(units.get(), &other);
        }
    }
    for (ArUnit &unit : gfgen::each(pools->unit)) {
        health += unit.health;
    }

    ar_enemy_cache_add(enemies.get(), "bat", nullptr);
    ar_enemy_cache_get(enemies.get(), "bat");
    int idle = 0;
    for (ArEnemy &enemy : gfgen::each(*enemies)) {
        idle += enemy.target == ArUnitHandle{};
    }
    ArBuffTaskHandle buff = ar_buff_tasks_add(buffs.get(), 0, 0)->handle;
    std::unordered_set<ArBuffTaskHandle> tasks{buff, buff};
    return !(handles.size() == 3 && health == 30 && pairs == 3 && idle == 1 && tasks.size() == 1);
}

// A whole frame on 100k objects: spawn, home by handle, iterate, expire and buff.
#include <memory>

#include "rules.hpp"
#include "untuned.h"

#if __has_include(<entt/entt.hpp>)
#include <entt/entt.hpp>
#define WITH_ENTT
#endif

namespace {

struct Game : Rules {
    virtual ~Game() = default;
    virtual void frame() = 0;
};

// Enemies and bullets are `compact`, and sparks `soa`.
struct WithGfgen : Game {
    ArenaPools pools;
    BuffTasks buffs;
    EnemyHandle targets[TARGETS];

    explicit WithGfgen(bool sized) {
        auto with = [sized](size_t capacity) {
            GfPoolConfig config = {};
            config.capacity = sized ? capacity : 0;
            return config;
        };
        GfPoolConfig enemies = with(ENEMIES), bullets = with(BULLETS), sparks = with(SPARKS);
        GfTasksConfig config = {};
        config.context = &pools;
        config.capacity = sized ? 8192 : 0;
        bench::require(enemy_pool_init(&pools.enemy, &enemies) == GF_OK &&
                           bullet_pool_init(&pools.bullet, &bullets) == GF_OK &&
                           spark_pool_init(&pools.spark, &sparks) == GF_OK &&
                           buff_tasks_init(&buffs, &config) == GF_OK,
                       "init");
    }
    ~WithGfgen() override {
        buff_tasks_destroy(&buffs);
        arena_pools_destroy(&pools);
    }
    void spawn() {
        for (size_t live = enemy_pool_stats(&pools.enemy).live; live < ENEMIES; live++) {
            Enemy *enemy = enemy_acquire(&pools.enemy);
            targets[spawn_enemy(*enemy)] = enemy_handle(&pools.enemy, enemy);
        }
        for (size_t live = bullet_pool_stats(&pools.bullet).live; live < BULLETS; live++) {
            Bullet *bullet = bullet_acquire(&pools.bullet);
            bullet->target = targets[spawn_bullet(*bullet)];
        }
        size_t first = spark_columns(&pools.spark).count;
        spark_acquire_many(&pools.spark, nullptr, SPARKS - first);
        SparkColumns sparks = spark_columns(&pools.spark);
        for (size_t i = first; i < sparks.count; i++) {
            struct {
                GfVec2 &position, &velocity;
                int32_t &frames_left;
            } row = {sparks.position[i], sparks.velocity[i], sparks.frames_left[i]};
            launch(row, 60);
        }
    }
    void frame() override {
        spawn();
        BULLET_EACH(bullet, &pools.bullet) {
            if (step_bullet(*bullet, enemy_resolve(&pools.enemy, bullet->target))) {
                bullet_release(&pools.bullet, bullet);
            }
        }
        SparkColumns sparks = spark_columns(&pools.spark);
        for (size_t i = sparks.count; i-- > 0;) {
            if (fly(sparks.position[i], sparks.velocity[i], sparks.frames_left[i])) {
                spark_release_at(&pools.spark, i);
                score++;
            }
        }
        for (size_t i = 0; i < BUFFS_PER_FRAME; i++) {
            Buff &buff = buff_tasks_add(&buffs, 0, 0)->data;
            buff.target = targets[spawn_buff(buff)];
        }
        buff_tasks_update(&buffs, 0, 0); // New buffs start now, and act from the next frame.
        ENEMY_EACH(enemy, &pools.enemy) {
            if (step_enemy(*enemy)) {
                enemy_release(&pools.enemy, enemy);
            }
        }
    }
};

// Every pool is `stable`, and grows from the default capacity.
struct WithDefaults : Game {
    PlainUntunedPools pools;
    PlainBuffTasks buffs;
    PlainEnemyHandle targets[TARGETS];

    WithDefaults() {
        GfTasksConfig config = {};
        config.context = &pools;
        bench::require(plain_untuned_pools_init(&pools, nullptr) == GF_OK, "init");
        bench::require(plain_buff_tasks_init(&buffs, &config) == GF_OK, "init");
    }
    ~WithDefaults() override {
        plain_buff_tasks_destroy(&buffs);
        plain_untuned_pools_destroy(&pools);
    }
    void spawn() {
        for (size_t live = plain_enemy_pool_stats(&pools.enemy).live; live < ENEMIES; live++) {
            PlainEnemy *enemy = plain_enemy_acquire(&pools.enemy);
            targets[spawn_enemy(*enemy)] = plain_enemy_handle(&pools.enemy, enemy);
        }
        for (size_t live = plain_bullet_pool_stats(&pools.bullet).live; live < BULLETS; live++) {
            PlainBullet *bullet = plain_bullet_acquire(&pools.bullet);
            bullet->target = targets[spawn_bullet(*bullet)];
        }
        for (size_t live = plain_spark_pool_stats(&pools.spark).live; live < SPARKS; live++) {
            launch(*plain_spark_acquire(&pools.spark), 60);
        }
    }
    void frame() override {
        spawn();
        PLAIN_BULLET_EACH(bullet, &pools.bullet) {
            if (step_bullet(*bullet, plain_enemy_resolve(&pools.enemy, bullet->target))) {
                plain_bullet_release(&pools.bullet, bullet);
            }
        }
        PLAIN_SPARK_EACH(spark, &pools.spark) {
            if (fly(spark->position, spark->velocity, spark->frames_left)) {
                plain_spark_release(&pools.spark, spark);
                score++;
            }
        }
        for (size_t i = 0; i < BUFFS_PER_FRAME; i++) {
            PlainBuff &buff = plain_buff_tasks_add(&buffs, 0, 0)->data;
            buff.target = targets[spawn_buff(buff)];
        }
        plain_buff_tasks_update(&buffs, 0, 0);
        PLAIN_ENEMY_EACH(enemy, &pools.enemy) {
            if (step_enemy(*enemy)) {
                plain_enemy_release(&pools.enemy, enemy);
            }
        }
    }
};

// Lists of pointers to blocks from mimalloc. A table of generations keeps targets from dangling.
struct WithMimalloc : Game {
    struct Ref {
        uint32_t index, generation;
    };
    struct Slot {
        Enemy *enemy;
        uint32_t generation;
    };
    struct Tracked : Enemy {
        uint32_t slot;
    };
    bench::Malloc heap;
    std::vector<Tracked *> enemies;
    std::vector<BulletOf<Ref> *> bullets;
    std::vector<Spark *> sparks;
    std::vector<BuffOf<Ref> *> buffs;
    std::vector<Slot> slots = std::vector<Slot>(ENEMIES);
    std::vector<uint32_t> free_slots;
    Ref targets[TARGETS];

    explicit WithMimalloc(bench::Malloc which) : heap(which) {
        for (uint32_t i = ENEMIES; i-- > 0;) {
            free_slots.push_back(i);
        }
    }
    template <class T> T &add(std::vector<T *> &list) {
        list.push_back(new (heap.alloc(sizeof(T))) T());
        return *list.back();
    }
    template <class T, class Step> void sweep(std::vector<T *> &list, Step is_over) {
        for (size_t i = list.size(); i-- > 0;) {
            if (is_over(*list[i])) {
                heap.free(list[i]);
                list[i] = list.back();
                list.pop_back();
            }
        }
    }
    Enemy *resolve(Ref ref) {
        return slots[ref.index].generation == ref.generation ? slots[ref.index].enemy : nullptr;
    }
    void frame() override {
        while (enemies.size() < ENEMIES) {
            Tracked &enemy = add(enemies);
            enemy.slot = free_slots.back();
            free_slots.pop_back();
            slots[enemy.slot].enemy = &enemy;
            targets[spawn_enemy(enemy)] = {enemy.slot, slots[enemy.slot].generation};
        }
        while (bullets.size() < BULLETS) {
            auto &bullet = add(bullets);
            bullet.target = targets[spawn_bullet(bullet)];
        }
        while (sparks.size() < SPARKS) {
            launch(add(sparks), 60);
        }
        sweep(bullets, [&](auto &bullet) { return step_bullet(bullet, resolve(bullet.target)); });
        sweep(sparks,
              [](Spark &spark) { return fly(spark.position, spark.velocity, spark.frames_left); });
        score += SPARKS - sparks.size();
        sweep(buffs, [&](auto &buff) { return step_buff(buff, resolve(buff.target)); });
        for (size_t i = 0; i < BUFFS_PER_FRAME; i++) {
            auto &buff = add(buffs);
            buff.target = targets[spawn_buff(buff)];
        }
        sweep(enemies, [&](Tracked &enemy) {
            bool over = step_enemy(enemy);
            if (over) {
                slots[enemy.slot].generation++;
                free_slots.push_back(enemy.slot);
            }
            return over;
        });
    }
};

#ifdef WITH_ENTT
// One component per entity, with each storage looked up once: EnTT's fastest form for this.
struct WithEntt : Game {
    using Ref = entt::entity;
    entt::registry registry;
    entt::storage_for_t<Enemy> &enemies = registry.storage<Enemy>();
    entt::storage_for_t<BulletOf<Ref>> &bullets = registry.storage<BulletOf<Ref>>();
    entt::storage_for_t<Spark> &sparks = registry.storage<Spark>();
    entt::storage_for_t<BuffOf<Ref>> &buffs = registry.storage<BuffOf<Ref>>();
    Ref targets[TARGETS];

    template <class Storage, class Step> void sweep(Storage &storage, Step is_over) {
        for (auto [entity, object] : storage.each()) {
            if (is_over(object)) {
                storage.erase(entity);
                registry.storage<Ref>().erase(entity);
            }
        }
    }
    Enemy *resolve(Ref entity) {
        return enemies.contains(entity) ? &enemies.get(entity) : nullptr;
    }
    void frame() override {
        while (enemies.size() < ENEMIES) {
            Ref entity = registry.create();
            targets[spawn_enemy(enemies.emplace(entity))] = entity;
        }
        while (bullets.size() < BULLETS) {
            auto &bullet = bullets.emplace(registry.create());
            bullet.target = targets[spawn_bullet(bullet)];
        }
        while (sparks.size() < SPARKS) {
            launch(sparks.emplace(registry.create()), 60);
        }
        sweep(bullets, [&](auto &bullet) { return step_bullet(bullet, resolve(bullet.target)); });
        sweep(sparks,
              [](Spark &spark) { return fly(spark.position, spark.velocity, spark.frames_left); });
        score += SPARKS - sparks.size();
        sweep(buffs, [&](auto &buff) { return step_buff(buff, resolve(buff.target)); });
        for (size_t i = 0; i < BUFFS_PER_FRAME; i++) {
            auto &buff = buffs.emplace(registry.create());
            buff.target = targets[spawn_buff(buff)];
        }
        sweep(enemies, [&](Enemy &enemy) { return step_enemy(enemy); });
    }
};
#endif

constexpr size_t WARM_FRAMES = 400;
constexpr size_t FRAMES = 600;
constexpr int ROUNDS = 5;

struct Entrant {
    const char *name;
    std::function<std::unique_ptr<Game>()> make;
    // The game is the same in each round, so a frame's best time is its cost without the noise.
    std::vector<double> best = std::vector<double>(FRAMES, 1e300);

    uint64_t play() {
        std::unique_ptr<Game> game = make();
        for (size_t i = 0; i < WARM_FRAMES; i++) {
            game->frame();
        }
        for (double &time : best) {
            double start = bench::now_ns();
            game->frame();
            time = std::min(time, (bench::now_ns() - start) / 1000);
        }
        return game->score;
    }
};

} // namespace

GfStart buff_agent_start(BuffAgent *, BuffTask *) {
    return GF_START_RESUME;
}

void buff_agent_update(BuffAgent *agent, BuffTask *task, float, float) {
    auto *pools = static_cast<ArenaPools *>(agent->context);
    task->done = Rules::step_buff(task->data, enemy_resolve(&pools->enemy, task->data.target));
}

GfStart plain_buff_agent_start(PlainBuffAgent *, PlainBuffTask *) {
    return GF_START_RESUME;
}

void plain_buff_agent_update(PlainBuffAgent *agent, PlainBuffTask *task, float, float) {
    auto *pools = static_cast<PlainUntunedPools *>(agent->context);
    task->done =
        Rules::step_buff(task->data, plain_enemy_resolve(&pools->enemy, task->data.target));
}

int main() {
    if (!bench::wanted("frame")) {
        return 0;
    }
    std::vector<Entrant> all = {
        {"defaults", [] { return std::make_unique<WithDefaults>(); }},
        {"layouts, grown", [] { return std::make_unique<WithGfgen>(false); }},
        {"layouts, sized", [] { return std::make_unique<WithGfgen>(true); }},
    };
    if (auto heap = bench::mimalloc()) {
        all.push_back({"mimalloc", [heap] { return std::make_unique<WithMimalloc>(*heap); }});
    }
#ifdef WITH_ENTT
    all.push_back({"EnTT", [] { return std::make_unique<WithEntt>(); }});
#endif
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t score = all[0].play();
        for (size_t i = 1; i < all.size(); i++) {
            bench::require(all[i].play() == score, "every contestant plays the same game");
        }
    }
    for (Entrant &entrant : all) {
        std::sort(entrant.best.begin(), entrant.best.end());
        bench::record("frame, median", entrant.name, entrant.best[FRAMES / 2], "us");
        bench::record("frame, worst", entrant.name, entrant.best.back(), "us");
    }
}

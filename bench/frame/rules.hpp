// The game logic that every contestant runs. No rule depends on the order of iteration, so all
// must end with the same score.
#pragma once

#include "arena.h"
#include "peers.hpp"

constexpr size_t ENEMIES = 10000;
constexpr size_t BULLETS = 30000;
constexpr size_t SPARKS = 60000;
constexpr size_t BUFFS_PER_FRAME = 100;
constexpr uint32_t TARGETS = 8192; // Bullets and buffs pick among this many of the newest enemies.

struct Rules {
    bench::Random random;
    uint64_t score = 0;
    uint32_t enemies_spawned = 0;

    template <class Body> void launch(Body &body, uint32_t most_frames) {
        uint32_t dice = random.below(1u << 30);
        body.position = {static_cast<float>(dice & 1023), static_cast<float>(dice >> 10 & 1023)};
        body.velocity = {1, -1};
        body.frames_left = static_cast<int32_t>(10 + ((dice >> 20) * most_frames >> 10));
    }
    template <class AnyEnemy> uint32_t spawn_enemy(AnyEnemy &enemy) {
        launch(enemy, 400);
        enemy.health = 100;
        return enemies_spawned++ % TARGETS;
    }
    template <class AnyBullet> uint32_t spawn_bullet(AnyBullet &bullet) {
        launch(bullet, 100);
        bullet.damage = 7;
        return random.below(TARGETS);
    }
    template <class AnyBuff> uint32_t spawn_buff(AnyBuff &buff) {
        buff.frames_left = static_cast<int32_t>(10 + random.below(100));
        return random.below(TARGETS);
    }

    // Each of these returns whether the object is over.
    static bool fly(GfVec2 &position, GfVec2 velocity, int32_t &frames_left) {
        position = {position.x + velocity.x, position.y + velocity.y};
        return --frames_left == 0;
    }
    template <class AnyEnemy> bool step_enemy(AnyEnemy &enemy) {
        if (!fly(enemy.position, enemy.velocity, enemy.frames_left) && enemy.health > 0) {
            return false;
        }
        score += static_cast<uint32_t>(1000 + enemy.health);
        return true;
    }
    template <class AnyBullet, class AnyEnemy>
    static bool step_bullet(AnyBullet &bullet, AnyEnemy *target) {
        if (target) {
            bullet.velocity = {(target->position.x - bullet.position.x) * 0.03f,
                               (target->position.y - bullet.position.y) * 0.03f};
        }
        bool over = fly(bullet.position, bullet.velocity, bullet.frames_left);
        if (over && target) {
            target->health -= bullet.damage;
        }
        return over;
    }
    template <class AnyBuff, class AnyEnemy>
    static bool step_buff(AnyBuff &buff, AnyEnemy *target) {
        if (target) {
            target->health++;
        }
        return !target || --buff.frames_left == 0;
    }
};

// The peers' bullets and buffs differ from the schema's only in how they name a target.
template <class Ref> struct BulletOf {
    GfVec2 position, velocity;
    Ref target;
    int32_t damage, frames_left;
};

template <class Ref> struct BuffOf {
    Ref target;
    int32_t frames_left;
};

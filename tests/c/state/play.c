/* Floats hold only small whole numbers here, so that every processor agrees on them. */
#include "rig.h"

static uint32_t roll(World *game, uint32_t bound) {
    return test_random(&game->seed, bound);
}

static void note(World *game, uint64_t bits) {
    game->trail = (game->trail ^ bits) * UINT64_C(0x100000001b3);
}

/* Quiet spells and floods take turns, so that pools drain and grow. */
static uint32_t arrivals(World *game) {
    return roll(game, game->tick % 50 < 10 ? 4 + game->tick % 400 / 8 : 3);
}

static void play_ships(World *game) {
    for (uint32_t left = arrivals(game); left > 0; left--) {
        Ship *ship = ship_acquire(&game->ships);
        Enemy *enemy = enemy_cache_get(&game->enemies, roll(game, 4) ? "grunt" : "boss");
        ship->target = enemy_cache_handle(&game->enemies, enemy);
        ship->mood = roll(game, 2) ? MOOD_ANGRY : MOOD_GLAD;
        ship->cargo[1].worn = roll(game, 2);
        ship->cargo[0].label[1] = (char)('a' * roll(game, 2));
        ship->spare.has_value = roll(game, 2);
        ship->spare.value.kind = (uint16_t)roll(game, 60000);
        game->player = ship_handle(&game->ships, ship);
        note(game, enemy_handle_bits(ship->target));
    }
    SHIP_EACH(ship, &game->ships) {
        note(game, ship_handle_bits(ship_handle(&game->ships, ship)));
        ship->position.x = (float)roll(game, 100);
        uint32_t fate = roll(game, 16);
        if (fate == 0) {
            assert_ok(ship_release(&game->ships, ship));
        } else if (fate == 1) {
            assert_ok(ship_release_later(&game->ships, ship));
        }
    }
}

static void play_shots(World *game, ShotPool *shots) {
    for (uint32_t left = 2 * arrivals(game); left > 0; left--) {
        shot_acquire(shots)->owner = game->player;
    }
    SHOT_EACH(shot, shots) {
        note(game, shot_handle_bits(shot_handle(shots, shot)));
        shot->position.z = (float)shot->life;
        if (shot->life-- == 0 || roll(game, 12) == 0) {
            assert_ok(shot_release(shots, shot));
        } else if (roll(game, 40) == 0) {
            shot_acquire(shots)->life = 3;
        }
    }
}

static void play_motes(World *game) {
    for (uint32_t left = arrivals(game); left > 0; left--) {
        note(game, mote_handle_bits(mote_acquire(&game->motes)));
    }
    MoteColumns motes = mote_columns(&game->motes);
    for (size_t row = motes.count; row-- > 0;) {
        note(game, mote_handle_bits(mote_handle_at(&game->motes, row)));
        motes.x[row] = (float)row;
        motes.ticks[row] = -(int64_t)game->tick;
        motes.trail[row][game->tick % 3]++;
        if (roll(game, 8) == 0) {
            assert_ok(mote_release_at(&game->motes, row));
        }
    }
}

static void play_caches(World *game) {
    for (uint32_t left = arrivals(game); left > 0; left--) {
        coin_cache_get(&game->coins, "gold")->value = game->seed;
    }
    COIN_EACH(coin, &game->coins) {
        note(game, coin_handle_bits(coin_cache_handle(&game->coins, coin)));
        if (roll(game, 5) == 0) {
            assert_ok(coin_cache_put(&game->coins, coin));
        }
    }
    ENEMY_EACH(enemy, &game->enemies) {
        assert_true(*enemy->body > 0);
        enemy->health = enemy->health / 2 + 9;
        if (roll(game, 20) == 0) {
            assert_ok(enemy_cache_put(&game->enemies, enemy));
        }
    }
    enemy_cache_update(&game->enemies, 0.5f);
    if (roll(game, 30) == 0) {
        assert_ok(enemy_cache_trim(&game->enemies, NULL, 1));
    }
}

static void play_buffs(World *game) {
    for (uint32_t left = arrivals(game) / 2; left > 0; left--) {
        int32_t priority = (int32_t)roll(game, 3) - 1;
        uint32_t delay = roll(game, 6), tag = roll(game, 4);
        BuffTask *task = delay > 2
                             ? buff_tasks_add_delayed(&game->buffs, (float)delay, priority, tag)
                             : buff_tasks_add(&game->buffs, priority, tag);
        task->data.left = (int32_t)roll(game, 4);
        task->data.ship = game->player;
    }
    if (roll(game, 10) == 0) {
        buff_tasks_remove_tag(&game->buffs, 1);
    }
    buff_tasks_set_paused(&game->buffs, roll(game, 10) == 0);
    buff_tasks_update(&game->buffs, 0.5f, 0.5f);
}

void play_frame(World *game) {
    game->tick++;
    if (roll(game, 120) == 0) {
        assert_ok(world_clear(game));
    } else if (roll(game, 60) == 0) {
        assert_ok(shot_pool_clear(&game->their_shots));
        assert_ok(mote_pool_clear(&game->motes));
    }
    play_ships(game);
    play_shots(game, &game->our_shots);
    play_shots(game, &game->their_shots);
    play_motes(game);
    play_caches(game);
    play_buffs(game);
    spark_acquire(&game->sparks)->heat = game->tick;
    game->scores[1 + game->tick % 39] = (int16_t)(game->trail % 30000);
    game->began.ticks = game->trail;
    game->price.negative = game->tick & 1;
    assert_ok(world_flush(game));
}

void play(World *game, uint32_t frames) {
    for (; frames > 0; frames--) {
        play_frame(game);
    }
}

/* Draws a frame, from back to front. */
#include "screen.h"

static void draw_enemy(Screen *screen, const Enemy *enemy) {
    screen_sprite(screen, enemy->sprite, enemy->position, 0);
    if (enemy->flash > 0) {
        SDL_SetTextureBlendMode(enemy->sprite->user, SDL_BLENDMODE_ADD);
        screen_sprite(screen, enemy->sprite, enemy->position, 0);
        SDL_SetTextureBlendMode(enemy->sprite->user, SDL_BLENDMODE_BLEND);
    }
}

static void draw_player(Screen *screen, const Game *game) {
    const Player *player = &game->player;
    bool blinking = player->grace > 0 && game->frames % 8 < 4;
    if (player->hull == 0 || blinking) {
        return;
    }
    screen_sprite(screen, game->art.ship, player->position, player->velocity.x * 0.0005f);
    if (game->buffed[BUFF_KIND_SHIELD]) {
        screen_sprite(screen, game->art.bubble, player->position, (float)game->frames * 0.03f);
    }
}

void draw_game(Screen *screen, const Game *game) {
    SDL_SetRenderDrawColor(screen->renderer, 3, 4, 11, 255);
    SDL_RenderClear(screen->renderer);
    if (game->phase == PHASE_LOADING || game->phase == PHASE_FAILED) {
        draw_loading(screen, game);
        return;
    }
    SDL_RenderCopy(screen->renderer, game->level->sky->user, NULL, NULL);
    draw_particles(screen, &game->pools.particle);
    ENEMY_EACH(enemy, &game->enemies) {
        draw_enemy(screen, enemy);
    }
    PICKUP_EACH(pickup, &game->pools.pickup) {
        screen_sprite(screen, game->art.pickups[pickup->kind], pickup->position, 0);
    }
    BULLET_EACH(bullet, &game->pools.bullet) {
        float heading = vec_angle(bullet->velocity) + TAU / 4;
        screen_sprite(screen, game->art.bullet, bullet->position, heading);
    }
    draw_player(screen, game);
    ORB_EACH(orb, &game->pools.orb) {
        screen_sprite(screen, game->art.orb, orb->position, 0);
    }
    draw_hud(screen, game);
}

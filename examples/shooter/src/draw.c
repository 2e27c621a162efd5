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
    const World *world = game->world;
    const Player *player = &world->player;
    bool blinking = player->grace > 0 && world->tick % 8 < 4;
    if (player->hull == 0 || blinking) {
        return;
    }
    screen_sprite(screen, game->art.ship, player->position, player->velocity.x * 0.0005f);
    if (player->buffed[BUFF_KIND_SHIELD]) {
        screen_sprite(screen, game->art.bubble, player->position, (float)world->tick * 0.03f);
    }
}

void draw_game(Screen *screen, const Game *game) {
    SDL_SetRenderDrawColor(screen->renderer, 3, 4, 11, 255);
    SDL_RenderClear(screen->renderer);
    if (game->mode != MODE_PLAYING) {
        draw_loading(screen, game);
        return;
    }
    const World *world = game->world;
    SDL_RenderCopy(screen->renderer, world->level->sky->user, NULL, NULL);
    draw_particles(screen, &world->particles);
    ENEMY_EACH(enemy, &world->enemies) {
        draw_enemy(screen, enemy);
    }
    PICKUP_EACH(pickup, &world->pickups) {
        screen_sprite(screen, game->art.pickups[pickup->kind], pickup->position, 0);
    }
    BULLET_EACH(bullet, &world->bullets) {
        float heading = vec_angle(bullet->velocity) + TAU / 4;
        screen_sprite(screen, game->art.bullet, bullet->position, heading);
    }
    draw_player(screen, game);
    ORB_EACH(orb, &world->orbs) {
        screen_sprite(screen, game->art.orb, orb->position, 0);
    }
    draw_hud(screen, game);
    if (screen->inspector) {
        draw_inspector(screen, game);
    }
}

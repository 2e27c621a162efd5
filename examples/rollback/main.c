/* Two players' games in one process, joined by a simulated link. See README.md. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "link.h"

enum { TICKS = 1800, MAX_LOSS = 99 };

typedef struct Options {
    uint32_t delay, loss;
    bool part;
} Options;

static bool read_number(const char *text, uint32_t most, uint32_t *number) {
    char *end = NULL;
    unsigned long value = text ? strtoul(text, &end, 10) : 0;
    *number = (uint32_t)value;
    return end != text && !*end && value <= most;
}

static bool read_options(char **arguments, Options *options) {
    bool ok = true;
    for (; ok && *arguments; arguments++) {
        if (strcmp(*arguments, "--delay") == 0) {
            ok = read_number(*++arguments, MAX_DELAY, &options->delay);
        } else if (strcmp(*arguments, "--loss") == 0) {
            ok = read_number(*++arguments, MAX_LOSS, &options->loss);
        } else {
            ok = options->part = strcmp(*arguments, "--part") == 0;
        }
    }
    return ok;
}

static bool is_over(const Session *session) {
    return session->has_parted || session->agreed > TICKS;
}

static void play_match(Session sessions[PLAYERS], Options options) {
    Link to[PLAYERS] = {{.delay = options.delay, .loss = options.loss, .seed = 1},
                        {.delay = options.delay, .loss = options.loss, .seed = 2}};
    for (uint32_t frame = 0; !is_over(&sessions[0]) || !is_over(&sessions[1]); frame++) {
        for (int player = 0; player < PLAYERS; player++) {
            Session *session = &sessions[player];
            for (Packet packet; link_receive(&to[player], frame, &packet);) {
                session_receive(session, &packet);
            }
            if (session->world.tick < TICKS) {
                session_play(session, buttons_of(player, session->world.tick));
            }
            link_send(&to[!player], frame, session_packet(session));
        }
    }
}

static void print_result(const char *who, const World *world) {
    printf("%s: score %" PRIu32 " to %" PRIu32 ", checksum %016" PRIx64 "\n", who, world->scores[0],
           world->scores[1], world_checksum(world));
}

/* The same match with no guesses, which both players' games must equal. */
static void play_on_one_machine(void) {
    World world;
    start_duel(&world);
    while (world.tick < TICKS) {
        uint8_t buttons[PLAYERS] = {buttons_of(0, world.tick), buttons_of(1, world.tick)};
        play_tick(&world, buttons, USUAL_DAMAGE);
    }
    print_result("On one machine", &world);
    world_destroy(&world);
}

static int report_agreement(const Session sessions[PLAYERS]) {
    printf("The games agreed for all %d ticks.\n", TICKS);
    for (int player = 0; player < PLAYERS; player++) {
        const Session *session = &sessions[player];
        print_result(player ? "Player two" : "Player one", &session->world);
        printf("  after %u rollbacks, which played %u ticks again\n", session->rollbacks,
               session->replayed_ticks);
    }
    play_on_one_machine();
    return 0;
}

static int report_parting(Session sessions[PLAYERS]) {
    GfError error;
    if (session_save_parting(&sessions[0], "one.sav", &error) != GF_OK ||
        session_save_parting(&sessions[1], "two.sav", &error) != GF_OK) {
        (void)fprintf(stderr, "rollback: %s\n", error.message);
        return 2;
    }
    printf("The games parted at tick %" PRIu32 ". To see where:\n\n"
           "  gfgen inspect --flat one.sav > one.json\n"
           "  gfgen inspect --flat two.sav > two.json\n"
           "  diff one.json two.json\n",
           sessions[0].agreed);
    return 1;
}

int main(int argc, char **argv) {
    Options options = {.delay = 4, .loss = 20};
    if (argc > 1 && !read_options(argv + 1, &options)) {
        (void)fprintf(stderr, "usage: rollback [--delay 0..%d] [--loss 0..%d] [--part]\n",
                      MAX_DELAY, MAX_LOSS);
        return 2;
    }
    Session sessions[PLAYERS];
    session_start(&sessions[0], 0, USUAL_DAMAGE);
    session_start(&sessions[1], 1, USUAL_DAMAGE + options.part);
    play_match(sessions, options);
    int status = sessions[0].has_parted ? report_parting(sessions) : report_agreement(sessions);
    session_end(&sessions[0]);
    session_end(&sessions[1]);
    return status;
}

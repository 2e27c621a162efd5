/* Writes saves of short and long games, each to the path given with a number added. */
#include <stdio.h>
#include <string.h>

#include "game.h"

int main(int argc, char **argv) {
    REQUIRE(argc == 2);
    for (unsigned seed = 0; seed < 16; seed++) {
        Game game;
        GfSave save = {0};
        game_begin(&game, seed, 0);
        game_play(&game, seed * seed);
        REQUIRE(world_save(&game.world, &save, NULL) == GF_OK);
        /* The target keeps its options in place of the CRC. */
        memcpy(save.data + save.size - 4, (uint8_t[4]){(uint8_t)(seed * 7)}, 4);

        char path[1024];
        (void)snprintf(path, sizeof path, "%s%u", argv[1], seed);
        FILE *file = fopen(path, "wb");
        REQUIRE(file && fwrite(save.data, save.size, 1, file) == 1 && fclose(file) == 0);
        gf_save_destroy(&save);
        game_end(&game);
    }
    return 0;
}

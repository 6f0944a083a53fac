/* A side-scrolling game, one byte of buttons a frame. The bug is at the end of the level. */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdlib.h>

enum { LEFT = 1, RIGHT = 2, JUMP = 4 };
enum { TILE = 16, TOP_SPEED = 5, JUMP_SPEED = 10, GRAVITY = 1 }; /* in pixels and frames */

/* A column a character: the height of the ground in tiles, a pit, or spikes on ground of 1. */
static const char level[] = "1111111111221111  111113311111^11111   1112233   33111^^1111"
                            "11  11  11114411111^1^11122   22   33   44111111^^^111  1111"
                            "2233445    4411^111^^111   2   2   3311111441111    11^^1111"
                            "111  3  3  3  111^^^11122334455     2211^11^11^111   1111111";

enum { FINISH = (sizeof level - 2) * TILE };

struct player {
    int x, y, speed_x, speed_y;
};

static char column_at(int x) {
    return level[x / TILE];
}

static int ground_at(int x) {
    switch (column_at(x)) {
    case ' ': return -TILE;
    case '^': return TILE;
    default: return (column_at(x) - '0') * TILE;
    }
}

static void run(struct player *player, uint8_t buttons) {
    int push = !!(buttons & RIGHT) - !!(buttons & LEFT);
    if (!push) push = (player->speed_x < 0) - (player->speed_x > 0); /* friction */
    if (abs(player->speed_x + push) <= TOP_SPEED) player->speed_x += push;

    int x = player->x + player->speed_x;
    if (x >= 0 && ground_at(x) <= player->y)
        player->x = x;
    else
        player->speed_x = 0;
}

static void jump_or_fall(struct player *player, uint8_t buttons) {
    int ground = ground_at(player->x);
    if (player->y == ground && (buttons & JUMP)) player->speed_y = JUMP_SPEED;
    player->y += player->speed_y;
    player->speed_y -= GRAVITY;
    if (player->y <= ground) {
        player->y = ground;
        player->speed_y = 0;
    }
}

static bool is_dead(const struct player *player) {
    return player->y < 0 || (column_at(player->x) == '^' && player->y == ground_at(player->x));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    struct player player = {.y = TILE};
    for (size_t frame = 0; frame < size; frame++) {
        run(&player, data[frame]);
        jump_or_fall(&player, data[frame]);
        if (is_dead(&player)) return 0;
        LPC_MAX_AT(player.y / TILE, player.x);
        if (player.x >= FINISH) abort();
    }
    return 0;
}

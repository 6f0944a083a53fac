/* A walk through a maze, one of w, a, s or d a move. The bug is at the far corner.
 * Walking into a wall ends the game, or with -DWALLS_BLOCK only wastes the move. */
#include <lpcfuzz.h>
#include <stdbool.h>
#include <stdlib.h>

enum { SIZE = 41, START = SIZE + 1, EXIT = SIZE * (SIZE - 1) - 2 };

static bool is_open[SIZE * SIZE];

static unsigned random_below(unsigned limit) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (state >> 16) % limit;
}

/* Depth first, so exactly one path joins any two rooms. Rooms are at odd coordinates. */
static void carve(int x, int y) {
    static const int dx[] = {1, 0, -1, 0}, dy[] = {0, 1, 0, -1};
    is_open[y * SIZE + x] = true;
    for (unsigned tried = 0; tried != 0xf;) {
        unsigned way = random_below(4);
        tried |= 1U << way;
        int to_x = x + 2 * dx[way], to_y = y + 2 * dy[way];
        if (to_x < 0 || to_x >= SIZE || to_y < 0 || to_y >= SIZE) continue;
        if (is_open[to_y * SIZE + to_x]) continue;
        is_open[(y + dy[way]) * SIZE + x + dx[way]] = true;
        carve(to_x, to_y);
    }
}

__attribute__((constructor)) static void build_maze(void) {
    carve(1, 1);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int cell = START;
    for (size_t i = 0; i < size; i++) {
        int next;
        switch (data[i]) {
        case 'w': next = cell - SIZE; break;
        case 'a': next = cell - 1; break;
        case 's': next = cell + SIZE; break;
        case 'd': next = cell + 1; break;
        default: return 0;
        }
        if (is_open[next]) cell = next;
#ifndef WALLS_BLOCK
        if (cell != next) return 0;
#endif
        LPC_SET(cell);
        if (cell == EXIT) abort();
    }
    return 0;
}

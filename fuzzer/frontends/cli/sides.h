/* The two campaigns of a comparison. Each is in a folder named after its feedback. */
#pragma once

enum { SIDES = 2 };

static const struct {
    const char *feedback, *title;
} sides[SIDES] = {{"edges", "edges only"}, {"all", "logical PC"}};

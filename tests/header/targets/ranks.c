/* Stands in for the runtime, as C and as C++, and prints each pair that is ranked out of order. */
#include <lpcfuzz.h>
#include <math.h>
#include <stdio.h>

static uint64_t ranks[2];

void lpc_max(uint64_t key, uint64_t rank, const char *site) {
    (void)site;
    ranks[key] = rank;
}

#define ASCENDING(low, high)                                                                       \
    do {                                                                                           \
        LPC_MAX_AT(0, low), LPC_MAX_AT(1, high);                                                   \
        if (ranks[0] >= ranks[1]) puts("MAX " #low " " #high);                                     \
        LPC_MIN_AT(0, low), LPC_MIN_AT(1, high);                                                   \
        if (ranks[0] <= ranks[1]) puts("MIN " #low " " #high);                                     \
    } while (0)

enum Level { BELOW = -1, ABOVE = 1 };

int main(void) {
    struct {
        signed int low : 4, high : 4;
        unsigned small : 4, large : 4;
    } fields = {-8, 7, 0, 15};
    enum Level below = BELOW, above = ABOVE;
    ASCENDING(fields.low, fields.high);
    ASCENDING(fields.small, fields.large);
    ASCENDING(below, above);
    ASCENDING(-1, 0);
    ASCENDING((signed char)-1, (signed char)1);
    ASCENDING(INT64_MIN, INT64_MAX);
    ASCENDING(INT64_MAX - 1, INT64_MAX);
    ASCENDING(1U, UINT32_MAX);
    ASCENDING(UINT64_C(1), UINT64_MAX);
    ASCENDING(UINT64_MAX - 1, UINT64_MAX);
    ASCENDING(0.25, 0.5);
    ASCENDING(-0.5F, -0.25F);
    ASCENDING(-1e300, 1e-300);
    ASCENDING(-1.0L, 1.0L);
    ASCENDING(1e300, (double)INFINITY);
    ASCENDING(NAN, 1.0F);
    ASCENDING(-1.0F, -NAN);
#ifdef __cplusplus
    enum class Scoped { below = -1, above = 1 };
    ASCENDING(Scoped::below, Scoped::above);
#endif
    return 0;
}

/* The kinds of feedback, and how much each is trusted.
 *
 * A domain is a kind of feature, which users switch on and off with --feedback. A queue holds the
 * entries that were kept for one sort of feature, and has its own share of the work. Each domain
 * has a main queue, and some have more for their weaker features. */
#pragma once

#include <stdint.h>

typedef enum {
    WEAK = 0,         /* a new feature here is only a variation on a known one */
    STRONG = 1,       /* a new feature here is real progress, and its entry is favored */
    LOGGED = 2,       /* only a run whose comparisons are logged can show these features */
    UNCOUNTED = 4,    /* they are left out of the domain's count, as another queue counts them */
    QUIET = 8,        /* they are throttled in any healthy campaign, so the user is not warned */
    PROVISIONAL = 16, /* though weak, they count in a run whose input is not stored */
    /* A bug may be one edit away from any of them, old or new, and no comparison leads to it. So
     * their entries get even effort, and are not solved. */
    EVEN = 32,
} QueueTraits;

/* The strongest come first, because an entry joins the first queue in which it has a new feature.
 *
 * A DOMAIN row adds a domain and its main queue. Its name is the one that users see, and its
 * features come from NAME_observer in engine/observe/NAME.c. A QUEUE row adds one more queue to
 * the domain that it names.
 *
 * share    the queue's share of the work while no queue is finding anything
 * worth    the reward for the queue and the mutations that led to one of its finds
 * quota    how many finds one annotation may make before it can be throttled; 0 for no limit
 * spacing  past the quota, how many executions a find must take, for each quota used so far
 *
 *           queue, domain, share, worth, quota, spacing, traits */
/* clang-format off */
#define FEEDBACK(DOMAIN, QUEUE)                                                                    \
    DOMAIN(EDGES,    edges,    8,   1.0,  0,    0,    STRONG)                                      \
    DOMAIN(PC,       pc,       6,   1.0,  1024, 8,    STRONG | UNCOUNTED)                          \
    DOMAIN(VALUES,   values,   4,   0.8,  1024, 8,    STRONG)                                      \
    DOMAIN(COMPARE,  compare,  4,   0.8,  512,  64,   STRONG | LOGGED | QUIET)                     \
    DOMAIN(PROGRESS, progress, 4,   0.8,  1024, 2,    STRONG)                                      \
    QUEUE(ERRORS,    EDGES,    4,   0.5,  0,    0,    WEAK)                                        \
    QUEUE(PATHS,     PC,       2,   0.3,  1024, 8,    WEAK)                                        \
    QUEUE(CONTEXTS,  OPS,      4,   0.3,  4096, 8,    WEAK | QUIET | EVEN)                         \
    QUEUE(OP_PAIRS,  OPS,      8,   0.3,  4096, 8,    WEAK | QUIET | EVEN)                         \
    QUEUE(OP_HEIGHTS, HEIGHT,   16,  0.3,  4096, 8,    WEAK | QUIET | EVEN)                         \
    DOMAIN(OPS,      ops,      1,   0.2,  512,  256,  WEAK)                                        \
    DOMAIN(HEIGHT,   height,   1,   0.2,  256,  1024, WEAK)                                        \
    QUEUE(HITS,      EDGES,    3,   0.2,  0,    0,    WEAK)                                        \
    QUEUE(LOOPS,     PC,       1,   0.1,  256,  1024, WEAK | UNCOUNTED | QUIET)                    \
    QUEUE(VARIANTS,  VALUES,   1,   0.2,  512,  256,  WEAK | UNCOUNTED | QUIET)                    \
    QUEUE(MISSES,    COMPARE,  1,   0.05, 512,  1024, WEAK | LOGGED | QUIET)                       \
    QUEUE(REJECTED,  EDGES,    1,   0.2,  0,    0,    WEAK)                                        \
    QUEUE(FAULTED,   EDGES,    1,   0.1,  0,    0,    WEAK | PROVISIONAL)                          \
    QUEUE(NOISE,     VALUES,   0.5, 0,    0,    0,    WEAK)
/* clang-format on */

#define SKIP_ROW(...)
#define AS_DOMAIN(id, ...) DOMAIN_##id,
#define AS_QUEUE(id, ...) QUEUE_##id,
typedef enum { FEEDBACK(AS_DOMAIN, SKIP_ROW) DOMAIN_COUNT } Domain;
typedef enum { FEEDBACK(AS_QUEUE, AS_QUEUE) QUEUE_COUNT } QueueId;

typedef uint64_t DomainSet;
typedef uint32_t QueueSet;
#define DOMAIN_BIT(domain) ((DomainSet)1 << (domain))
#define QUEUE_BIT(queue) ((QueueSet)1 << (queue))
#define ALL_DOMAINS (DOMAIN_BIT(DOMAIN_COUNT) - 1)
#define HOST_DOMAINS (DOMAIN_BIT(DOMAIN_EDGES) | DOMAIN_BIT(DOMAIN_COMPARE))

#define OR_IF_STRONG(id, domain, share, worth, quota, spacing, traits)                             \
    | ((traits)&STRONG ? QUEUE_BIT(QUEUE_##id) : 0)
enum { STRONG_QUEUES = 0 FEEDBACK(OR_IF_STRONG, OR_IF_STRONG) };

typedef struct {
    double share, worth;
    uint32_t quota, spacing;
    QueueTraits traits;
    Domain domain;
} QueueRule;

extern const char *const domain_names[DOMAIN_COUNT];
extern const QueueRule queue_rules[QUEUE_COUNT];

/* The figures that users see. */
typedef struct {
    uint64_t features[DOMAIN_COUNT];
    uint64_t edges, guest_pcs; /* counted whichever domains are on */
} Coverage;

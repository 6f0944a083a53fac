/* The kinds of feedback, and how much each is trusted.
 *
 * Users choose domains. Inside, a domain's strong and weak features run in separate lanes, since
 * they deserve different shares of the executions. */
#pragma once

#include <stdint.h>

#define DOMAINS(X)                                                                                 \
    X(EDGES, "edges")                                                                              \
    X(PC, "pc")                                                                                    \
    X(HEIGHT, "height")                                                                            \
    X(OPS, "ops")                                                                                  \
    X(VALUES, "values")                                                                            \
    X(PROGRESS, "progress")                                                                        \
    X(COMPARE, "compare")

#define AS_DOMAIN(id, name) DOMAIN_##id,
typedef enum { DOMAINS(AS_DOMAIN) DOMAIN_COUNT } Domain;

typedef uint32_t DomainSet;

#define DOMAIN_BIT(domain) ((DomainSet)1 << (domain))
#define ALL_DOMAINS (DOMAIN_BIT(DOMAIN_COUNT) - 1)
#define HOST_DOMAINS (DOMAIN_BIT(DOMAIN_EDGES) | DOMAIN_BIT(DOMAIN_COMPARE))

extern const char *const domain_names[DOMAIN_COUNT];

/* Strongest first: an entry is scheduled in the first lane where it has something new.
 *
 * floor    its share of the executions when no lane is finding anything
 * worth    what one of its finds says for the lane or mutation that led to it
 * quota    finds that one site may make at any rate; 0: unlimited, as edges are finite
 * spacing  past the quota, the executions that a find must take, per quota used so far
 *
 *       lane      domain  floor worth quota spacing */
#define LANES(X)                                                                                   \
    X(EDGES, EDGES, 8, 1.0, 0, 0)           /* a host edge */                                      \
    X(PC, PC, 6, 1.0, 1024, 8)              /* (unit, pc) */                                       \
    X(VALUES, VALUES, 4, 0.8, 1024, 8)      /* a value of SET, INC or STATE */                     \
    X(WORDS, COMPARE, 4, 0.8, 512, 64)      /* a word that a guest looks for, or finds */          \
    X(PROGRESS, PROGRESS, 4, 0.8, 1024, 2)  /* a record of MAX or MIN */                           \
    X(PATHS, PC, 2, 0.3, 1024, 8)           /* (unit, previous pc, pc) */                          \
    X(OPS, OPS, 1, 0.2, 512, 256)           /* (previous opcode, opcode, height bucket) */         \
    X(HEIGHT, HEIGHT, 1, 0.2, 256, 1024)    /* (unit, pc, height), or a record height */           \
    X(HITS, EDGES, 3, 0.2, 0, 0)            /* how often a host edge was hit */                    \
    X(TURNS, PC, 1, 0.1, 256, 1024)         /* how often a guest loop turned */                    \
    X(VARIANTS, VALUES, 1, 0.2, 512, 256)   /* an INC's count; a known feature in a new state */   \
    X(COMPARE, COMPARE, 1, 0.05, 512, 1024) /* a comparison's closest miss */                      \
    X(REJECTED, EDGES, 1, 0.2, 0, 0)        /* a host edge that only a rejected input reached */   \
    X(NOISE, VALUES, 0.5, 0, 0, 0)          /* any annotation's, while its site is suspect */

#define AS_LANE(id, ...) QUEUE_##id,
typedef enum { LANES(AS_LANE) QUEUE_COUNT } QueueId;

typedef struct {
    Domain domain;
    double floor, worth;
    uint32_t quota, spacing;
} LaneRule;

extern const LaneRule queue_rules[QUEUE_COUNT];

/* A find in one of these is a step forward, and not merely a variation. */
#define STRONG_LANES ((1U << (QUEUE_PROGRESS + 1)) - 1)

#define GUEST_LANES (STRONG_LANES & ~(1U << QUEUE_EDGES))

/* Only a run whose comparisons are logged can show these. */
#define LOGGED_LANES (1U << QUEUE_WORDS | 1U << QUEUE_COMPARE)

/* What is shown to users. Weak lanes are not counted as features. */
typedef struct {
    uint64_t features[DOMAIN_COUNT];
    uint64_t edges, guest_pcs; /* counted whichever domains are on */
} Coverage;

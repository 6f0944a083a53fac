/* A profile is what a corpus reaches, in the guest and in the host. A target makes it, and lpcfuzz
 * reads it. The frontier is the guest's branches that the corpus takes only one way, and no
 * finding takes the other. */
#pragma once

#include "fuzzer/base/records.h"
#include "instrument/map.h"

/* A string's place in Profile.texts. Zero is the empty one. */
typedef uint32_t TextId;

/* A guest instruction that was reached, described, or both. */
typedef struct {
    uint64_t unit, pc;
    uint64_t least_height, most_height;
    uint64_t successor; /* the pc that was first seen after it */
    uint32_t opcode;
    uint32_t entries; /* how many reach it */
    uint32_t line;
    TextId file;           /* its name; the next id is the text from lpc_describe_text */
    TextId shortest_entry; /* on the frontier: the path of the shortest that reaches it */
    uint32_t miss;         /* on the frontier: its index in Profile.misses, plus 1; or 0 */
    uint8_t ways;          /* distinct successors, counted up to 2 */
    bool is_described, is_branch;
    bool runs_at_start;        /* before any input */
    bool is_passed_by_finding; /* so it is not on the frontier, though the corpus is stuck here */
} GuestInstruction;

/* The closest that the two sides of a comparison came. */
typedef struct {
    uint64_t a, b; /* numbers, or the sizes of the bytes */
    uint8_t bytes[2][MAP_OPERAND_SIZE];
    TextId entry;
    bool of_bytes, by_guest;
    bool always_equal;
} Miss;

typedef struct {
    TextId name, file;
    uint32_t line;
    uint32_t edges, reached_edges;
    uint32_t entries; /* how many call it */
} HostCoverage;

/* A line may be listed more than once. */
typedef struct {
    TextId file;
    uint32_t line, entries;
} LineCoverage;

typedef struct {
    uint64_t entries; /* that ran to their end; only these count towards coverage */
    uint64_t failed, vanished;
    uint64_t over_budget; /* of guest steps */
    uint64_t searched;    /* for near misses */
    uint64_t edges, reached_edges;
    bool input_is_program; /* and no source was described, so there are no instructions */
    bool instructions_cut, descriptions_cut;
} ProfileTotals;

typedef struct {
    Arena *arena;
    ProfileTotals totals;
    ARRAY(GuestInstruction) instructions;
    ARRAY(Miss) misses;
    ARRAY(HostCoverage) functions;
    ARRAY(LineCoverage) host_lines;
    Records texts;
} Profile;

Profile profile_empty(Arena *arena);

TextId profile_add_text(Profile *profile, const char *text);
const char *profile_text(const Profile *profile, TextId id);

/* The target leaves its profile in a scratch folder. It may leave an error instead, with which
 * profile_read then fails. */
bool profile_write(const Profile *profile, const char *scratch, Error *error);
bool profile_write_error(const Error *problem, const char *scratch, Error *error);
bool profile_read(Profile *profile, const char *scratch, Error *error);

static inline bool instruction_is_one_way(const GuestInstruction *instruction) {
    return instruction->is_branch && instruction->ways == 1;
}

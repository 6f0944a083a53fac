/* Every number that tunes the search, each with its reason. Only the weights of single queues and
 * mutations stand elsewhere, in their rows of domains.h and mutations.h.
 *
 * Costs are counted in work, not in seconds, so that a campaign repeats. One unit of work is one
 * traced comparison in the target. */
#pragma once

/* Work. These are in proportion to the time that each takes. */
enum {
    WORK_PER_RUN = 24,             /* calling a harness that does nothing */
    WORK_PER_FORK = 50000,         /* running a program that has its own main */
    WORK_PER_STEP = 2,             /* LPC_STEP itself; the host's comparisons count the rest */
    WORK_PER_UNTRACED_STEP = 64,   /* a whole guest step, in a host that is not instrumented */
    WORK_PER_LOG_ENTRY = 5,        /* a comparison that is logged as well as counted */
    WORK_PER_ALLOCATION = 32,      /* a sanitizer's malloc and free */
    WORK_PER_DEATH = 1 << 18,      /* starting a new worker process */
    WORK_PER_LEAK_CHECK = 1 << 21, /* LeakSanitizer's scan of all memory */
    BYTES_PER_WORK = 16,           /* copying the input */
};

/* Timing runs. */
#define SECONDS_PER_WORK 4e-9
#define LEAST_TIMED_SECONDS 2e-6 /* for each run; then timing them adds at most 2% */
#define MOST_TIMED_SECONDS 2.0   /* a longer run may have been stopped, as by Ctrl-Z */
#define USAGE_SECONDS 0.002      /* between readings of the thread's usage, two system calls each */
enum {
    RUNS_PER_TIMER_REVIEW = 64,     /* each reads the clock */
    REMEMBERED_TIMER_REVIEWS = 256, /* 30 ms of slow runs start the timing; a preemption does not */
    TIMING_PER_SLOW_SECOND = 64,    /* so that it outlasts the wait for the next slow run */
    TIMER_DOUBT = 8,            /* sanitizers and processors differ by this much in their speed */
    LEAST_TIMED_WORK = 1 << 14, /* less may be an interrupt or a few page faults */
};

/* Slow runs. */
enum {
    SLOW_FACTOR = 16,                /* times the cost of the middle entry, rounded up */
    LEAST_SLOW_COST = 1 << 16,       /* a quicker run may be a deep one in a small target */
    SLOW_SHARE_ODDS = 8,             /* each kind of slow run gets one part in this of the work */
    SAVED_SLOW_WORK = 1 << 24,       /* so that a few slow runs together change nothing */
    FIRST_SHORT_RUNS_WORK = 1 << 22, /* short runs find the first entries sooner */
    LEAST_STEPS = 1 << 12,           /* about the most that a run can take without being slow */
    LEAST_GUESSED_STEPS = 1 << 16,   /* under -flpc-auto, cutting a run short costs a process */
    STEPS_PER_PARENT_STEP = 4,       /* a mutant seldom needs more to show something new */
    FASTER_FACTOR = 2,               /* a mutant that is so much cheaper replaces its parent */
};

/* The kind of target. */
enum {
    LONGEST_INSTRUCTION = 40,        /* a longer step forward is a jump */
    LEAST_PROGRAM_PLACES = 16,       /* fewer pcs than this say too little */
    PROGRAM_RIVALS = 4,              /* a state machine has fewer ways on from a state */
    MOST_REMEMBERED_STEPS = 1 << 18, /* by then the guess is settled, and memory stays bounded */
    LEAST_UNIT_RUNS = 48,    /* that have a new unit; a fixed guest shows its functions in fewer */
    RUNS_PER_NEW_UNIT = 256, /* a longer wait for one takes a run off that count */
    STALL_RUNS = 1000,       /* with no new edge, before guessed states count */
    STALL_RUNS_PER_EDGE = 8, /* and more in a large target, whose edges come slowly to the end */
    LEAST_VOTING_STEPS = 32, /* in a shorter run, the harness's own set-up dominates */
    HEAVY_STEP = 6,          /* host comparisons; small interpreters make two to four */
    LEAST_HEAVY_VOTES = 8,   /* one odd input must not decide */
    LEAST_TEXT_VOTES = 4,    /* short bytecode looks like text by chance, but seldom so often */
    MOST_VOTES = 256,        /* so that as many runs against can revise the guess */
};

/* Features. */
enum {
    MOST_MACHINE_STATES = 256,     /* pcs that still count in a program, in case it is none */
    MOST_EXACT_HEIGHT = 260,       /* a little past what a byte can count, the last common limit */
    LONGEST_WORD = 48,             /* a longer compared string is data, and not a keyword */
    RUNS_PER_SLOT_RESET = 1 << 18, /* rare enough to cost nothing */
};

/* The throttle. Times are in executions. */
enum {
    THROTTLE_BATCH = 128,      /* finds over which a pace is measured, to even out lucky streaks */
    FEATURES_PER_FIND = 256,   /* one run can flood too, with a new feature at every step */
    FIRST_FLOOD_SPACING = 2,   /* the start of a healthy campaign finds something this often */
    FLOOD_SPACING = 8,         /* later on, only noise does */
    FIRST_SLEEP = 1 << 16,     /* 500 batches, so that a noisy site costs under 1% of the runs */
    MOST_SLEEPS = 20,          /* by then a sleep outlasts any campaign, and must not overflow */
    STREAK_GAP = 3,            /* some mutants change nothing, so even noise skips a run or two */
    SUSPECT_STREAK = 8,        /* real progress is hardly ever this dense */
    SITES_PER_QUEUE_QUOTA = 4, /* threaded dispatch spreads one annotation over many sites */
};

/* The schedule. */
enum {
    TURNS_PER_REVIEW = 32,   /* often enough to follow a streak of finds */
    FIRST_MUTANTS = 96,      /* of a new host edge, which wait for no queue: three short turns */
    SHORTEST_TURN = 32,      /* mutants; short, so that the search can move on to a new find */
    LONGEST_TURN = 1024,     /* mutants; by then the cost of changing entries is negligible */
    MOST_TURN_WORK = 1 << 18 /* about a millisecond, so that a slow entry blocks no other */
};
#define YIELD_MEMORY 0.9 /* kept at each review, so about the last 300 turns count */
#define YIELD_BONUS 16.0 /* half of all base shares: a queue with finds can take the lead */
#define LEAST_RECENT_FINDS                                                                         \
    0.01                    /* what is left of one find after 44 reviews; then it is forgotten */
#define YOUNG_PRICE 0.25    /* a new favored entry gets four times the work for its queue's share */
#define STALE_PRICE 4       /* and a stale one a quarter */
#define STALE_EFFORT 8      /* times the average effort, at which an entry is stale */
#define SUPERSEDED_EFFORT 4 /* times its own; most of its mutants are open to its child too */
#define UNFAVORED_EDGE_SHARE 0.25 /* a heavy host's edges still show some of what a guest does */

/* Sharing the work between mutating and solving. */
#define STAGE_MEMORY 0.97  /* kept at each find, so about the last 30 finds count */
#define DRY_RUN_SHARE 0.03 /* of all work, for running old entries again to learn their tokens */
#define STAGE_HEAD_START 65536 /* work, so that solving can start before any mutation */
#define TRUSTED_WORK 1e7       /* before this much, the finds so far are too few to trust fully */
#define PRESUMED_FINDS 0.3     /* credited to a kind of work that has found nothing yet */
#define PRESUMED_RETRY_FINDS 0.02 /* solving an entry again seldom pays */
#define PRESUMED_HOST_FINDS 0.01  /* and a heavy host's own comparisons more seldom still */

/* Trimming and pairing. */
enum {
    MOST_CUTS = 160,          /* runs for one entry: about five short turns */
    PARTNERS_PER_TURN = 24,   /* at up to eight runs each, about what trimming costs */
    MOST_MERGES = 6,          /* for one pair, as a line has few delimiters that matter */
    LONGEST_MERGED_LINE = 64, /* and those are near its start */
};

/* Cutting a test suite. */
#define SUITE_SHARE 0.75 /* of all work until it is done: a piece finds more than a mutant does */
#define SUITE_HEAD_START 1e6 /* work, so that the search has some pieces to begin with */
enum {
    LONGEST_PLAIN_SEED = 1024,  /* bytes; a text seed that is longer is taken for a test file */
    LONGEST_PIECE = 2048,       /* bytes: a large function and a call of it */
    MENTIONS_PER_NAME = 6,      /* a table's definition and a few rows */
    MOST_STATEMENT_NAMES = 64,  /* a piece has no room for the definitions of more */
    SURE_NAME_VOTES = 2,        /* one renaming misleads if its word stands in dead code */
    STEPS_TO_DEFINE = 4,        /* making a function, and storing or registering it */
    TRIES_PER_FINISH = 16,      /* an opening that works less often is hopeless */
    HOPELESS_OPENING_ODDS = 32, /* so that a file of them costs a few runs */
    MOST_FAILED_PIECES = 1024,  /* that wait to be judged; more than most files have */
    DEATHS_PER_FILE = 4,        /* then the rest of it probably hangs or crashes in the same way */
    WORK_PER_SUITE_DEATH =
        1 << 22,              /* it may have been a timeout, which is far slower than a crash */
    TELLING_SAMPLES = 256,    /* accepted statements; so many are not all comments */
    LEAST_SAMPLED_PLACES = 4, /* a single statement has few pcs */
};
#define CLEAR_SAMPLED_OPCODES 2.0  /* for each place; statements are more alike than mutants are */
#define LEAST_SAMPLED_OPCODES 1.25 /* a fixed guest that rewrites a few instructions has fewer */

/* Faults. */
#define FAULT_SHARE 0.25 /* of all work; the rest finds the inputs that lead to new contexts */
#define EARLY_FAULT_SHARE 0.05 /* in the first turns of an entry with a new edge */
enum {
    MOST_IDLE_MUTANTS =
        8, /* in a row that reach no fault point; then another entry may do better */
    TRIES_PER_DEATH = 256, /* a context whose fault killed the worker has shown its bug */
    EXTRA_FAULT_ODDS = 4,  /* some bugs need one rare event while another is being handled */
};

/* Mutating. */
enum {
    MUTANTS_PER_REVIEW = 2048, /* enough for each mutation to be used a few dozen times */
    FIRST_SIZE_LIMIT = 16,     /* in a short input, every edit hits something that matters */
    MUTANTS_PER_GROWTH = 512,  /* without a find; then the size limit grows by an eighth */
    MOST_MISFIRES = 16,        /* mutations that do not apply, before the input is run as it is */
    REPEATED_MISFIRES = 8,     /* a mutation that applies half of the time then lasts its repeats */
    MUTANTS_PER_REPEAT = 256,  /* a recipe is repeated once more for this many of its parent's */
    MOST_REPEATS = 128,        /* more would gain no speed */
    YOUNG_PARENT = 1024,       /* mutants; until then, half of the recipes imitate a winner */
    LOGGED_MUTANT_ODDS = 128,  /* a logged run costs five times as much, so this adds 3% */
    SAMPLED_COMPARISONS = 64,  /* of a log, for tokens; a new favored entry's is read whole */
    CUSTOM_CROSSOVER_ODDS = 4, /* beside a custom mutator; twice this beside our own */
    LARGEST_INTEGER_STEP = 35, /* counters and sizes are usually off by less */
    LONGEST_COPY = 512,        /* bytes within an input; longer parts come from splicing */
    DATA_PROPOSALS = 10,       /* for one edit; then another mutation has a better chance */
    PROGRAM_PROPOSALS = 16,    /* a program's run costs more, and fewer edits of it are good */
    PROPOSALS_PER_SOURCE = 8,  /* then another donor may have more to give */
    LONGEST_PHRASE = 512,      /* bytes; longer parts come from fusing or splicing */
    DATA_LEAD = 120,           /* bytes outlined before an edit's place: about a line */
    PROGRAM_LEAD = 400,        /* enough to hold the definitions in most entries */
    TEXT_NEARBY_LEXEMES = 8,   /* how far from its place an edit may stray: about a statement */
    KEPT_DONORS = 16,          /* so that the edits of one turn draw on many */
    USES_PER_DONOR = 8,        /* splitting a donor into lexemes costs more than an edit */
};
#define BYTE_WEIGHT 3           /* byte mutations suit every input */
#define TEXT_WEIGHT 1           /* text mutations take over as byte mutants get rejected */
#define LEAST_FAMILY_TRUST 0.02 /* rejected mutants still test the parser */
#define PLACE_WEIGHTS 5, 2, 3   /* half of the edits go anywhere, in case the aim is wrong */
#define DEPTH_WEIGHTS 36, 30, 22, 10, 2 /* stacks of 1 to 16 edits; most finds take few */
#define PRIOR_SHARE 0.5     /* of choices follow the first weights: the next obstacle may differ */
#define WEIGHT_MEMORY 0.9   /* kept at each review, so about the last 20,000 mutants count */
#define WEIGHT_DOUBT 1      /* average wins imputed to each option, against lucky starts */
#define LEARNING_RATE 0.25F /* a rule of the language is learned from about ten verdicts */
#define KEYWORD_WEIGHT (-0.5F) /* a word is a keyword once swapping it has failed a few times */
#define SURE_KEYWORD_WEIGHT (-2.0F) /* as if it had failed a dozen times */
#define LEAST_APPEAL 0.002F         /* the chance that an edit is made, however bad it looks */

/* Programs. */
enum {
    MOST_WORDS = 1 << 16,      /* bounds the lexicon's memory */
    FARTHEST_NEIGHBOR = 32,    /* places in a list: about one library's functions */
    SHORTEST_BUILT_IN = 3,     /* letters; shorter words are in every binary by chance */
    MOST_RENAMINGS = 3,        /* a variable may also be named in a string, which is not renamed */
    MOST_REPETITIONS = 300,    /* past the 256 that one byte can count */
    LONGEST_REPETITION = 8192, /* bytes, so that such programs do not slow the search */
    STRAY_WORD_ODDS = 6,       /* a word from anywhere in the list may start a new family */
    KNOWN_WORD_ODDS = 5,       /* a word that has run may still do more in another place */
    OLD_DONOR_ODDS = 4,        /* the first entries are seeds, which show the most constructs */
    WORK_PER_PROGRAM = 1000,   /* making a mutant, and resetting the interpreter, are not counted */
    PROGRAM_WORK_PER_EFFORT = 64, /* so that effort is on the same scale as for other inputs */
};
#define FAMILIARITY_PER_TRY                                                                        \
    0.3F                         /* three tries halve the appeal of putting one type in one place  \
                                  */
#define EXPLORING_APPEAL 0.2F    /* what is left of it when an unknown word will surely fail */
#define PROGRAM_BYTE_WEIGHT 1    /* a program's bytes matter mostly to its lexer */
#define WEAK_PROGRAM_WORTH 0.2   /* any edit that lengthens a program finds weak features */
#define SOURCE_SOLVER_SHARE 0.04 /* for each kind of solving, whose inputs seldom compile */
#define LEAST_CUT_CHANCE 0.05F   /* a smaller entry repays many failed cuts */

/* Solving. A goal is a comparison to be met, and budgets are in runs. */
enum {
    FAVORED_SOLVER_WORK = 1 << 28, /* about a second, as one stubborn check may block all else */
    INTERPRETER_SOLVER_WORK = 1 << 23, /* few of a large host's comparisons need brute force */
    OTHER_SOLVER_WORK = 1 << 20,       /* an entry that is not favored seldom meets a new check */
    LEAST_SOLVER_WAIT = 32,            /* mutants, and one for each byte: what probing will cost */
    MOST_SOLVER_WAIT = 1024,           /* bytes that count, as no more are probed */
    URGENT_SOLVES = 3,                 /* of a favored entry, before it waits as others do */
    SOLVER_DELAY = 4,                  /* how many times longer the others wait */
    MOST_DEATHS = 6,                   /* then an entry is only mutated, as each death is costly */
    QUICK_BUDGET = 256,                /* two runs for each goal */
    THOROUGH_BUDGET = 8192,            /* a quarter probes 1,000 bytes; the rest sweeps 24 */
    GUESSES = 16,                      /* wrong guesses at where an operand comes from */
    SEED_GUESSES = 128,                /* all of a seed's comparisons are new */
    MOST_QUICK_LINKS = 4,              /* in a chain: enough for the fields of one record */
    MOST_LINKS = 16,                   /* enough for a short loop over a key */
    MOST_SWEPT_GOALS = 4,              /* in a round, since each byte swept costs 255 runs */
    FRUITLESS_SWEEPS = 3,              /* bytes in a row; then the descent is stuck */
    SCRAMBLES = 1024,                  /* 98% sure to hit the one right value of a byte */
    SOLVER_PADDING = 40,               /* bytes added to a trimmed input: room for a wide field */
    GOAL_ATTEMPTS = 3,                 /* then a goal's chance falls, as most ignore the input */
    SITE_ATTEMPTS = 32,                /* the same for a host site, over all guest pcs */
    FAILURES_PER_DEATH = 1024,         /* a goal that kills the worker is all but dropped */
    LAST_LOOP_GOALS = 2,               /* a loop's last turns decide how it ends */
    MOST_LOOP_GOALS = 5,               /* a few earlier turns are drawn at random */
    RUN_END = 24,                      /* the last comparisons, which may have decided the run */
    CLOSED_GOAL_ODDS = 16,             /* a known outcome may still lead somewhere new from here */
    DISTINCTIVE_SIZE = 4,              /* this many bytes are not found in an input by chance */
    MOST_PLACES = 4,                   /* tried for one operand; a byte stands in many by chance */
    LONGEST_PLACING_INPUT = 64,        /* an empty operand costs a run for each of its bytes */
    MOST_FIELDS = 4,                   /* tried for one goal; more sources suggest a hash */
    MOST_LENGTH_GOALS = 8,             /* three runs each; few checks are of the whole length */
    PROBE_BLOCK = 16,                  /* bytes disturbed at once, to pass over idle ones quickly */
};

/* Repairing the checks, such as checksums and lengths, that the solver's edits break. */
enum {
    MOST_BROKEN_CHECKS = 4,      /* of one run; each costs a search of the input */
    MOST_NESTED_CHECKS = 3,      /* checksums within each other; each doubles a repair's runs */
    MOST_REPAIR_RUNS = 24,       /* for one draft: enough for a digest that is compared bytewise */
    MOST_QUICK_WRONG_FIXES = 16, /* for one base, as with the guesses at an operand */
    MOST_WRONG_FIXES = 64,       /* a checksum of zero may be any of the input's zeros */
    REPAIR_ATTEMPTS = 16,        /* runs that bring no goal back; then a check's chance falls */
    SLIGHT_MISS = 8,             /* a checksum of one byte is seldom so near by chance */
    REMEMBERED_FIXES = 256,      /* few formats have more checks */
};

/* Nesting deeply. */
#define NESTING_SHARE 0.03 /* of all work; most guests have few ways to recurse, or none */
enum {
    DEFAULT_NESTED_LEN = 32000, /* without --max-len: a thousand levels of any opening fit */
    LONGEST_NESTED_INPUT = 64,  /* a longer entry has too many parts to try */
    LONGEST_OPENING = 24,       /* a tag with an attribute, or a keyword with a condition */
    TRIAL_LEVELS = 6,           /* more than another path through the guest adds by chance */
    FIRST_DEEP_LEVELS = 1100,   /* just past the usual limits, 1,000 and 1,024 */
    MOST_DEEP_TRIES = 3,    /* for one place: a guest may limit its lists and forget its tables */
    DEEP_LEVELS_FACTOR = 8, /* a few runs then reach the longest input */
};

/* Adding fields. */
enum {
    CLUE_COMPARISONS = 1024,     /* the last of a run; a guest parses first, and then looks */
    MOST_CLUES = 48,             /* of one run: a few for each field of a large record */
    DISTINCT_CLUE_TURNS = 16,    /* of a loop over fields or elements; later turns count as one */
    SIZE_REPORT_REACH = 32,      /* comparisons, from the sizes of a table's keys to the keys */
    LONGEST_RESIZED_VALUE = 300, /* past the usual limit of 255; a larger number is no length */
    MOST_WAITING_RECORDS = 64,   /* then the one with the least merit gives way */
    MOST_RETYPED_ITEMS = 48, /* a larger record is a long list, which was typed when it was short */
    MOST_ALIKE_CLUES = 12,   /* items that hold the same value; more are copies in a list */
    RUNS_BEFORE_FIRST_RECORDS = 4096, /* a guest that reads none starts better without them */
    GOOD_FIELD_MERIT = 3,             /* a field with a good value is worth more than two without */
    FIELD_RUNS_PER_TURN = 1024,       /* then the waiting records go on in the next entry's turn */
};

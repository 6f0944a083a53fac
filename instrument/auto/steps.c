/* Decides which of the pass's guesses is a guest's dispatch, and reports that as LPC_STEP would.
 *
 * The rest report a state, as LPC_SET would, while the engine asks for those. Each decision rests
 * on the present run alone, so that an input has the same features in any process. */
#include "instrument/auto/calls.h"
#include "instrument/auto/comparisons.h"
#include "instrument/auto/units.h"
#include "instrument/host_stack.h"
#include "instrument/marks.h"
#include "lpcfuzz.h"

enum {
    LEAST_GUEST_WAYS = 12,  /* a collector's switch over types, say, has fewer */
    LEAST_WALKER_WAYS = 16, /* with no pc to watch, a recursive function needs more */
    LONGEST_INSTRUCTION = 64,
    TELLING_ADVANCES = 2,    /* in a row; a parser's look-ups in its tables make one by chance */
    TELLING_STAYS = 1 << 16, /* in a row; a parser repeats a look-up as its stack unwinds */
    LARGEST_PUSH = 256,      /* slots; the top moves further when the stack itself is moved */
    FRAME_BYTES = 256,       /* about one level of a tree walker */
};

/* What is known of a dispatch. All but the id holds for one run. */
typedef struct {
    uint64_t id, run;
    Unit unit;
    uintptr_t pc;
    uint64_t opcode, top;
    int64_t height;
    uint32_t advances, stays;
    bool is_guests;
} Dispatch;

_Static_assert(sizeof(Dispatch) <= sizeof((AutoSite){0}.state), "it is kept in the site");

static CoverageMap *const map = &coverage_map;

static bool walks_tree(const AutoSite *site) {
    return (site->flags & (AUTO_RECURSES | AUTO_READS_TEXT)) == AUTO_RECURSES &&
           site->ways >= LEAST_WALKER_WAYS;
}

static bool may_run_bytecode(const AutoSite *site) {
    return !(site->flags & AUTO_READS_TEXT) && (!site->ways || site->ways >= LEAST_GUEST_WAYS);
}

__attribute__((noinline)) static void begin_run(AutoSite *site, Dispatch *dispatch, uint64_t top) {
    uint64_t id =
        dispatch->id ? dispatch->id : lpc_unit_id(site->name, __builtin_strlen(site->name));
    *dispatch = (Dispatch){id, map->run.serial, .top = top,
                           .is_guests = site->flags & AUTO_FORCED || walks_tree(site)};
}

static void find_unit(Dispatch *dispatch, uintptr_t pc) {
    if (!unit_holds(&dispatch->unit, pc)) dispatch->unit = unit_around(pc);
}

/* Bytecode shows itself by a pc that advances through one unit. A state machine's stays put
 * from the start. One that has advanced and then stays for long is at a jump to itself, as in a
 * guest that opens with an empty loop. */
static void watch_pc(Dispatch *dispatch, uintptr_t pc) {
    bool advances = pc - dispatch->pc - 1 < LONGEST_INSTRUCTION;
    bool stays = pc == dispatch->pc && (dispatch->advances || dispatch->stays);
    dispatch->stays = stays ? dispatch->stays + 1 : 0;
    if (advances) find_unit(dispatch, dispatch->pc);
    dispatch->advances = advances && unit_holds(&dispatch->unit, pc) ? dispatch->advances + 1 : 0;
    dispatch->is_guests =
        dispatch->advances >= TELLING_ADVANCES || dispatch->stays >= TELLING_STAYS;
}

static uint64_t height_of(Dispatch *dispatch, uint64_t top) {
    int64_t pushed = (int64_t)(top - dispatch->top);
    dispatch->top = top;
    if (pushed >= -LARGEST_PUSH && pushed <= LARGEST_PUSH) dispatch->height += pushed;
    return dispatch->height > 0 ? dispatch->height : 0;
}

/* A verifier walks the same code as the interpreter, so the site is a part of the unit. A tree that
 * is made for each input has a block for each node, and those cannot be told apart. */
static void take_step(const AutoSite *site, Dispatch *dispatch, uintptr_t pc, uint64_t opcode,
                      uint64_t top) {
    uint64_t unit = dispatch->id, offset = opcode;
    find_unit(dispatch, pc);
    if (dispatch->advances || dispatch->unit.home == HOME_LASTING || !walks_tree(site)) {
        unit += map->input_is_program ? 0 : dispatch->unit.id;
        offset = pc - dispatch->unit.begin;
    }
    map->run.has_guessed_steps = true;
    map->run.compiled_guest |= dispatch->unit.home == HOME_RUN;
    if (map->run.logging) end_search();
    if (lpc_step(unit, offset, opcode, height_of(dispatch, top), site->name) && map->abandon_run)
        map->abandon_run();
}

/* Its place, if that is in something fixed, and otherwise the way that it has just taken. */
static void report_state(AutoSite *site, Dispatch *dispatch, uintptr_t pc, uint64_t opcode) {
    find_unit(dispatch, pc);
    bool has_place = dispatch->unit.home == HOME_LASTING && pc != dispatch->pc;
    lpc_auto_state(site, has_place ? mix(dispatch->unit.id, pc - dispatch->unit.begin)
                         : site->flags & AUTO_READS_TEXT ? 0
                                                         : mix(dispatch->opcode, opcode));
}

void lpc_auto_step(AutoSite *site, const void *pc, uint64_t opcode, uint64_t top) {
    Dispatch *dispatch = (Dispatch *)site->state;
    uintptr_t address = (uintptr_t)pc;
    if (!map->run.serial) return;
    /* Taking the frame's address also keeps its frame pointer, which lpc_step follows. */
    uint64_t depth = (map->run.stack_top - (uintptr_t)THIS_FRAME) / FRAME_BYTES;
    if (!top && walks_tree(site)) top = depth;
    if (dispatch->run != map->run.serial) begin_run(site, dispatch, top);
    if (!dispatch->is_guests && may_run_bytecode(site)) watch_pc(dispatch, address);
    if (dispatch->is_guests)
        take_step(site, dispatch, address, opcode, top);
    else if (map->wants_guessed_states)
        report_state(site, dispatch, address, opcode);
    dispatch->pc = address;
    dispatch->opcode = opcode;
}

void lpc_auto_state(AutoSite *site, uint64_t state) {
    if (map->wants_guessed_states && map->run.serial) lpc_set(state, site->name);
}

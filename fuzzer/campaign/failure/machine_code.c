#include "fuzzer/campaign/failure/machine_code.h"

#include <link.h>
#include <string.h>
#include <unwind.h>

typedef struct {
    uintptr_t start, end;
} Segment;

#ifdef __x86_64__
enum { CALL_SIZE = 5, ALIGNMENT = 1 };

static uintptr_t decode_call(uintptr_t at) {
    enum { CALL = 0xe8 };
    int32_t distance;
    if (*(const uint8_t *)at != CALL) return 0;
    memcpy(&distance, (const void *)(at + 1), sizeof distance);
    return at + CALL_SIZE + distance;
}

/* A function that has made a call must restore the stack before it returns or jumps away. Looking
 * for both instructions keeps an operand's byte from passing for one of them. */
static bool is_way_out(uintptr_t at) {
    enum { RET = 0xc3, JMP = 0xe9, JMP_POINTER = 0xff };
    enum { POP_RAX = 0x58, POP_RBP = 0x5d, POP_RDI = 0x5f };
    static const uint8_t add_to_rsp[] = {0x48, 0x83, 0xc4}, add_more_to_rsp[] = {0x48, 0x81, 0xc4};
    static const uint8_t vzeroupper[] = {0xc5, 0xf8, 0x77};
    const uint8_t *code = (const uint8_t *)at;
    /* The byte 0xff is a jump only with 4 in the next one's middle bits. Most are in distances. */
    if (*code == JMP || (*code == JMP_POINTER && (code[1] >> 3 & 7) == 4))
        return code[-1] == POP_RBP;
    return *code == RET && ((code[-1] >= POP_RAX && code[-1] <= POP_RDI) ||
                            memcmp(code - 3, vzeroupper, sizeof vzeroupper) == 0 ||
                            memcmp(code - 4, add_to_rsp, sizeof add_to_rsp) == 0 ||
                            memcmp(code - 7, add_more_to_rsp, sizeof add_more_to_rsp) == 0);
}
#else
enum { CALL_SIZE = 4, ALIGNMENT = 4 };

static uintptr_t decode_call(uintptr_t at) {
    enum { BL = 0x25, DISTANCE_BITS = 26, OPCODE_BITS = 6 };
    uint32_t word = *(const uint32_t *)at;
    if (word >> DISTANCE_BITS != BL) return 0;
    return at + (intptr_t)((int32_t)(word << OPCODE_BITS) >> OPCODE_BITS) * ALIGNMENT;
}

static bool is_way_out(uintptr_t at) {
    return *(const uint32_t *)at == 0xd65f03c0; /* ret */
}
#endif

/* Widens `*found`, which starts as one address, to the executable segment that holds it. */
static int find_segment(struct dl_phdr_info *module, size_t size, void *found) {
    (void)size;
    Segment *segment = found;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &module->dlpi_phdr[i];
        uintptr_t start = module->dlpi_addr + header->p_vaddr;
        if (header->p_type != PT_LOAD || !(header->p_flags & PF_X) ||
            segment->start - start >= header->p_memsz)
            continue;
        *segment = (Segment){start, start + header->p_memsz};
        return true;
    }
    return false;
}

static Segment segment_of(uintptr_t address) {
    Segment segment = {address, address};
    dl_iterate_phdr(find_segment, &segment);
    return segment;
}

uintptr_t code_callee(uintptr_t call) {
    uintptr_t at = (call | (ALIGNMENT - 1)) + 1 - CALL_SIZE;
    Segment segment = segment_of(call);
    uintptr_t callee = at >= segment.start ? decode_call(at) : 0;
    return callee >= segment.start && callee < segment.end ? callee : 0;
}

size_t code_find_calls(uintptr_t callee, uintptr_t near, uintptr_t *calls, size_t room) {
    Segment segment = segment_of(near);
    size_t count = 0;
    for (uintptr_t at = segment.start; at + CALL_SIZE <= segment.end && count < room;
         at += ALIGNMENT)
        if (decode_call(at) == callee) calls[count++] = at + CALL_SIZE - 1;
    return count;
}

uintptr_t code_function_start(uintptr_t address) {
    /* The unwinder expects a return address, and looks at the byte before it. */
    return (uintptr_t)_Unwind_FindEnclosingFunction((void *)(address + 1));
}

bool code_may_return(uintptr_t address) {
    enum { SHORTEST_PROLOGUE = 8 };
    uintptr_t start = code_function_start(address);
    if (!start) return true;
    for (uintptr_t at = start + SHORTEST_PROLOGUE; code_function_start(at) == start;
         at += ALIGNMENT)
        if (is_way_out(at)) return true;
    return false;
}

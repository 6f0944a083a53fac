/* Finds the function, file and line of code addresses, through llvm-symbolizer and a cache. If that
 * program is missing, frames have no names. */
#pragma once

#include "fuzzer/base/files.h"

/* The strings last as long as the process. */
typedef struct {
    const char *function, *file; /* empty if unknown */
    const char *module;
    uint64_t offset;
    uintptr_t address; /* 0 if this process does not have the module */
    unsigned line, column;
    bool inlined;
    bool is_own; /* in the target's instrumented code */
} Frame;

typedef struct {
    uint64_t address; /* in a worker */
    Path module;
    uint64_t offset;
} CodePlace;

/* Fills in the module and offset of an address that this process has too. */
bool code_place_locate(CodePlace *place);

/* Keeps the target's files open, so that they can be read even if a build replaces them. */
void symbolizer_hold_modules(void);

/* Requests are gathered and then answered together: starting the program is the slow part. */
void symbolizer_request(const CodePlace *place);
void symbolizer_run(void);

/* A request for a place that is known to be instrumented, which is slow to find out. */
void symbolizer_request_own(const CodePlace *place);

/* The frames at a requested place, inlined ones first. Returns how many it wrote. */
size_t symbolizer_frames(const CodePlace *place, Frame *frames, size_t room);

/* Whether the frame is from that folder of lpcfuzz's own source. */
bool frame_is_from(const Frame *frame, const char *folder);

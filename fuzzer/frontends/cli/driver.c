/* A harness's entry: it serves its supervisor or, started directly, reads libFuzzer's flags. */
#include "fuzzer/frontends/cli/driver.h"

#include "fuzzer/campaign/workers/serve.h"
#include "fuzzer/engine/execute/sanitizer.h"
#include "fuzzer/frontends/libfuzzer/front.h"

int lpc_drive(int *argc, char ***argv, Harness harness) {
    if (__msan_unpoison_param) __msan_unpoison_param(2);
    if (LLVMFuzzerInitialize) LLVMFuzzerInitialize(argc, argv);
    sanitizer_enter_engine();
    if (serve_is_awaiting_harness()) serve(harness);
    int status = libfuzzer_drive(*argc, *argv, harness);
    sanitizer_enter_target();
    return status;
}

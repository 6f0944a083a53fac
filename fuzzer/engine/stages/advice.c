#include "fuzzer/engine/stages/advice.h"

#include <stdlib.h>

#include "fuzzer/engine/evaluate/evaluator.h"
#include "fuzzer/engine/evaluate/messages.h"
#include "instrument/advice.h"

void advice_run_seeds(Search *search) {
    size_t number = 0;
    for (Advice *seed; (seed = advice_take(ADVICE_SEED)); free(seed)) {
        if (number++ < search->own_seeds_run || search->channel->stop) continue;
        search->own_seeds_run++;
        input_assign(&search->mutant, (Bytes){seed->bytes, seed->size});
        replay_input(search, input_bytes(&search->mutant));
    }
}

void advice_take_new(Search *search) {
    bool learns = search_is_guided(search) && settings_use(search->settings, MECHANISM_TOKENS);
    for (Advice *token; (token = advice_take(ADVICE_TOKEN)); free(token))
        if (learns)
            mutator_add_token(search->mutator, search->arena, (Bytes){token->bytes, token->size});
    for (Advice *warning; (warning = advice_take(ADVICE_WARNING)); free(warning))
        announce_warning(search, (Bytes){warning->bytes, MIN(warning->size, MAP_TEXT)});
}

#include "fuzzer/engine/evaluate/replay.h"

void replay_run(Evaluator *evaluator, const RunListener *listener) {
    Channel *channel = evaluator->channel;
    evaluator->repeats_failures = true;
    if (listener->take_start) listener->take_start(listener->context);
    feedback_recover(evaluator->feedback);
    feedback_review_guesses(evaluator->feedback, true);
    while (!channel->stop) {
        if (!channel_receive(channel)) {
            channel_wake_supervisor(channel);
            sem_wait(&channel->inbox_bell);
            continue;
        }
        if (listener->take_run) {
            evaluator_execute(evaluator, input_bytes(&channel->received), LOG_NOTHING);
            listener->take_run(listener->context, evaluator->executor);
        } else {
            evaluate_replayed(evaluator, input_bytes(&channel->received));
        }
        channel->replayed++;
        retire_if_abandoned(evaluator->executor->recorder);
    }
}

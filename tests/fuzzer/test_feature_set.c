#include "tests/fuzzer/engine.h"

static FeatureSet *make_features(Arena *arena, DomainSet domains) {
    Settings settings = settings_default();
    settings.domains = domains;
    return make_evaluator(arena, settings)->feedback->features;
}

/* Runs are far apart, so that no throttle takes them for noise. */
static void begin_run(FeatureSet *features, uint64_t runs_later) {
    features->now += runs_later;
    features->novelty.queues = 0;
}

static QueueSet run_with(FeatureSet *features, QueueId queue, uint64_t feature) {
    begin_run(features, 100000);
    features_offer(features, (Offer){queue, .location.key = feature}, feature);
    features_end_run(features);
    return features->novelty.queues;
}

ENGINE_TEST(a_feature_is_new_exactly_once_in_each_queue) {
    FeatureSet *features = make_features(arena, ALL_DOMAINS);
    Rng rng = rng_from_seed(1);
    bool seen[2][300] = {{false}};
    for (int run = 0; run < 2000; run++) {
        size_t side = rng_below(&rng, 2), feature = rng_below(&rng, 300);
        QueueId queue = side ? QUEUE_VALUES : QUEUE_PATHS;
        assert_int_equal(run_with(features, queue, feature),
                         seen[side][feature] ? 0 : QUEUE_BIT(queue));
        if (!seen[side][feature])
            assert_int_equal(features->novelty.own[queue]->locations->key, feature);
        seen[side][feature] = true;
    }
}

ENGINE_TEST(a_domain_that_is_off_takes_nothing) {
    FeatureSet *features = make_features(arena, DOMAIN_BIT(DOMAIN_PC));
    assert_false(run_with(features, QUEUE_VALUES, 1));
    assert_true(run_with(features, QUEUE_PATHS, 1));
}

ENGINE_TEST(what_a_failing_guest_reaches_stays_new_for_one_that_passes) {
    FeatureSet *features = make_features(arena, ALL_DOMAINS);
    features->provisional = true;
    assert_true(run_with(features, QUEUE_VALUES, 1));
    assert_false(run_with(features, QUEUE_VALUES, 1));
    assert_int_equal(features->coverage.features[DOMAIN_VALUES], 0);
    features->provisional = false;
    assert_true(run_with(features, QUEUE_VALUES, 1));
    assert_int_equal(features->coverage.features[DOMAIN_VALUES], 1);
}

static OwnFeatures *run_with_records(FeatureSet *features, uint64_t first, uint64_t second) {
    begin_run(features, 100000);
    features_offer_record(features, (Offer){.queue = QUEUE_PROGRESS}, 1, first);
    features_offer_record(features, (Offer){.queue = QUEUE_PROGRESS}, 2, second);
    features_end_run(features);
    return features->novelty.queues ? features->novelty.own[QUEUE_PROGRESS] : NULL;
}

ENGINE_TEST(a_holder_is_beaten_when_it_has_lost_every_record) {
    FeatureSet *features = make_features(arena, ALL_DOMAINS);
    OwnFeatures *holder = run_with_records(features, 5, 5);
    assert_null(run_with_records(features, 5, 4));
    assert_int_equal(run_with_records(features, 6, 1)->count, 1);
    assert_int_equal(features->beaten.count, 0);
    run_with_records(features, 1, 6);
    assert_int_equal(features->beaten.count, 1);
    assert_ptr_equal(features->beaten.items[0], holder);
}

ENGINE_TEST(a_noisy_site_is_set_apart_and_reported_once) {
    FeatureSet *features = make_features(arena, ALL_DOMAINS);
    size_t trusted = 0, kept = 0;
    for (uint64_t run = 0; run < 100000; run++) {
        begin_run(features, 1);
        features_offer(features, (Offer){QUEUE_VALUES, .site = 7}, run);
        features_end_run(features);
        trusted += features->novelty.queues == QUEUE_BIT(QUEUE_VALUES);
        kept += features->novelty.queues != 0;
    }
    assert_in_range(trusted, 1, 16);
    assert_in_range(kept, 1000, 2000);
    assert_int_equal(features->to_report.count, 1);
    assert_true(features->sites[7].noisy);
    assert_int_equal(run_with(features, QUEUE_VALUES, UINT64_MAX), QUEUE_BIT(QUEUE_VALUES));
}

static QueueSet run_many(FeatureSet *features, uint64_t runs_later, uint64_t count) {
    begin_run(features, runs_later);
    for (uint64_t i = 0; i < count; i++)
        features_offer(features, (Offer){QUEUE_PC, .site = 7}, features->now << 32 | i);
    features_end_run(features);
    return features->novelty.queues;
}

ENGINE_TEST(one_run_that_enters_a_large_guest_is_not_throttled) {
    FeatureSet *features = make_features(arena, ALL_DOMAINS);
    run_many(features, 1, 300000);
    assert_int_equal(features->seen.count, 300000);
    assert_int_equal(features->to_report.count, 0);
    assert_null(features->novelty.own[QUEUE_NOISE]->locations);
}

ENGINE_TEST(the_finds_of_another_worker_do_not_wake_a_noisy_site) {
    FeatureSet *features = make_features(arena, ALL_DOMAINS);
    while (run_many(features, 1, 1)) continue;
    features->replaying = true;
    for (int run = 0; run < 1000; run++) assert_true(run_many(features, 1, 1));
    features->replaying = false;
    assert_false(run_many(features, 1, 1));
}

static size_t runs_until_full(FeatureSet *features, uint16_t site) {
    size_t runs = 0;
    do {
        begin_run(features, 100000);
        features_offer(features, (Offer){QUEUE_VALUES, site, .location = {0}}, features->now);
        features_end_run(features);
    } while (features->novelty.queues && ++runs < 100000);
    return runs;
}

ENGINE_TEST(a_site_that_is_too_slow_for_the_throttle_is_still_bounded) {
    FeatureSet *features = make_features(arena, ALL_DOMAINS);
    features->input_size = 4096;
    size_t first = runs_until_full(features, 1), second = runs_until_full(features, 2);
    assert_in_range(first * 4096, LIMIT_SITE_MEMORY / 2, LIMIT_SITE_MEMORY);
    assert_in_range(second * 4096, 1, LIMIT_ANNOTATION_MEMORY - LIMIT_SITE_MEMORY);
    assert_true(run_with(features, QUEUE_EDGES, 1));

    int warnings = 0;
    for (Path text; feature_memory_take_warning(&features->memory, features->sites, &text);)
        warnings++;
    assert_int_equal(warnings, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_feature_is_new_exactly_once_in_each_queue),
        cmocka_unit_test(a_domain_that_is_off_takes_nothing),
        cmocka_unit_test(what_a_failing_guest_reaches_stays_new_for_one_that_passes),
        cmocka_unit_test(a_holder_is_beaten_when_it_has_lost_every_record),
        cmocka_unit_test(a_noisy_site_is_set_apart_and_reported_once),
        cmocka_unit_test(one_run_that_enters_a_large_guest_is_not_throttled),
        cmocka_unit_test(the_finds_of_another_worker_do_not_wake_a_noisy_site),
        cmocka_unit_test(a_site_that_is_too_slow_for_the_throttle_is_still_bounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

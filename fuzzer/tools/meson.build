# For both lpcfuzz and its targets.
tool_sources = files(
  'coverage/profile.c',
  'ui/never_entered.c',
  'ui/progress.c',
  'ui/screen.c',
  'ui/summary.c',
)

# For the targets alone.
target_tool_sources = files(
  'check/allocations.c',
  'check/check.c',
  'check/compare.c',
  'check/diagnose.c',
  'check/digest.c',
  'check/host_functions.c',
  'check/imports.c',
  'check/measure.c',
  'check/print_json.c',
  'check/print_text.c',
  'check/sample_names.c',
  'check/sampler.c',
  'check/short_campaign.c',
  'check/sites.c',
  'check/slowness.c',
  'check/survey.c',
  'check/time_profile.c',
  'check/timing.c',
  'check/waits.c',
  'coverage/batch.c',
  'coverage/finding_paths.c',
  'coverage/guest_tally.c',
  'coverage/host_tally.c',
  'coverage/misses.c',
  'coverage/profiler.c',
)

subdir('html')

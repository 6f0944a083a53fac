# The lpcfuzz command.
command_sources = files(
  'cli/cluster.c',
  'cli/compare.c',
  'cli/main.c',
  'cli/own_inputs.c',
  'cli/python.c',
  'cli/report.c',
  'cli/status.c',
)

# What runs inside a target.
target_front_end_sources = files(
  'cli/afl.c',
  'cli/replay_commands.c',
  'cli/run.c',
  'cli/takeover.c',
  'libfuzzer/cleanse.c',
  'libfuzzer/corpus.c',
  'libfuzzer/ending.c',
  'libfuzzer/flags.c',
  'libfuzzer/front.c',
  'libfuzzer/fuzz.c',
  'libfuzzer/jobs.c',
  'libfuzzer/log.c',
  'libfuzzer/replay.c',
  'libfuzzer/replay_jobs.c',
)

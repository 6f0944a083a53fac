# For both lpcfuzz and its targets.
profile_sources = files('profile.c')

# For the targets alone.
profiler_sources = files('batch.c', 'guest_tally.c', 'host_tally.c', 'misses.c', 'profiler.c')

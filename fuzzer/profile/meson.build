# For both lpcfuzz and its targets, and for the targets alone.
profile_sources = []
profiler_sources = []

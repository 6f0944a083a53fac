# libseccomp is under the LGPL. It only runs here, so no target and no installed file contains it.
compile_filters = executable(
  'compile-filters',
  'compile_filters.c',
  c_args: plain_flags,
  include_directories: source_root,
  dependencies: libseccomp,
  kwargs: plain,
)
sandbox_sources = files('landlock.c', 'marker.c', 'sandbox.c', 'scratch.c')
sandbox_filters = custom_target(output: 'filters.c', command: compile_filters, capture: true)

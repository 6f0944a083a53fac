cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

# The engine that users link is never sanitized, so these tests get a copy that is. It is
# linked whole, or the sanitizer's own weak coverage callbacks would stand in for ours.
if get_option('b_sanitize') != 'none'
  engine = declare_dependency(
    link_whole: static_library(
      'sanitized_engine',
      runtime_sources + engine_sources + help_source,
      # Under a sanitizer, gcc has its own idea of the coverage callbacks' types.
      c_args: ['-DLPC_FUZZ', compiler.get_supported_arguments('-Wno-builtin-declaration-mismatch')],
      include_directories: engine_includes,
      dependencies: engine_libraries,
    ),
    include_directories: engine_includes,
    dependencies: engine_libraries,
  )
endif

subdir('campaign')
subdir('fuzzer')
subdir('vm')
subdir('vm_mutator')

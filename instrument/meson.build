public_headers = include_directories('include')
public_headers_dir = meson.current_source_dir() / 'include'
annotations_header = files('include/lpcfuzz.h')

lpcfuzz_header_dep = declare_dependency(include_directories: public_headers)
meson.override_dependency('lpcfuzz_header', lpcfuzz_header_dep)

if standalone
  install_headers(annotations_header)
  install_headers(
    'include/lpcfuzz/harness.h',
    'include/lpcfuzz/heap.h',
    'include/lpcfuzz/ijon.h',
    subdir: 'lpcfuzz',
  )
  install_headers(
    'include/lpcfuzz/heap/attributes.h',
    'include/lpcfuzz/heap/blocks.h',
    'include/lpcfuzz/heap/bytes.h',
    'include/lpcfuzz/heap/globals.h',
    'include/lpcfuzz/heap/layout.h',
    'include/lpcfuzz/heap/pages.h',
    'include/lpcfuzz/heap/redirect.h',
    'include/lpcfuzz/heap/region.h',
    'include/lpcfuzz/heap/report.h',
    'include/lpcfuzz/heap/sanitizers.h',
    'include/lpcfuzz/heap/shadow.h',
    'include/lpcfuzz/heap/snapshot.h',
    'include/lpcfuzz/heap/stacks.h',
    'include/lpcfuzz/heap/state.h',
    'include/lpcfuzz/heap/system.h',
    subdir: 'lpcfuzz/heap',
  )
  configure_file(
    input: 'lpcfuzz_header.pc.in',
    output: '@BASENAME@',
    configuration: {'VERSION': meson.project_version(), 'INCLUDEDIR': includedir_from_libdir},
    install_dir: get_option('libdir') / 'pkgconfig',
  )
endif

runtime_sources = files(
  'advice.c',
  'auto/blocks.c',
  'auto/comparisons.c',
  'auto/steps.c',
  'auto/units.c',
  'comparisons.c',
  'extra_slots.c',
  'faults.c',
  'guest_source.c',
  'loaded_objects.c',
  'map.c',
  'marks.c',
  'modules.c',
  'reentry.c',
  'stack_hash.c',
  'state.c',
  'steps.c',
  'verdicts.c',
)

# These change the program that they are linked into, so only targets get them.
runtime_target_sources = files('heap_hooks.c', 'string_functions.c')
counter_padding_source = files('counter_padding.c')
lld_layout_source = files('layout.ld')
dynamic_list_source = files('dynamic.list')
pkg_config_template = files('lpcfuzz.pc.in')

subdir('auto/pass')
subdir('plugins')
subdir('cc')
if standalone
  subdir('rust')
endif

# Each page's template, and what its other parts are read from.
pages = {
  'lpcfuzz.1': ['lpcfuzz.1.in', lpcfuzz],
  'lpcfuzz-cc.1': ['lpcfuzz-cc.1.in', installed_wrappers['lpcfuzz-cc']],
  'lpcfuzz-c++.1': ['lpcfuzz-cc.1.in', installed_wrappers['lpcfuzz-cc']],
  'lpcvm.1': ['lpcvm.1.in', lpcvm],
  'lpcfuzz.h.3': ['lpcfuzz.h.3.in', annotations_header],
}
generate = find_program('generate.py')
foreach page, sources : pages
  custom_target(
    input: sources,
    output: page,
    command: [generate, '@INPUT0@', meson.project_version(), '@INPUT1@'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[-1],
  )
endforeach

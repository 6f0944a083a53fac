subdir('base')
subdir('engine')
subdir('campaign')
subdir('tools')
subdir('frontends')

engine_sources = base_sources + worker_sources + campaign_sources + tool_sources
target_side_sources = target_front_end_sources + target_tool_sources
constructor_source = files('frontends/cli/constructors.c')
runtime_target_sources += files('engine/execute/unwinder_lookup.c')
entry_point_sources = files('frontends/cli/harness_main.c', 'frontends/cli/run_driver.c')
subdir('campaign/storage') # which lists the files above
engine_sources += sandbox_filters

# OSS-Fuzz rejects a target whose disassembly has direct calls to another sanitizer's functions.
engine_flags = plain_flags + ['-fno-plt']

engine_includes = [source_root, public_headers]
engine_libraries = [libbsd, libmd, xxhash, jansson, system_libraries]
engine_library = static_library(
  'engine',
  runtime_sources + engine_sources + help_source,
  c_args: ['-DLPC_FUZZ', engine_flags],
  include_directories: engine_includes,
  dependencies: engine_libraries,
  kwargs: plain,
)
engine = declare_dependency(
  link_with: engine_library,
  include_directories: engine_includes,
  dependencies: engine_libraries,
)

lpcfuzz = executable(
  'lpcfuzz',
  command_sources + page_sources,
  c_args: plain_flags + [
    '-DDEMO_TARGET="@0@"'.format(from_bindir['libexecdir'] / 'lpcfuzz' / 'lpcvm-guest'),
    '-DDEMO_GUEST="@0@"'.format(from_bindir['datadir'] / 'lpcfuzz/seeds/demo/vault.asm'),
  ],
  dependencies: [engine, compiler.find_library('m')],
  install: standalone or is_wheel,
  kwargs: plain + {'build_by_default': standalone or is_wheel},
)
meson.override_find_program('lpcfuzz', lpcfuzz)

target_side = static_library(
  'target_side',
  target_side_sources + constructor_source + runtime_target_sources,
  c_args: engine_flags,
  include_directories: engine_includes,
  dependencies: engine_libraries,
  kwargs: plain,
)
# The same for an interpreter that loads the engine, and has a main and a memcmp of its own.
loaded_engine = declare_dependency(
  link_whole: static_library(
    'loaded_side',
    'frontends/cli/run_driver.c',
    objects: target_side.extract_objects(target_side_sources),
    c_args: engine_flags,
    include_directories: engine_includes,
    kwargs: plain,
  ),
  dependencies: engine,
)
entry_points = static_library(
  'entry_points',
  entry_point_sources,
  c_args: engine_flags,
  include_directories: engine_includes,
  kwargs: plain,
)
counter_padding = custom_target(
  input: counter_padding_source,
  output: 'lpcfuzz-padding.o',
  command: [compiler.cmd_array(), '-c', '@INPUT@', '-o', '@OUTPUT@'],
  install: standalone,
  install_dir: get_option('libdir'),
)
dynamic_list = fs.copyfile(
  dynamic_list_source,
  'lpcfuzz-dynamic.list',
  install: standalone,
  install_dir: get_option('libdir'),
)
lld_layout = fs.copyfile(
  lld_layout_source,
  'lpcfuzz-layout.ld',
  install: standalone,
  install_dir: get_option('libdir'),
)
seal = find_program('seal.sh')
liblpcfuzz = custom_target(
  'liblpcfuzz',
  input: [
    entry_points.extract_objects('frontends/cli/harness_main.c', 'frontends/cli/run_driver.c'),
    engine_library,
    target_side,
    'exported_symbols.txt',
    'engine_code.ld',
  ],
  output: ['liblpcfuzz.a', 'liblpcfuzz_no_main.a'],
  depends: [counter_padding, dynamic_list, lld_layout], # lpcfuzz-cc links them together
  command: [seal, '@OUTPUT@', '@INPUT@', ' '.join(sealed_libraries), compiler.cmd_array()],
  install: standalone,
  install_dir: get_option('libdir'),
)

# lpcfuzz-cc before anything is installed: for our own targets, and for a parent's.
uninstalled_wrappers = {}
foreach name, flags : wrapper_flags
  wrapper = executable(
    name + '-uninstalled',
    wrapper_sources,
    c_args: flags + [
      '-DINCLUDE_DIR="@0@"'.format(public_headers_dir),
      '-DLIBRARY_DIR="."',
      '-DPLUGIN_DIR="@0@"'.format(plugins_dir),
    ],
    include_directories: source_root,
    link_depends: [liblpcfuzz[0], plugins],
    kwargs: plain,
  )
  uninstalled_wrappers += {name: wrapper}
  meson.override_find_program(name, wrapper)
endforeach

# Each library's place in liblpcfuzz, the symbol that makes it count wherever it stands, and its use.
packages = {
  'lpcfuzz': [0, 'LLVMFuzzerTestOneInput', 'A fuzzing engine for libFuzzer harnesses'],
  'lpcfuzz_no_main': [1, 'LLVMFuzzerRunDriver', 'A fuzzing engine for programs with their own main'],
}
target_flags = ['-DLPC_FUZZ', '-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION', '-fsanitize=fuzzer-no-link']
foreach name, package : packages
  if standalone
    configure_file(
      input: pkg_config_template,
      output: name + '.pc',
      configuration: {
        'NAME': name,
        'NEEDED': package[1],
        'DESCRIPTION': package[2],
        'VERSION': meson.project_version(),
        'INCLUDEDIR': includedir_from_libdir,
        'CFLAGS': ' '.join(target_flags),
        'SYSTEM_LIBS': ' '.join(system_link_flags),
      },
      install_dir: get_option('libdir') / 'pkgconfig',
    )
  elif compiler.get_id() == 'clang'
    meson.override_dependency(
      name,
      declare_dependency(
        dependencies: [lpcfuzz_header_dep, system_libraries],
        compile_args: target_flags,
        link_with: liblpcfuzz[package[0]],
        link_args: [
          '-Wl,--undefined=' + package[1],
          '-Wl,--dynamic-list=' + dynamic_list.full_path(),
        ],
      ),
    )
  else
    message(f'dependency(\'@name@\') needs clang: set CC=clang, or use the program lpcfuzz-cc.')
    meson.override_dependency(name, dependency('', required: false))
  endif
endforeach

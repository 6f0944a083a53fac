public_headers = include_directories('include')
public_headers_dir = meson.current_source_dir() / 'include'
install_subdir('include', install_dir: get_option('includedir'), strip_directory: true)

runtime_sources = files(
  'comparisons.c',
  'guest_source.c',
  'map.c',
  'marks.c',
  'modules.c',
  'stack_hash.c',
  'state.c',
  'steps.c',
  'verdicts.c',
)

# These change the program that they are linked into, so only targets get them.
runtime_target_sources = files('string_functions.c')
counter_padding_source = files('counter_padding.c')
dynamic_list_source = files('dynamic.list')
pkg_config_template = files('lpcfuzz.pc.in')

compiler_wrapper_source = files('cc/main.c', 'cc/request.c')
wrappers = {'lpcfuzz-cc': ['clang', 'LPCFUZZ_CC'], 'lpcfuzz-c++': ['clang++', 'LPCFUZZ_CXX']}
foreach name, wrapped : wrappers
  executable(
    name,
    compiler_wrapper_source,
    c_args: [
      '-DCOMPILER="@0@"'.format(wrapped[0]),
      '-DCOMPILER_VARIABLE="@0@"'.format(wrapped[1]),
      '-DINCLUDE_DIR="@0@"'.format(from_bindir['includedir']),
      '-DLIBRARY_DIR="@0@"'.format(from_bindir['libdir']),
    ],
    install: true,
  )
endforeach

project(
  'lpcfuzz',
  'c',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=2', 'debug=true', 'libdir=lib'],
)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-Wshadow',
  '-Wstrict-prototypes',
  '-Wmissing-prototypes',
  '-Wformat=2',
  language: 'c',
)

libbsd = dependency('libbsd')
libmd = dependency('libmd')
xxhash = dependency('libxxhash')
jansson = dependency('jansson')
cmocka = dependency('cmocka', required: get_option('tests'))

source_root = include_directories('.')
private_bindir = get_option('libexecdir') / 'lpcfuzz'
seeds_dir = get_option('datadir') / 'lpcfuzz' / 'seeds'

subdir('instrument')
subdir('fuzzer')
subdir('vm')
subdir('seeds')
if cmocka.found()
  subdir('tests')
endif

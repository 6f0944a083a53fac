project(
  'lpcfuzz',
  'c',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=2', 'debug=true', 'libdir=lib'],
)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DLPCFUZZ_VERSION="@0@"'.format(meson.project_version()),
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

compiler = meson.get_compiler('c')

# Installed programs find their files relative to themselves, so that a prefix can be moved.
relative_path = ['realpath', '--canonicalize-missing', '--no-symlinks', '--relative-to']
from_bindir = {}
foreach folder : ['datadir', 'includedir', 'libdir', 'libexecdir']
  from_bindir += {
    folder: run_command(
      relative_path,
      get_option('prefix') / get_option('bindir'),
      get_option('prefix') / get_option(folder),
      check: true,
    ).stdout().strip(),
  }
endforeach
includedir_from_libdir = run_command(
  relative_path,
  get_option('prefix') / get_option('libdir'),
  get_option('prefix') / get_option('includedir'),
  check: true,
).stdout().strip()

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

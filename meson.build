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

fs = import('fs')
compiler = meson.get_compiler('c')
is_wheel = get_option('wheel')
standalone = not meson.is_subproject() and not is_wheel

# A parent that wants only the header needs none of these.
libbsd = dependency('libbsd', required: standalone or is_wheel)
libmd = dependency('libmd', required: standalone or is_wheel)
xxhash = dependency('libxxhash', required: standalone or is_wheel)
jansson = dependency('jansson', required: standalone or is_wheel)
libseccomp = dependency('libseccomp', version: '>= 2.5', required: standalone or is_wheel)
has_libraries = libbsd.found() and libmd.found() and xxhash.found() and jansson.found()
has_libraries = has_libraries and libseccomp.found()

# Before glibc 2.34, these are not part of libc.
system_link_flags = ['-lpthread', '-ldl', '-lrt']
system_libraries = declare_dependency(link_args: system_link_flags)

# These go into liblpcfuzz.a, and some systems package them apart.
sealed_libraries = []
foreach name : ['jansson', 'xxhash', 'bsd', 'md']
  archive = compiler.find_library(name, static: true, required: standalone)
  has_libraries = has_libraries and (archive.found() or is_wheel)
  sealed_libraries += f'-l:lib@name@.a'
endforeach

# For the engine and the tools. What a packager or a parent sets for all code must not reach them:
# the engine would trace itself, need a sanitizer's runtime, or be bitcode that cannot be sealed.
plain_flags = ['-fno-sanitize=all', '-fno-lto']
plain = {
  'build_by_default': standalone,
  'override_options': (
    ['c_std=gnu11', 'unity=off', 'b_coverage=false', 'b_lto=false', 'b_sanitize=none']
    + (standalone ? [] : ['optimization=2'])
  ),
}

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
help_source = files('man/help.c')

subdir('instrument')
if not has_libraries
  message('Only lpcfuzz_header is provided: the engine needs libbsd, libmd, xxHash, Jansson and libseccomp.')
  subdir_done()
endif
subdir('fuzzer')

if standalone or is_wheel
  subdir('python')
endif
if standalone
  subdir('vm')
  subdir('seeds')
  subdir('man')
  subdir('tests')
endif

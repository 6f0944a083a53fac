clang = get_option('clang')
clangxx = fs.name(clang).replace('clang', 'clang++')
if fs.is_absolute(clang)
  clangxx = fs.parent(clang) / clangxx
endif

wrapper_sources = files('about.c', 'afl.c', 'auto.c', 'gates.c', 'main.c', 'request.c') + help_source
wrapper_flags = {}
foreach name, wrapped : {
  'lpcfuzz-cc': [clang, 'LPCFUZZ_CC', '.c'],
  'lpcfuzz-c++': [clangxx, 'LPCFUZZ_CXX', '.cc'],
}
  wrapper_flags += {
    name: plain_flags + [
      '-DPROGRAM="@0@"'.format(name),
      '-DCOMPILER="@0@"'.format(wrapped[0]),
      '-DCOMPILER_VARIABLE="@0@"'.format(wrapped[1]),
      '-DSUFFIX="@0@"'.format(wrapped[2]),
      '-DGATE_PLUGINS=' + gate_plugins,
    ],
  }
endforeach

if not standalone
  subdir_done()
endif

# Any compiler builds lpcfuzz, but the VM's harnesses are targets.
clang_version = run_command('sh', '-c', '"${LPCFUZZ_CC:-$0}" -dumpversion', clang, check: false)
if clang_version.returncode() != 0 or clang_version.stdout().strip().version_compare('< 14')
  error('lpcfuzz builds targets with clang 14 or later; install it, or name it in -Dclang=NAME.')
endif

installed_wrappers = {}
foreach name, flags : wrapper_flags
  installed_wrappers += {
    name: executable(
      name,
      wrapper_sources,
      c_args: flags + [
        '-DINCLUDE_DIR="@0@"'.format(from_bindir['includedir']),
        '-DLIBRARY_DIR="@0@"'.format(from_bindir['libdir']),
        '-DPLUGIN_DIR="@0@"'.format(from_bindir['libdir']),
      ],
      include_directories: source_root,
      install: true,
      kwargs: plain,
    ),
  }
endforeach

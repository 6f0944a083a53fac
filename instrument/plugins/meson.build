# A plugin works only in the version of clang that it was built for, and LPCFUZZ_CC can name any.
# So each is built once for every LLVM whose headers are here.
plugins = []
plugins_dir = meson.current_build_dir()
gate_plugins = '' # a C initializer: the path of each clang that has one, and its version

if is_wheel or not add_languages('cpp', native: false, required: false)
  subdir_done()
endif

llvm_configs = []
beside_clang = run_command(
  'sh',
  '-c',
  '"${LPCFUZZ_CC:-$0}" -print-prog-name=llvm-config',
  get_option('clang'),
  check: false,
)
if beside_clang.returncode() == 0
  llvm_configs += beside_clang.stdout().strip()
endif
foreach version : range(14, 22)
  llvm_configs += f'llvm-config-@version@'
endforeach

versions = []
foreach llvm_config : llvm_configs
  answer = run_command(
    'sh',
    '-c',
    '"$0" --version --includedir && "$0" --shared-mode && realpath "$("$0" --bindir)/clang"',
    llvm_config,
    check: false,
  ).stdout().split('\n')
  version = answer[0].split('.')[0]
  headers = answer.get(1, '')
  if version in versions or not fs.exists(headers / 'llvm/Passes/PassPlugin.h')
    continue
  endif
  versions += version

  sources = {'auto': auto_pass_sources}
  # The gates need LLVM's C++ functions, and only a shared LLVM is sure to export all of those.
  if answer.get(2, '') == 'shared' and answer.get(3, '') != ''
    sources += {'gates': files('gates.cc', 'loop_conditions.cc')}
    gate_plugins += '{"@0@",@1@},'.format(answer[3], version)
  endif
  # They are not linked to LLVM: the clang that loads them has all that they call.
  foreach name, files : sources
    plugins += shared_module(
      f'lpcfuzz-@name@-@version@',
      files,
      name_prefix: '',
      c_args: plain_flags,
      cpp_args: plain_flags + ['-fno-rtti', '-fno-exceptions', '-g0'],
      include_directories: [source_root, include_directories(headers, is_system: true)],
      gnu_symbol_visibility: 'hidden',
      install: standalone,
      build_by_default: standalone,
      override_options: plain['override_options'] + ['cpp_std=c++17'],
    )
  endforeach
endforeach

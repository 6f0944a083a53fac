# A plugin works only in the version of clang that it was built for, and LPCFUZZ_CC can name any.
# So there is one for each LLVM whose headers are here.
auto_plugins = []
auto_plugins_dir = meson.current_build_dir()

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

pass_sources = files(
  'allocations.c',
  'callers.c',
  'cells.c',
  'collections.c',
  'comparisons.c',
  'dispatch.c',
  'emit.c',
  'fetch.c',
  'flow.c',
  'height.c',
  'ir.c',
  'jump.c',
  'module.c',
  'motion.c',
  'names.c',
  'pass.c',
  'shadow.c',
  'shim.cc',
  'state_modes.c',
  'state_rows.c',
)

versions = []
foreach llvm_config : llvm_configs
  answer = run_command('sh', '-c', '"$0" --version --includedir', llvm_config, check: false)
  if answer.returncode() != 0
    continue
  endif
  version = answer.stdout().split('.')[0]
  headers = answer.stdout().split('\n')[1]
  if version in versions or not fs.exists(headers / 'llvm/Passes/PassPlugin.h')
    continue
  endif
  versions += version
  # It is not linked to LLVM: the clang that loads it has all that it calls.
  auto_plugins += shared_module(
    'lpcfuzz-auto-' + version,
    pass_sources,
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

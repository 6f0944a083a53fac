# What reading, verifying and running bytecode takes.
vm_core_sources = files(
  'bytecode.c',
  'diagnostic.c',
  'machine.c',
  'opcode.c',
  'plan.c',
  'program.c',
  'storage.c',
  'verified.c',
  'verify.c',
  'word.c',
)
vm_text_sources = files('assemble.c', 'disassemble.c', 'load.c', 'scan.c', 'setting.c', 'symbols.c')

vm_includes = [source_root, public_headers]
vm_library = static_library(
  'lpcvm',
  vm_core_sources + vm_text_sources + files('infix.c'),
  include_directories: vm_includes,
  dependencies: [libbsd, xxhash],
)
vm = declare_dependency(link_with: vm_library, include_directories: vm_includes)

subdir('cli')
subdir('mutator')

oracle_sources = files(
  'harness/oracle.c',
  'harness/oracle_arithmetic.c',
  'harness/oracle_runs.c',
  'harness/oracle_text.c',
)

# A harness compiles the VM again, with lpcfuzz-cc, as any third party would.
harnesses = {
  'lpcvm-bytecode': (
    files('harness/bytecode.c') + oracle_sources + mutator_sources + vm_core_sources + vm_text_sources
  ),
  'lpcvm-guest': files('harness/guest.c') + vm_core_sources + vm_text_sources,
}
foreach name, sources : harnesses
  custom_target(
    input: sources,
    output: name,
    command: [
      uninstalled_wrappers['lpcfuzz-cc'],
      ['-O2', '-g', '-D_GNU_SOURCE', '-I' + meson.project_source_root()],
      name == 'lpcvm-guest' ? ['-DFIXED_GUEST'] : [],
      ['@INPUT@', '-lbsd', '-o', '@OUTPUT@'],
    ],
    depends: vm_library, # it stands for the VM's headers
    install: true,
    install_dir: private_bindir,
  )
endforeach

# Not installed. It is built here because it must link the VM as users get it, uninstrumented.
executable('lpcvm-speed', '../bench/vm_speed.c', dependencies: vm)

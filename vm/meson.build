# What reading, verifying and running bytecode takes.
vm_core_sources = files(
  'bytecode.c',
  'diagnostic.c',
  'machine.c',
  'opcode.c',
  'program.c',
  'storage.c',
  'verify.c',
  'word.c',
)
vm_text_sources = files('assemble.c', 'load.c', 'scan.c', 'setting.c', 'symbols.c')

vm_includes = [source_root, public_headers]
vm_library = static_library(
  'lpcvm',
  vm_core_sources + vm_text_sources + files('disassemble.c', 'infix.c'),
  include_directories: vm_includes,
  dependencies: [libbsd, xxhash],
)
vm = declare_dependency(link_with: vm_library, include_directories: vm_includes)

lpcvm = executable(
  'lpcvm',
  files('cli/commands.c', 'cli/main.c', 'cli/options.c', 'cli/report.c'),
  dependencies: [vm, jansson],
  install: true,
)

# A harness compiles the VM again, instrumented. It links with -lbsd.
bytecode_harness_sources = files('harness/bytecode.c') + vm_core_sources
guest_harness_sources = files('harness/guest.c') + vm_core_sources + vm_text_sources

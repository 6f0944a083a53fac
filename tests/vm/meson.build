support = declare_dependency(
  link_with: static_library('support', 'support.c', dependencies: [vm, cmocka]),
  dependencies: [vm, cmocka],
)

foreach name : ['interpreters', 'machine', 'properties', 'word']
  test('vm-' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: support))
endforeach

# With annotations on, and recorder.c to receive them.
foreach name, sources : {'bytecode': harnesses['lpcvm-bytecode'], 'guest': harnesses['lpcvm-guest']}
  harness_test = executable(
    'test_' + name + '_harness',
    ['test_' + name + '_harness.c', 'recorder.c', sources],
    c_args: '-DLPC_FUZZ',
    dependencies: [support, libbsd, xxhash],
  )
  test('vm-' + name + '-harness', harness_test, workdir: meson.current_source_dir())
endforeach

# tests/bench/test_vm_bugs.py builds this again with each known bug.
executable(
  'replay',
  ['replay.c', 'recorder.c', harnesses['lpcvm-bytecode']],
  c_args: '-DLPC_FUZZ',
  include_directories: vm_includes,
  dependencies: [libbsd, xxhash],
  build_by_default: false,
)

names = ['base', 'edge_scan', 'feature_set', 'mutator', 'policy', 'queue', 'schedule', 'solver']
foreach name : names + ['boundaries', 'extra_slots', 'record', 'syntax', 'throttle']
  test('engine-' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: [engine, cmocka]))
endforeach
test(
  'engine-loaded_objects',
  executable(
    'test_loaded_objects',
    'test_loaded_objects.c',
    dependencies: [engine, cmocka],
    link_args: '-Wl,-z,max-page-size=0x1000000,-z,separate-code',
  ),
)

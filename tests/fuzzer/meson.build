names = ['base', 'edge_scan', 'feature_set', 'mutator', 'policy', 'queue', 'schedule', 'solver']
foreach name : names + ['boundaries', 'extra_slots', 'record', 'syntax', 'throttle']
  test('engine-' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: [engine, cmocka]))
endforeach

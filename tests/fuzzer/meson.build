foreach name : ['base', 'edge_scan', 'mutator', 'queue', 'syntax']
  test('engine-' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: [engine, cmocka]))
endforeach

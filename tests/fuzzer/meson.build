foreach name : ['base', 'edge_scan', 'mutator', 'queue']
  test('engine-' + name, executable('test_' + name, 'test_' + name + '.c', dependencies: [engine, cmocka]))
endforeach

test('vm-mutator', executable('test_mutator', 'test_mutator.c', mutator_sources, dependencies: support))

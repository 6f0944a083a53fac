test(
  'dictionary-lines',
  executable('test_dictionary_lines', 'test_dictionary_lines.c', dependencies: [engine, cmocka]),
)

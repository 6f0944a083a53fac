test(
  'dictionary-lines',
  executable('test_dictionary_lines', 'test_dictionary_lines.c', dependencies: [engine, cmocka]),
)
test('text-cuts', executable('test_text_cuts', 'test_text_cuts.c', dependencies: [engine, cmocka]))

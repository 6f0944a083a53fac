subdir('fuzzer')
subdir('vm')

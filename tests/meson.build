subdir('campaign')
subdir('fuzzer')
subdir('vm')

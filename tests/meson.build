subdir('campaign')
subdir('fuzzer')
subdir('vm')
subdir('vm_mutator')

project('parent', 'c', default_options: ['c_std=c99', 'werror=true', 'warning_level=3'])

header = dependency('lpcfuzz_header', fallback: 'lpcfuzz')
test('shipped', executable('shipped', 'shipped.c', dependencies: header, install: true))

engine = dependency('lpcfuzz', required: false)
if engine.found()
  stairs = executable('stairs', 'stairs.c', dependencies: engine)
  wrapped = custom_target(
    input: 'stairs.c',
    output: 'wrapped',
    command: [find_program('lpcfuzz-cc'), '@INPUT@', '-o', '@OUTPUT@'],
  )
  budget = ['--seed=1', '--runs=2000000', '--stop-on-finding']
  run_target('fuzz', command: [find_program('lpcfuzz'), 'run', stairs, budget])
  run_target('fuzz-wrapped', command: [find_program('lpcfuzz'), 'run', wrapped, budget])
endif

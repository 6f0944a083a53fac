subdir('check')
subdir('page')
subdir('profile')

engine_sources = files(
  'base/arena.c',
  'base/bytes.c',
  'base/error.c',
  'base/files.c',
  'base/json.c',
  'base/listing.c',
  'base/meter.c',
  'base/records.c',
  'base/ring.c',
  'base/table.c',
  'base/terminal.c',
  'base/text.c',
  'campaign/campaign.c',
  'campaign/errands.c',
  'campaign/feed.c',
  'campaign/jobs.c',
  'campaign/keeping.c',
  'campaign/run.c',
  'execute/executor.c',
  'execute/fork_server.c',
  'execute/guest_trace.c',
  'execute/heap_watch.c',
  'execute/last_words.c',
  'execute/recorder.c',
  'execute/startup.c',
  'failure/failure.c',
  'failure/identity.c',
  'failure/stack.c',
  'failure/symbolizer.c',
  'feedback/claim.c',
  'feedback/domains.c',
  'feedback/edge_scan.c',
  'feedback/feedback.c',
  'feedback/judge_comparisons.c',
  'feedback/judge_marks.c',
  'feedback/ledger.c',
  'feedback/throttle.c',
  'findings/finding.c',
  'findings/finding_text.c',
  'findings/minimize.c',
  'findings/registry.c',
  'findings/triage.c',
  'folder/invocation.c',
  'folder/journal.c',
  'folder/peers.c',
  'folder/store.c',
  'folder/timeline.c',
  'folder/totals.c',
  'folder/view.c',
  'folder/warnings.c',
  'folder/writer.c',
  'launch/options.c',
  'mutate/byte_mutations.c',
  'mutate/custom_mutator.c',
  'mutate/dictionary.c',
  'mutate/encoding.c',
  'mutate/lines.c',
  'mutate/mutator.c',
  'mutate/record_mutations.c',
  'mutate/target_strings.c',
  'mutate/text_mutations.c',
  'mutate/token_mutations.c',
  'mutate/vocabulary.c',
  'mutate/weights.c',
  'report/progress.c',
  'report/screen.c',
  'report/summary.c',
  'schedule/corpus.c',
  'schedule/queue.c',
  'schedule/schedule.c',
  'search/advice.c',
  'search/decimals.c',
  'search/keep.c',
  'search/pairing.c',
  'search/search.c',
  'search/solving.c',
  'search/stages.c',
  'search/trial.c',
  'search/trim.c',
  'search/turn.c',
  'solve/arithmetic.c',
  'solve/attempts.c',
  'solve/copying.c',
  'solve/counted.c',
  'solve/goals.c',
  'solve/lengths.c',
  'solve/probing.c',
  'solve/solver.c',
  'solve/sweeping.c',
  'supervise/family.c',
  'supervise/replayer.c',
  'supervise/scout.c',
  'supervise/serve.c',
  'supervise/watchdog.c',
  'supervise/worker.c',
  'syntax/outline.c',
  'syntax/phrases.c',
  'syntax/survival.c',
)

# OSS-Fuzz rejects a target whose disassembly has direct calls to another sanitizer's functions.
engine_flags = plain_flags + ['-fno-plt']

engine_includes = [source_root, public_headers]
engine_libraries = [libbsd, libmd, xxhash, jansson]
engine_library = static_library(
  'engine',
  runtime_sources + engine_sources + help_source,
  c_args: ['-DLPC_FUZZ', engine_flags],
  include_directories: engine_includes,
  dependencies: engine_libraries,
  kwargs: plain,
)
engine = declare_dependency(
  link_with: engine_library,
  include_directories: engine_includes,
  dependencies: engine_libraries,
)

lpcfuzz = executable(
  'lpcfuzz',
  files('cli/compare.c', 'launch/launch.c', 'cli/main.c', 'cli/python.c'),
  files('cli/cluster.c', 'cli/report.c', 'cli/status.c'),
  page_sources + profile_sources,
  c_args: plain_flags + [
    '-DDEMO_TARGET="@0@"'.format(from_bindir['libexecdir'] / 'lpcfuzz' / 'lpcvm-guest'),
    '-DDEMO_GUEST="@0@"'.format(from_bindir['datadir'] / 'lpcfuzz/seeds/demo/vault.asm'),
  ],
  dependencies: [engine, compiler.find_library('m')],
  install: standalone or is_wheel,
  kwargs: plain + {'build_by_default': standalone or is_wheel},
)
meson.override_find_program('lpcfuzz', lpcfuzz)

target_side_sources = files(
  'cli/driver.c',
  'cli/takeover.c',
  'launch/launch.c',
  'libfuzzer/corpus.c',
  'libfuzzer/ending.c',
  'libfuzzer/errands.c',
  'libfuzzer/flags.c',
  'libfuzzer/front.c',
  'libfuzzer/fuzz.c',
  'libfuzzer/jobs.c',
  'libfuzzer/log.c',
  'libfuzzer/replay.c',
) + check_sources + profile_sources + profiler_sources
target_side = static_library(
  'target_side',
  target_side_sources + files('cli/constructors.c') + runtime_target_sources,
  c_args: engine_flags,
  include_directories: engine_includes,
  dependencies: engine_libraries,
  kwargs: plain,
)
# The same for an interpreter that loads the engine, and has a main and a memcmp of its own.
loaded_engine = declare_dependency(
  link_whole: static_library(
    'loaded_side',
    'cli/run_driver.c',
    objects: target_side.extract_objects(target_side_sources),
    c_args: engine_flags,
    include_directories: engine_includes,
    kwargs: plain,
  ),
  dependencies: engine,
)
entry_points = static_library(
  'entry_points',
  files('cli/harness_main.c', 'cli/run_driver.c'),
  c_args: engine_flags,
  include_directories: engine_includes,
  kwargs: plain,
)
counter_padding = custom_target(
  input: counter_padding_source,
  output: 'lpcfuzz-padding.o',
  command: [compiler.cmd_array(), '-c', '@INPUT@', '-o', '@OUTPUT@'],
  install: standalone,
  install_dir: get_option('libdir'),
)
dynamic_list = fs.copyfile(
  dynamic_list_source,
  'lpcfuzz-dynamic.list',
  install: standalone,
  install_dir: get_option('libdir'),
)
seal = find_program('seal.sh')
liblpcfuzz = custom_target(
  'liblpcfuzz',
  input: [
    entry_points.extract_objects('cli/harness_main.c', 'cli/run_driver.c'),
    engine_library,
    target_side,
    'exported_symbols.txt',
  ],
  output: ['liblpcfuzz.a', 'liblpcfuzz_no_main.a'],
  depends: [counter_padding, dynamic_list], # lpcfuzz-cc links them together
  command: [seal, '@OUTPUT@', '@INPUT@', ' '.join(sealed_libraries), compiler.cmd_array()],
  install: standalone,
  install_dir: get_option('libdir'),
)

# lpcfuzz-cc before anything is installed: for our own targets, and for a parent's.
uninstalled_wrappers = {}
foreach name, flags : wrapper_flags
  wrapper = executable(
    name + '-uninstalled',
    wrapper_sources,
    c_args: flags + ['-DINCLUDE_DIR="@0@"'.format(public_headers_dir), '-DLIBRARY_DIR="."'],
    include_directories: source_root,
    link_depends: liblpcfuzz[0],
    kwargs: plain,
  )
  uninstalled_wrappers += {name: wrapper}
  meson.override_find_program(name, wrapper)
endforeach

# Each library's place in liblpcfuzz, the symbol that makes it count wherever it stands, and its use.
packages = {
  'lpcfuzz': [0, 'LLVMFuzzerTestOneInput', 'A fuzzing engine for libFuzzer harnesses'],
  'lpcfuzz_no_main': [1, 'LLVMFuzzerRunDriver', 'A fuzzing engine for programs with their own main'],
}
target_flags = ['-DLPC_FUZZ', '-fsanitize=fuzzer-no-link']
foreach name, package : packages
  if standalone
    configure_file(
      input: pkg_config_template,
      output: name + '.pc',
      configuration: {
        'NAME': name,
        'NEEDED': package[1],
        'DESCRIPTION': package[2],
        'VERSION': meson.project_version(),
        'INCLUDEDIR': includedir_from_libdir,
        'CFLAGS': ' '.join(target_flags),
      },
      install_dir: get_option('libdir') / 'pkgconfig',
    )
  elif compiler.get_id() == 'clang'
    meson.override_dependency(
      name,
      declare_dependency(
        dependencies: lpcfuzz_header_dep,
        compile_args: target_flags,
        link_with: liblpcfuzz[package[0]],
        link_args: [
          '-Wl,--undefined=' + package[1],
          '-Wl,--dynamic-list=' + dynamic_list.full_path(),
        ],
      ),
    )
  else
    message(f'dependency(\'@name@\') needs clang: set CC=clang, or use the program lpcfuzz-cc.')
    meson.override_dependency(name, dependency('', required: false))
  endif
endforeach

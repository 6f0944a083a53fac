wanted = is_wheel ? true : get_option('python')
python = import('python').find_installation('python3', pure: false, required: wanted)
if not python.found()
  subdir_done()
endif
python_headers = python.dependency(version: '>= 3.11', required: wanted)
if not python_headers.found() or not compiler.has_header('Python.h', dependencies: python_headers, required: wanted)
  subdir_done()
endif

python.extension_module(
  '_engine',
  files(
    'adapter/extensions.c',
    'adapter/frames.c',
    'adapter/module.c',
    'adapter/monitoring.c',
    'adapter/operands.c',
    'adapter/probes.c',
    'adapter/tracer.c',
  ),
  c_args: plain_flags + ['-DLPC_FUZZ'],
  link_args: [
    '-Wl,--version-script=' + meson.current_source_dir() / 'adapter/exported.map',
    '-Wl,-Bsymbolic-functions', # the tracer's calls of what is exported stay direct
  ],
  dependencies: [python_headers.as_system(), loaded_engine],
  subdir: 'lpcfuzz',
  install: true,
  kwargs: plain + {'build_by_default': true},
)
python.install_sources(
  'lpcfuzz/__init__.py',
  'lpcfuzz/_engine.pyi',
  'lpcfuzz/additions.py',
  'lpcfuzz/bad_arguments.py',
  'lpcfuzz/blame.py',
  'lpcfuzz/calls.py',
  'lpcfuzz/causes.py',
  'lpcfuzz/checks.py',
  'lpcfuzz/constraints.py',
  'lpcfuzz/context.py',
  'lpcfuzz/discovery.py',
  'lpcfuzz/documented.py',
  'lpcfuzz/entries.py',
  'lpcfuzz/examples.py',
  'lpcfuzz/expressions.py',
  'lpcfuzz/extremes.py',
  'lpcfuzz/factories.py',
  'lpcfuzz/forms.py',
  'lpcfuzz/guard.py',
  'lpcfuzz/harness.py',
  'lpcfuzz/hints.py',
  'lpcfuzz/lazy.py',
  'lpcfuzz/loading.py',
  'lpcfuzz/names.py',
  'lpcfuzz/probes.py',
  'lpcfuzz/py.typed',
  'lpcfuzz/reader.py',
  'lpcfuzz/recording.py',
  'lpcfuzz/reproducer.py',
  'lpcfuzz/reuse.py',
  'lpcfuzz/runner.py',
  'lpcfuzz/sanitizers.py',
  'lpcfuzz/scalars.py',
  'lpcfuzz/scope.py',
  'lpcfuzz/shapes.py',
  'lpcfuzz/signatures.py',
  'lpcfuzz/sites.py',
  'lpcfuzz/standard.py',
  'lpcfuzz/standins.py',
  'lpcfuzz/tokens.py',
  'lpcfuzz/unhinted.py',
  'lpcfuzz/variadic.py',
  subdir: 'lpcfuzz',
)

executable(
  'lpcfuzz-python',
  'adapter/launcher.c',
  c_args: plain_flags + [
    '-DPYTHON_NAME="python@0@"'.format(python.language_version()),
    '-DPYTHON_PATH="@0@"'.format(
      run_command(python, '-c', 'import sys; print(sys.executable)', check: true).stdout().strip(),
    ),
    '-DPACKAGES="@0@"'.format(
      run_command(
        relative_path,
        get_option('prefix') / get_option('bindir'),
        get_option('prefix') / python.get_install_dir(),
        check: true,
      ).stdout().strip(),
    ),
  ],
  dependencies: engine,
  install: true,
  kwargs: plain + {'build_by_default': true},
)

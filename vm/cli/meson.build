lpcvm = executable(
  'lpcvm',
  files('commands.c', 'main.c', 'options.c', 'report.c'),
  dependencies: [vm, jansson],
  install: true,
)

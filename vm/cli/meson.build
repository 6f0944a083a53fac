lpcvm = executable(
  'lpcvm',
  files('campaign.c', 'commands.c', 'main.c', 'options.c', 'report.c') + help_source,
  c_args: [
    '-DHARNESS_DIR="@0@"'.format(from_bindir['libexecdir'] / 'lpcfuzz'),
    '-DSEEDS_DIR="@0@"'.format(from_bindir['datadir'] / 'lpcfuzz' / 'seeds'),
  ],
  dependencies: [vm, jansson],
  install: true,
)

configure_file(
  input: 'cargo-lpcfuzz.sh',
  output: 'cargo-lpcfuzz',
  configuration: {
    'VERSION': meson.project_version(),
    'DATADIR': from_bindir['datadir'],
    'LIBDIR': from_bindir['libdir'],
  },
  install_dir: get_option('bindir'),
  install_mode: 'rwxr-xr-x',
)

foreach crate : ['libfuzzer-sys', 'lpcfuzz']
  folder = get_option('datadir') / 'lpcfuzz' / 'rust' / crate
  install_data(crate / 'Cargo.toml', install_dir: folder)
  install_subdir(crate / 'src', install_dir: folder)
endforeach

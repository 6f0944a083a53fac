guests = {
  'audited': ['audited_transfer_checked', 'audited_transfer_unchecked'],
  'calls': ['lcm', 'power'],
  'contracts': ['batch_transfer_checked', 'batch_transfer_unchecked', 'vending_machine'],
  'demo': ['vault'],
  'loops': ['count_primes', 'fibonacci'],
  'parsers': ['decimal', 'records'],
}

# Each guest is installed as it is, and assembled as a starting input for lpcvm-bytecode.
foreach folder, names : guests
  foreach name : names
    source = files(folder / name + '.asm')
    install_data(source, install_dir: seeds_dir / folder)
    custom_target(
      input: source,
      output: name + '.lvm',
      command: [lpcvm, 'asm', '@INPUT@', '-o', '@OUTPUT@'],
      install: true,
      install_dir: seeds_dir / 'bytecode',
    )
  endforeach
endforeach

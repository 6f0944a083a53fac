base_sources = files(
  'arena.c',
  'bytes.c',
  'error.c',
  'files.c',
  'json.c',
  'listing.c',
  'meter.c',
  'records.c',
  'ring.c',
  'table.c',
  'terminal.c',
  'text.c',
)

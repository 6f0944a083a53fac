---
first: &note |
  two
  lines
again: *note

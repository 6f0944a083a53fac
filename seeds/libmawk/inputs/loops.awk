BEGIN {
  for (i = 0; i < 5; i++) { if (i == 1) continue; else if (i == 3) break }
  while (i > 0) i--
  do { i += 2 } while (i < 5)
}

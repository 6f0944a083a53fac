BEGIN {
  grid[1, 2] = "a"; grid[2.5] = "b"
  if ((1, 2) in grid) for (key in grid) split(key, parts, SUBSEP)
  delete grid
}

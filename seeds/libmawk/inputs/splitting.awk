{ n = split($0, a, ":") + split($0, b, /[ ,]+/) + split($0, c); print n, a[1], b[2], c[3] }

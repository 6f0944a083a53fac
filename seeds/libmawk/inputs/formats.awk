NF == 3 { printf "%-8s %3d %6.2f %c\n", $1, $2, $3, 65; s = sprintf("%x %o %e %*d %%", 255, 8, 1.5, 4, 2) }

BEGIN { x = 2 ^ 5 % 7 - -1; x *= 3; x /= 2; x -= 1; x %= 5; x ^= 2; print x++, --x, +x, !x }

(.size * 4 - 1) / 3, 7 % 4, (.size | floor, sqrt), pow(2; 5), -.size, (.list | add / length)

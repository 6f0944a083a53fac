BEGIN { srand(1); print int(rand() * 10), sqrt(16), exp(1), log(10), sin(1), cos(0), atan2(1, 2) }

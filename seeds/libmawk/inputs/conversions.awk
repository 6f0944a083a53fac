BEGIN { CONVFMT = "%.2f"; OFMT = "%.3g"; x = 3.14159; print x, x "", "12abc" + 1, ("10" < "9"), (unset == 0), 1e3 }

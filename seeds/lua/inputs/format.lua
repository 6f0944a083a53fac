print(string.format("%5d %-8s %.2f %x %q", 1, "a", 2.5, 255, "b\n"))
print(tonumber("0x1p4"), tonumber("z", 36), "10" + 1, 1e3)

local s = string.pack("<i4 z s1 d", -2, "ab", "cd", 1.5)
print(string.unpack("<i4 z s1 d", s))
return string.packsize("!8 b Xi8 j")

local s = "Hello" .. '\t\65\x41\u{e9}' .. [[long]] .. 12
print(s:upper(), s:lower(), s:reverse(), s:len())
print(s:sub(2, -2), s:rep(3, "-"), s:byte(1, 3), string.char(72))

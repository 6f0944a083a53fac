local ok, e = pcall(error, {code = 1})
ok, e = pcall(function() return e.a.b end)
print(xpcall(function() error("bad", 2) end, function(m) return m end))

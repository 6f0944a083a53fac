local s = "key = 42 (a(b))"
print(s:find("=", 1, true), s:match("^(%a+)%s*=%s*(%d+)"))
for word in s:gmatch("[%w_]+") do print(word) end
print(s:gsub("%b()", "<%0>"), s:gsub("%f[%d].", tonumber))

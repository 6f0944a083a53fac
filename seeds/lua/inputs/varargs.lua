local function f(a, ...) return select("#", ...), a, ... end
local t = table.pack(f(1, nil, "x"))
print(table.unpack(t, 1, t.n))

local t = setmetatable({}, {__index = function(t, k) return k end, __newindex = rawset})
t.a = t.b
return rawget(t, "a"), tostring(t)

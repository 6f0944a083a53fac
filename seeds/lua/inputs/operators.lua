local mt = {__add = function(a, b) return a end, __lt = rawequal, __len = rawlen}
mt.__concat = mt.__add
mt.__call = function(self, x) return x end
local v = setmetatable({}, mt)
return v + 1, v < v, #v, v .. "s", v(2)

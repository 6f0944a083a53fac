local function counter(n) return function() n = n + 1 return n end end
local tick = counter(5)
tick()
print(tick(), type(tick))

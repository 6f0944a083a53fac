local function sum(n, total) if n == 0 then return total end return sum(n - 1, total + n) end
assert(sum(4, 0) == 10, "wrong")

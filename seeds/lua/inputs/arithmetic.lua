local a, b = 7, 2.5
local c = a + b * 3 - a // 2 % 5 ^ 2
return -c, a / 0, math.maxinteger + 1

local sum = 0
for i = 10, 1, -2 do sum = sum + i end
for x = 0.5, 2 do sum = sum * x end
while sum > 5 do sum = sum - 4 end
repeat sum = sum + 1 until sum >= 8

local numbers = coroutine.wrap(function() for i = 1, 3 do coroutine.yield(i) end end)
for n in numbers do print(n) end

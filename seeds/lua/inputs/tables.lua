local t = {1, 2, x = "a", [10] = true, {}}
t.y, t[#t + 1] = t.x, 4
for k, v in pairs(t) do t[k] = v end
for i, v in ipairs(t) do print(i, v) end
return next(t)

local n = 3
if n < 2 then n = 1 elseif n ~= 3 then n = 2 else n = nil end
return n or "none"

local limit <const> = 10
local guard = setmetatable({}, {__close = function(self, e) print(e) end})
do local held <close> = guard end
return limit

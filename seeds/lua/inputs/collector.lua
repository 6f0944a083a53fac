local weak = setmetatable({}, {__mode = "k"})
weak[{}] = 1
setmetatable({}, {__gc = function(o) weak[o] = 2 end})
collectgarbage("generational")
collectgarbage("step")
collectgarbage("incremental")

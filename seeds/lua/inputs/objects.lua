local Point = {}
Point.__index = Point
function Point:sum() return self.x + self.y end
local p = setmetatable({x = 1, y = 2}, Point)
return p:sum(), getmetatable(p)

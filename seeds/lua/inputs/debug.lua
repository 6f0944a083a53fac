debug.sethook(function(event, line) return line end, "l")
local info = debug.getinfo(1, "Sl")
debug.sethook()
return debug.traceback(info.short_src)

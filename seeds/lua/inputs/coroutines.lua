local co = coroutine.create(function(a) local b = coroutine.yield(a + 1) return b end)
print(coroutine.resume(co, 1))
print(coroutine.status(co), coroutine.isyieldable())
print(coroutine.close(co))

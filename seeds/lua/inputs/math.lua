math.randomseed(7)
print(math.random(1, 6), math.floor(2.7), math.max(1, 2), math.abs(-3))
print(math.sqrt(2), math.fmod(7, 3), math.tointeger(4.0), math.type(math.pi))

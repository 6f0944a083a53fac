local f = load("return x + 1", "chunk", "t", {x = 1})
print(f(), #string.dump(f))
-- a comment
_G.y = _VERSION

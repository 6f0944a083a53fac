.size += 1 | .list[] |= . * 2 | .next //= "set" | .items[1].tags[0] = "c" | del(.open)

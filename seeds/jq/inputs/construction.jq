{name, total: (.list | add), (.name): [.items[].id], "x y": (1, 2)}

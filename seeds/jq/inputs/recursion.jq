[.. | scalars], [paths], (.list | walk(if type == "number" then . + 1 else . end)), [2 | recurse(. * .; . < 99)]

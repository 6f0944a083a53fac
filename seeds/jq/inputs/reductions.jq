reduce .list[] as $x (0; . + $x), [foreach .list[] as $x (0; . + $x; [$x, .])]

path(.items[0].id) as $p | getpath($p), setpath($p; 9).items, delpaths([$p, ["list"]]).items

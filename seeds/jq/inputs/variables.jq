.size as $s | . as {list: [$a, $b], name: $n} | [$s, $a, $b, $n, $__loc__.line]

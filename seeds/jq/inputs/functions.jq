def twice(f): f | f;
def scale($k): map(. * $k);
def fac: if . <= 1 then 1 else . * (. - 1 | fac) end;
(.list | twice(scale(2))), (5 | fac)

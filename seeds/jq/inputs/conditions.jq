.list[] | if . > 2 and . != 5 then "big" elif . == 1 or (. < 0 | not) then "small" else null // "none" end

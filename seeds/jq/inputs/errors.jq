(try error({code: 1}) catch .code), [.list[], .name | tonumber?], (label $out | .list[] | if . == 1 then break $out else . end)

(.items | tojson | fromjson), (.size | tostring | tonumber), map(type), [.[] | numbers, strings], (infinite | isinfinite)

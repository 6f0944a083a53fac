.name | ascii_downcase, (explode | implode), ltrimstr("A"), endswith("a"), (split("d") | join("-")), utf8bytelength, "\(.) \u00e9\n"

(*LIMIT_MATCH=20000)^(?:\w+\s?)+$

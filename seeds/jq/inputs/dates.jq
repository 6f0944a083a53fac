86400 | todate, (gmtime | mktime, strftime("%Y-%m-%d")), ("2020-02-03T04:05:06Z" | fromdate, strptime("%Y-%m-%dT%H:%M:%SZ"))

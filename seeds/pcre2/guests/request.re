(?x)
# A filter for HTTP requests. The callout marks a request that it should never have let through.
\A (?<method> GET | HEAD | POST | DELETE ) [ ]
/api/v[12]/
(?: status
  | users/ \d{1,6} (?: /avatar | /orders )?
  | (?<admin> admin/ (?: keys | backup ) )
)
(?: \? (?: page=\d+ | sort=(?:name|date) | (?<debug> debug=on ) ) )?
[ ] HTTP/1\.[01] \r?\n
(?: Host: [ ] [a-z.]+ \r?\n
  | Accept: [ ] (?: text/html | application/json ) \r?\n
  | (?<token> Authorization: [ ] Bearer [ ] [0-9a-f]{8} ) \r?\n
)*
\r?\n
(?(<admin>) (?(<token>) | (?(<debug>) (?C"an admin page is served without a token") | (*FAIL) ) ) )

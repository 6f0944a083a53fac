var d = new Date(2001, 1, 3, 4, 5);
d.setUTCMonth(13);
print(d.toISOString(), d.getDay(), Date.parse("1999-12-31T23:59:59+01:00"), Date.now());

SELECT date('2024-02-29', '+1 year', 'start of month'), time(12.5), unixepoch('now');
SELECT strftime('%Y-%j %H:%M', julianday('now'), 'weekday 2');

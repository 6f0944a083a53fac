PRAGMA integrity_check;
PRAGMA table_info(w);
SELECT name FROM pragma_index_list('t');
SELECT sql FROM sqlite_schema;

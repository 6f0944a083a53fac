SELECT json_set('{"k":[1,2]}', '$.k[#]', json_object('n', 1.5)) ->> '$.k[2].n';
SELECT key, value FROM json_tree('[1,{"k":null}]');
SELECT json_group_array(b) FROM t;

[range(0; 10; 3)], [limit(2; .list[])], first(.items[]), (1 | until(. > 20; . * 2)), [1 | while(. < 9; . + 3)]

.list[1:], .list[:2], .name[1:2], (.list | .[1:2] = [7, 8]), del(.list[0:1])

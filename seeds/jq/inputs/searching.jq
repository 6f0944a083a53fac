contains({list: [1]}), (.list | index(1), indices([1, 2]), inside([1, 2, 3]), any(. > 2), all(. > 0), (sort | bsearch(2)))

{size: [1, 2], "colour": 'red'}

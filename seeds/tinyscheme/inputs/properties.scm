(put 'apple 'colour 'red)
(list (get 'apple 'colour) (get 'apple 'size))

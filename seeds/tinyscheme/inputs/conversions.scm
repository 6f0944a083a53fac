(list (string->symbol "abc") (symbol->string 'def) (number->string 255 16)
      (string->number "12.5") (atom->string 1.5) (string->atom "x"))

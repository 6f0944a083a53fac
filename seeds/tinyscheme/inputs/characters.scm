(list (char->integer #\A) (integer->char 97) (char-upcase #\z)
      (char-alphabetic? #\space) (char<? #\x41 #\newline))

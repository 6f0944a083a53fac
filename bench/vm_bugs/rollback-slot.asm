# finding: a failed run changes storage
DUP
STORE 0
DUP
STORE 1
DUP
STORE 2
DUP
STORE 3
DUP
STORE 4
REVERT

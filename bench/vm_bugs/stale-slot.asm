# finding: the interpreters disagree on stack
# fault: move
DUP
STORE 0
DUP
STORE 1
DUP
LOAD 1
SUB
STORE 2
LOAD 1
SUB

# finding: the stack passes its proved depth
CALL f

.func f 0 0
PUSH 1
DROP
RET

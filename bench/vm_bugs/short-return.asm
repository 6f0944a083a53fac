# finding: verified code ends in stack-underflow
CALL f
ADD

.func f 0 1
RET

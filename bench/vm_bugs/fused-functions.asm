# finding: the interpreters disagree
PUSH 1

.func f 2 1
ADD
STOP

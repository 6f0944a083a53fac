# finding: the interpreters disagree
PUSH 1
PUSH 2
DROP
JMP inside
PUSH 2
inside:
ADD
STOP

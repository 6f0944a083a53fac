# finding: the interpreters disagree on gas
JMP top
top:
PUSH 1
ADD
JMP top

# finding: the interpreters disagree on stack
CALL eight
CALL eight
CALL eight
CALL eight
CALL eight
CALL eight
CALL eight
CALL eight
PUSH 3
MUL
ADD

.func eight 0 8
PUSH 0
PUSH 1
PUSH 2
PUSH 3
PUSH 4
PUSH 5
PUSH 6
PUSH 7
RET

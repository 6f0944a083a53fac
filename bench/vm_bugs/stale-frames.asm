# finding: the interpreters disagree on gas
# fault: move
CALL f1

.func f1 1 3
CALL f2
RET

.func f2 1 3
CALL f3
RET

.func f3 1 3
CALL leaf
DUP
DUP
SWAP
ROT
RET

.func leaf 0 0
RET

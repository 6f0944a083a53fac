# finding: the interpreters disagree on status
# The last return goes back to the MOD, which then divides by zero.
CALL f1
STOP

.func f1 1 2
CALL f2
PUSH 0
RET

.func f2 1 1
CALL f3
RET

.func f3 1 1
CALL f4
RET

.func f4 1 1
CALL f5
RET

.func f5 1 1
CALL f6
RET

.func f6 1 1
CALL f7
RET

.func f7 1 1
CALL f8
RET

.func f8 1 1
CALL f9
RET

.func f9 1 1
CALL f10
RET

.func f10 1 1
CALL f11
RET

.func f11 1 1
CALL f12
RET

.func f12 1 1
CALL f13
RET

.func f13 1 1
CALL f14
RET

.func f14 1 1
CALL f15
RET

.func f15 1 1
CALL f16
RET

.func f16 1 1
PUSH 5
MOD
RET

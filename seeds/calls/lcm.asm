# Leaves the least common multiple of its argument and 360, by way of Euclid's algorithm.
#
#     lpcvm run lcm.asm --arg 84

    PUSH 360
    CALL lcm

.func lcm 2 1           # ( a b -- lcm )
    OVER
    OVER
    CALL gcd
    DIV
    MUL
    RET

.func gcd 2 1           # ( a b -- gcd )
again:
    DUP
    JZ done
    SWAP
    OVER
    MOD
    JMP again
done:
    DROP
    RET

# Leaves 3 to the power n, modulo the prime 2^127 - 1, by repeated squaring. `multiply` is called
# from two places, and so runs at two heights.
#
#     lpcvm run power.asm --arg 1000

    PUSH 3
    CALL power

.func power 2 1         # ( exponent base -- result )
    PUSH 1
    PUSH 0
    MSTORE              # the result so far
again:
    OVER
    JZ done
    OVER
    PUSH 1
    AND
    JZ even
    DUP
    PUSH 0
    MLOAD
    CALL multiply
    PUSH 0
    MSTORE
even:
    CALL square
    SWAP
    PUSH 1
    SHR
    SWAP
    JMP again
done:
    DROP
    DROP
    PUSH 0
    MLOAD
    RET

.func square 1 1
    DUP
    CALL multiply
    RET

.func multiply 2 1
    MUL
    PUSH 0x7fffffffffffffffffffffffffffffff
    MOD
    RET

# Counts the primes below n with the sieve of Eratosthenes: nested loops over memory.
#
# Storage: 0 n, 1 the count.  Memory: 1 at each multiple that is struck out.
#
#     lpcvm run count_primes.asm --arg 100

    STORE 0
    PUSH 1
candidate:
    PUSH 1
    ADD                 # ( p )
    DUP
    LOAD 0
    LT
    JZ done
    DUP
    MLOAD
    JZ prime
    JMP candidate

prime:
    LOAD 1
    PUSH 1
    ADD
    STORE 1
    DUP
    DUP
    MUL                 # ( p multiple )
strike:
    DUP
    LOAD 0
    LT
    JZ struck
    PUSH 1
    OVER
    MSTORE
    OVER
    ADD
    JMP strike
struck:
    DROP
    JMP candidate

done:
    DROP
    LOAD 1

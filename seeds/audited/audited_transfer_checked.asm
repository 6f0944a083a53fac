# The checked batch transfer, held to an invariant: no balance exceeds the starting supply.
# No value breaks it.
#
# Argument: value.  Storage: 1 the sender's balance, 2 and 3 the receivers'.
#
#     lpcvm fuzz audited_transfer_checked.asm --args 1 --store 1=100

    LOAD 1
    LOAD 2
    ADD
    LOAD 3
    ADD
    SWAP                # ( supply value )
    CALL transfer

    LOAD 1
    CALL audit
    LOAD 2
    CALL audit
    LOAD 3
    CALL audit
    DROP

.func audit 2 1         # ( supply balance -- supply )
    OVER
    SWAP
    LT
    PUSH 0
    EQ
    ASSERT              # the supply is not less than the balance
    RET

.func transfer 1 0      # ( value -- )
    DUP
    JZ nothing_to_pay

    DUP
    PUSH 2
    MUL                 # ( value total )

    OVER
    OVER
    SWAP
    DIV
    PUSH 2
    EQ                  # ( value total exact )
    JZ refuse

    LOAD 1
    OVER
    LT                  # ( value total too_poor )
    JZ funded
refuse:
    REVERT

funded:
    LOAD 1
    SWAP
    SUB
    STORE 1             # ( value )

    DUP
    LOAD 2
    ADD
    STORE 2

    LOAD 3
    ADD
    STORE 3
    RET

nothing_to_pay:
    REVERT

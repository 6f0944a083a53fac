# Pays one value to each of two receivers. It divides the total back, and reverts if it wrapped.
#
# Argument: value.  Storage: 1 the sender's balance, 2 and 3 the receivers'.
#
#     lpcvm run batch_transfer_checked.asm --arg 10 --store 1=100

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
    STOP

nothing_to_pay:
    REVERT

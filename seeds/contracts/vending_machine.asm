# Sells one item and leaves the change. Reverts when underpaid or empty.
#
# Argument: payment.  Storage: 0 stock, 1 price, 2 revenue.
#
#     lpcvm run vending_machine.asm --arg 30 --store 0=3 --store 1=25

    DUP
    LOAD 1
    LT                  # ( payment underpaid )
    JZ paid
refuse:
    REVERT

paid:
    LOAD 0
    JZ refuse

    LOAD 0
    PUSH 1
    SUB
    STORE 0             # stock - 1

    LOAD 2
    LOAD 1
    ADD
    STORE 2             # revenue + price

    LOAD 1
    SUB                 # ( change )
    STOP

"""Order handling for a small shop, with five bugs of the kind that pass review."""

import re
from dataclasses import dataclass

SHELVES = ["front", "back", "cellar"]


@dataclass
class Order:
    customer: str
    quantities: list[int]
    express: bool = False


def order_number(reference: str) -> str:
    match = re.match(r"ORD-(\d+)", reference)
    return match.group(1)  # bug: there may be no match


def largest_quantity(order: Order) -> int:
    return max(order.quantities)  # bug: there may be none


def shelf_for(department: str, code: int, position: int) -> str:
    if position < 0:
        raise ValueError("a position cannot be negative")
    if department == "warehouse":
        if code == 48879:
            if position <= len(SHELVES):  # bug: it should be <
                return SHELVES[position]
    return SHELVES[0]


def parse_discount(text: str) -> int:
    try:
        percent = int(text)
    except ValueError:
        print("no discount")  # bug: percent stays unbound
    return min(percent, 100)


def greeting(order: Order) -> str:
    if order.express and order.customer.startswith("Dr "):
        return formal_name(order.customer)  # bug: it has been renamed
    return order.customer


def full_name(customer: str) -> str:
    return customer.replace("Dr ", "Doctor ")

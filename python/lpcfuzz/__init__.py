"""Fuzzes Python code from its type hints. Run `lpcfuzz python`; import this only for examples."""

from lpcfuzz.examples import example, example_values, round_trip

__all__ = ["example", "example_values", "round_trip"]

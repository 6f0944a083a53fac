"""The shapes that have no parts. Each value stands in the input as comparisons will report it, so
that the solver can copy the other operand over it."""

import calendar
import datetime
import enum
import math
import struct
import uuid
from collections.abc import Iterator, Sequence
from typing import cast

from lpcfuzz.reader import Reader
from lpcfuzz.shapes import MismatchError, Shape, expect

INTEGER = struct.Struct("<q")
FLOAT = struct.Struct("<d")
QUARTERS = struct.Struct("<h6x")


def _smaller(value: int) -> Iterator[int]:
    """Zero first, then ever nearer to the value, so that a boundary is found by bisection."""
    size, sign = abs(value), -1 if value < 0 else 1
    candidates = [0, 1, *(size >> bits for bits in (48, 32, 16, 8))]
    candidates += [size - (size >> bits) for bits in range(1, min(size.bit_length(), 24))]
    return (sign * each for each in dict.fromkeys(candidates) if each < size)


class Integer(Shape):
    def read(self, reader: Reader) -> object:
        value: int = INTEGER.unpack(reader.take(8))[0]
        if reader.edits is not None:
            reader.numbers.append(value)
            reader.suggest(8, map(INTEGER.pack, _smaller(value)))
        return value

    def write(self, value: object) -> bytes:
        if type(value) is not int or not -(2**63) <= value < 2**63:
            raise MismatchError(value, "an int of at most 64 bits")
        return INTEGER.pack(value)


class Float(Shape):
    """A double, except that the tiny ones, which a change to zero gives, stand for quarters."""

    def read(self, reader: Reader) -> object:
        data = reader.take(8)
        value: float = FLOAT.unpack(data)[0] if any(data[6:]) else QUARTERS.unpack(data)[0] / 4
        if reader.edits is not None:
            reader.numbers.append(value)
            whole = [float(int(value))] if math.isfinite(value) and value % 1 else []
            plain = [] if value in (0, 1, -1) else [1.0, -1.0, *whole]
            reader.suggest(8, map(FLOAT.pack, [0.0] * bool(value) + plain))
        return value

    def write(self, value: object) -> bytes:
        return FLOAT.pack(value if type(value) is int else expect(value, float))


class Bytes(Shape):
    """Ended by a terminator and not counted, so that an insertion leaves what follows alone."""

    terminator = b"\xf6\xc0"

    def __init__(self, *, takes_rest: bool = False) -> None:
        super().__init__()
        self.end = b"" if takes_rest else self.terminator

    def read(self, reader: Reader) -> object:
        start = reader.at
        data = reader.take_until(self.end)
        if reader.edits is not None and data:
            reader.edits.append((start, len(data), b""))
            odd = [at for at, byte in enumerate(data[:32], start) if not 32 <= byte < 127]
            reader.edits += [(at, 1, b"a") for at in odd]
        return data

    def write(self, value: object) -> bytes:
        data = expect(value, bytes)
        if self.end and self.end in data:
            raise MismatchError(value, f"free of {self.end!r}")
        return data + self.end


class Text(Bytes):
    terminator = b"\xff"  # no UTF-8 has it

    def read(self, reader: Reader) -> object:
        return cast("bytes", super().read(reader)).decode(errors="replace")

    def write(self, value: object) -> bytes:
        return super().write(expect(value, str).encode(errors="replace"))


class OneOf(Shape):
    """None, a bool, a Literal or an Enum."""

    def __init__(self, values: Sequence[object]) -> None:
        super().__init__()
        self.values = values

    def read(self, reader: Reader) -> object:
        return self.values[reader.choose(len(self.values)) if len(self.values) > 1 else 0]

    def write(self, value: object) -> bytes:
        for index, each in enumerate(self.values):
            if type(each) is type(value) and each == value:
                return index.to_bytes((len(self.values) > 1) + (len(self.values) > 256), "little")
        raise MismatchError(value, f"one of {list(self.values)}")


def flags_of(kind: type[enum.Flag]) -> OneOf:
    """Each combination of the first eight, and the others alone."""
    values, members = [kind(0)], cast("Sequence[enum.Flag]", list(kind))
    for index, member in enumerate(members):
        values += [value | member for value in values] if index < 8 else [member]
    return OneOf(values)


class Uuid(Shape):
    def read(self, reader: Reader) -> object:
        number = int.from_bytes(reader.take(16), "little")
        reader.suggest(16, [bytes(16)] * bool(number))
        return reader.build(uuid.UUID, (), {"int": number})

    def write(self, value: object) -> bytes:
        return expect(value, uuid.UUID).int.to_bytes(16, "little")


def _field(reader: Reader, size: int, valid: range, usual: range | None = None) -> int:
    value = int.from_bytes(reader.take(size), "little")
    reader.suggest(size, [bytes(size)] * bool(value))
    usual = usual or valid
    return value if value in valid else usual[value % len(usual)]


class Date(Shape):
    def read(self, reader: Reader) -> datetime.date:
        year = _field(reader, 2, range(1, 10000), usual=range(2000, 2100))
        month = _field(reader, 1, range(1, 13))
        day = _field(reader, 1, range(1, calendar.monthrange(year, month)[1] + 1))
        return datetime.date(year, month, day)

    def write(self, value: object) -> bytes:
        date = expect(value, datetime.date)
        return struct.pack("<HBB", date.year, date.month, date.day)


class Time(Shape):
    def read(self, reader: Reader) -> datetime.time:
        hour, minute, second = (_field(reader, 1, range(limit)) for limit in (24, 60, 60))
        return datetime.time(hour, minute, second, _field(reader, 4, range(10**6)))

    def write(self, value: object) -> bytes:
        time = expect(value, datetime.time)
        return struct.pack("<BBBI", time.hour, time.minute, time.second, time.microsecond)


class DateTime(Shape):
    """Always naive: mixing naive and aware ones would fail in any code that compares two."""

    def read(self, reader: Reader) -> object:
        return datetime.datetime.combine(Date().read(reader), Time().read(reader))

    def write(self, value: object) -> bytes:
        return Date().write(value) + Time().write(expect(value, datetime.datetime).time())


class Duration(Shape):
    def read(self, reader: Reader) -> object:
        days = int.from_bytes(reader.take(2), "little", signed=True)
        reader.suggest(2, (each.to_bytes(2, "little", signed=True) for each in _smaller(days)))
        return datetime.timedelta(days, _field(reader, 4, range(86400)))

    def write(self, value: object) -> bytes:
        duration = expect(value, datetime.timedelta)
        if abs(duration.days) >= 2**15:
            raise MismatchError(value, "under 32,768 days")
        return struct.pack("<hI", duration.days, duration.seconds)

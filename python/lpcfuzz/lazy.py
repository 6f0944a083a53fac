"""Results whose code runs only on demand. The harness and the tests use them by the same source."""

import asyncio
import contextlib
import functools
import io
import itertools
from collections import abc
from types import CodeType
from typing import NamedTuple, cast

MOST_YIELDS = 1000

ASYNC_WITH = """\
async def use():
    async with {call}:
        pass
asyncio.run(use())"""

ASYNC_FOR = f"""\
async def use():
    items = {{call}}
    for _ in range({MOST_YIELDS}):
        if await anext(items, use) is use:
            break
asyncio.run(use())"""

SOURCES: dict[type, str] = {
    abc.Coroutine: "asyncio.run({call})",
    abc.AsyncIterator: ASYNC_FOR,
    abc.Iterator: f"list(itertools.islice({{call}}, {MOST_YIELDS}))",
    contextlib.ContextDecorator: "with {call}:\n    pass",
    contextlib.AsyncContextDecorator: ASYNC_WITH,
}
MODULES = {"asyncio": asyncio, "itertools": itertools}


class Use(NamedTuple):
    source: str
    code: CodeType  # takes MODULES and `result`


def use_of(result: object) -> Use | None:
    return _use_for(cast("abc.Hashable", type(result)))


@functools.lru_cache
def _use_for(kind: type) -> Use | None:
    for lazy, source in SOURCES.items():
        if issubclass(kind, lazy) and not issubclass(kind, io.IOBase):
            return Use(source, compile(source.format(call="result"), __file__, "exec"))
    return None

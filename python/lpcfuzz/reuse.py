"""Passes objects that were built successfully on to every function that takes their class.

A method whose instance fails to build covers nothing new, so the search would never work on it.
What is passed on is the bytes that built the object, as a seed; so each input still replays alone.
"""

import collections
import contextlib
from collections.abc import Callable, Iterator, Sequence

from lpcfuzz.calls import Route, Target, placed, routes_from
from lpcfuzz.reader import Reader, TooDeepError
from lpcfuzz.shapes import Built, Construction, MismatchError, arrange, constructor_of

# Only a sample of a function's inputs is looked at: each gap is this much longer than the last.
GAP_GROWTH = 1.5

# A class's first objects are all passed on. Later ones thin out: only those whose number has at
# most two bits set.
ALWAYS_SHARED = 8


def _constructions(value: object) -> Iterator[Construction]:
    """Inner ones first."""
    if isinstance(value, Construction):
        yield from _constructions([value.arguments, value.keywords])
        yield value
    elif isinstance(value, list | tuple | set | frozenset | dict):
        for item in value.items() if isinstance(value, dict) else value:
            yield from _constructions(item)


class Keeper:
    def __init__(self, targets: list[Target], seed: Callable[[bytes], None]) -> None:
        self._seed = seed
        self._targets = targets
        # For each shape of an object, the arguments that can hold one.
        self._uses: dict[Built, list[tuple[Target, int, Route]]] = collections.defaultdict(list)
        self._shapes: dict[object, list[Built]] = collections.defaultdict(list)  # by constructor
        self._seen: dict[Built, set[bytes]] = collections.defaultdict(set)
        for target in targets:
            for index, parameter in enumerate(target.parameters):
                for shape, route in routes_from(parameter.shape).items():
                    if isinstance(shape, Built) and shape.parts:
                        self._uses[shape].append((target, index, route))
        for shape in self._uses:
            self._shapes[constructor_of(shape.factory)].append(shape)

    def watch(self) -> None:
        takers = {id(target) for uses in self._uses.values() for target, _, _ in uses}
        for target in self._targets:
            if id(target) in takers:
                target.on_built = self._sampler(target, is_constructor=False)
            if constructor_of(target.function) in self._shapes:
                target.on_return = self._sampler(target, is_constructor=True)

    def _sampler(
        self, target: Target, *, is_constructor: bool
    ) -> Callable[[Sequence[Reader]], None]:
        left, gap = 0, 1.0

        def sample(readers: Sequence[Reader]) -> None:
            nonlocal left, gap
            left -= 1
            if left > 0 or not readers or readers[0].build is Construction:
                return
            gap *= GAP_GROWTH
            left = int(gap)
            with contextlib.suppress(TooDeepError, TypeError):
                values = target.read([Reader(each.data, Construction) for each in readers])
                if is_constructor:
                    values = [Construction(target.function, *arrange(target.parameters, values))]
                for construction in _constructions(values):
                    self._keep(construction)

        return sample

    def _keep(self, made: Construction) -> None:
        for shape in self._shapes.get(constructor_of(made.factory), ()):
            try:
                data = shape.write(Construction(shape.factory, made.arguments, made.keywords))
            except MismatchError:
                continue
            # A subclass may refuse what its base accepts, so only its own objects are filler.
            is_first = shape.kept is None and shape.factory == made.factory
            if is_first:
                shape.kept = data
            seen = self._seen[shape]
            if is_first or data not in seen:
                seen.add(data)
                if is_first or len(seen) <= ALWAYS_SHARED or len(seen).bit_count() <= 2:
                    self._share(shape, data)

    def _share(self, shape: Built, data: bytes) -> None:
        for target, index, route in self._uses[shape]:
            self._seed(target.join({index: placed(route, data)}))

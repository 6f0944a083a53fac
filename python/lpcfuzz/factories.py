"""Builds objects through the functions that return them, such as `parse(text) -> Document`.

That is often the only way to a valid object. A method gets a second target for it, with a tag of
its own, so that what its stored inputs mean does not depend on which factories there are.
"""

import dataclasses
import math
from collections.abc import Iterator

from lpcfuzz.calls import Target
from lpcfuzz.shapes import Built, Named, Shape, Union

MOST_FACTORIES = 8  # for one class


def class_of(shape: Shape) -> type | None:
    seen = []
    while isinstance(shape, Named) and shape not in seen:
        if isinstance(shape.hint, type):
            return shape.hint
        seen.append(shape)
        shape = shape.parts[0]
    return None


def _choice_of(factories: list[Built]) -> Shape:
    choice = Union(*sorted(factories, key=lambda each: each.height)[:MOST_FACTORIES])
    choice.height = choice.measure()
    return choice


def targets_using(factories: dict[type, list[Built]], targets: list[Target]) -> Iterator[Target]:
    """For methods, and for functions that need an object that its constructor cannot give."""
    choices: dict[type | None, Shape] = {
        cls: _choice_of(usable)
        for cls, listed in factories.items()
        if (usable := [each for each in listed if each.height < math.inf])
    }
    for target in targets:
        made = [choices.get(class_of(each.shape)) for each in target.parameters]
        pairs = list(zip(target.parameters, made, strict=True))
        is_needed = any(choice and each.shape.height == math.inf for each, choice in pairs)
        if is_needed or ((target.on_instance or target.check) and made[0]):
            parameters = [each._replace(shape=choice or each.shape) for each, choice in pairs]
            yield dataclasses.replace(target, parameters=parameters, tag=b"", uses_factories=True)

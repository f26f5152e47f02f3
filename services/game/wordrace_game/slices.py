"""Runs the rules' long work without stalling other matches."""

import asyncio
from typing import TypeVar

from .rules.work import Work

T = TypeVar("T")


async def in_slices(work: Work[T]) -> T:
    while True:
        try:
            next(work)
        except StopIteration as stop:
            result: T = stop.value
            return result
        await asyncio.sleep(0)

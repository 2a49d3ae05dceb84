"""A student's own numbers. They are hashes, so a task is the same on any server in any year."""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")


class StudentRandom:
    def __init__(self, seed: str) -> None:
        self._seed = seed
        self._draws = 0

    def below(self, count: int) -> int:
        self._draws += 1
        digest = hashlib.sha256(f"{self._seed} {self._draws}".encode()).digest()
        return int.from_bytes(digest[:8]) % count

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.below(len(choices))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self.below(2**32))

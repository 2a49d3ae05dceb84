"""Tasks worked on paper, on a network small enough for it."""

from collections.abc import Iterator
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from hopfield_lab.core.errors import N_, InputError
from hopfield_lab.core.noise import random_patterns
from hopfield_lab.core.patterns import Numbers, to_bits
from hopfield_lab.webapp.features.worksheet.tasks.base import (
    Answer,
    Field,
    Mistake,
    Options,
    Problem,
    Right,
    Words,
    distinct_memories,
)

ROUNDING = 0.0051
"""Two decimals are enough."""


class TinyOptions(Options, frozen=True, kw_only=True):
    neurons: Annotated[int, Meta(ge=4, le=9)] = 5
    memories: Annotated[int, Meta(ge=2, le=5)] = 3


class ByHand(Problem[TinyOptions]):
    options_type = TinyOptions
    tries = 3
    conceals = True
    shows: ClassVar[tuple[str, ...]] = ("steps", "inspector", "drawing")

    def draw_memories(self) -> Iterator[Numbers]:
        """Random sets, each of which becomes the task's in its turn."""
        size, count = self.options.neurons, self.options.memories
        for seed in self.draws():
            if (memories := distinct_memories(count, size, seed)) is not None:
                self.setup = self.setup.changed(
                    patterns=f"random-1x{size}-{count}-{seed}", start=""
                )
                yield memories


def near(typed: float, value: float) -> bool:
    return abs(typed - value) <= ROUNDING


class Weight(ByHand):
    def pose(self) -> None:
        size = self.options.neurons
        for memories in self.draw_memories():
            i, j = sorted(self.random.shuffled(range(size))[:2])
            self.products = memories[:, i] * memories[:, j]
            # A weight of 0 would hide the commonest slips.
            if self.products.sum():
                break
        self.setup = self.setup.changed(start="1")
        rows = [(f"x{'¹²³⁴⁵'[at]}", row) for at, row in enumerate(memories.tolist())]
        self.given = {"table": {"rows": rows, "stressed": [i, j]}}
        self.steps = [
            Words(
                N_("The table shows the memories of a network of N = {size} neurons."), size=size
            ),
            Words(
                N_("Use Hebb’s rule to work out the weight between neurons {i} and {j}."),
                i=i + 1,
                j=j + 1,
            ),
        ]
        self.fields = (Field("weight", Words(N_("The weight w({i}, {j})"), i=i + 1, j=j + 1)),)

    def check(self, answer: Answer) -> Right:
        typed, size = answer.number("weight"), self.options.neurons
        total, count = int(self.products.sum()), len(self.products)
        if near(typed, total / size):
            praise = N_(
                "Right. Neurons that mostly agree get a positive weight, "
                "and those that mostly differ a negative one."
            )
            return Right(Words(praise))
        slips = [
            (total, N_("That is the sum of the products. Hebb’s rule then divides it by N.")),
            (-total / size, N_("Check the signs: equal values give +1, different ones give −1.")),
            (total / count, N_("Divide by the number of neurons, not by the number of memories.")),
            (
                int((self.products > 0).sum()) / size,
                N_("A memory in which the two neurons differ counts too: it adds −1."),
            ),
        ]
        hint = next((hint for value, hint in slips if near(typed, value)), None)
        raise Mistake(
            hint or N_("Multiply the two neurons’ values in every memory, add up, and divide by N.")
        )

    def solve(self) -> list[Answer]:
        return [Answer({"weight": f"{self.products.sum()}/{self.options.neurons}"})]


class NetInput(ByHand):
    """Neurons 1 and 2 update in turn. One of them meets a tie, and the other flips."""

    def pose(self) -> None:
        size, tied = self.options.neurons, self.random.below(2)
        # A net input is a sum of (N − 1) · P terms of ±1/N, and an odd number of them is never 0.
        if (size - 1) * self.options.memories % 2:
            raise InputError("A tie needs neurons to be odd, or memories to be even.")
        for memories in self.draw_memories():
            self.couplings = (memories.T @ memories * (1 - np.eye(size, dtype=int)))[:2]
            states = random_patterns(32, (size,), self.random.below(10**9)).astype(int)
            if suitable := [each for each in states if self._suits(each, tied)]:
                break
        self.state = suitable[0]
        cue = to_bits(self.state > 0)
        self.setup = self.setup.changed(cue=cue, order="sequential")
        weights = [(f"w({at + 1}, i)", row) for at, row in enumerate(self.couplings / size)]
        rows = [("y(i)", self.state), *weights]
        self.given = {"table": {"rows": [(label, row.tolist()) for label, row in rows]}}
        self.steps = [
            Words(N_("The table shows the state y and two neurons’ weights. Thresholds are 0.")),
            Words(N_("Neuron 1 updates first, then neuron 2. Predict what each will do.")),
        ]
        signs = {"1": "+1", "-1": "−1"}
        self.fields = tuple(
            each
            for n in (1, 2)
            for each in (
                Field(f"net{n}", Words(N_("Net input of neuron {n}"), n=n)),
                Field(f"next{n}", Words(N_("Next value of neuron {n}"), n=n), "choice", signs),
            )
        )

    def _updates(self, state: Numbers) -> list[tuple[int, int]]:
        """Each of the two neurons' sum, and its value afterwards."""
        state, updates = state.copy(), []
        for neuron, row in enumerate(self.couplings):
            total = int(row @ state)
            state[neuron] = np.sign(total) or state[neuron]
            updates.append((total, int(state[neuron])))
        return updates

    def _suits(self, state: Numbers, tied: int) -> bool:
        updates = self._updates(state)
        return updates[tied][0] == 0 and bool(updates[1 - tied][1] != state[1 - tied])

    def check(self, answer: Answer) -> Right:
        size = self.options.neurons
        for neuron, (total, value) in enumerate(self._updates(self.state)):
            n, row = neuron + 1, self.couplings[neuron]
            typed = answer.number(f"net{n}")
            slips = [
                (row @ self.state, N_("Neuron {n} sees the new value that neuron 1 has taken.")),
                (total * size, N_("For neuron {n}, use the weights as they are in the table.")),
                (-total, N_("The net input of neuron {n} has the wrong sign.")),
                (row.sum(), N_("For neuron {n}, multiply each weight by y(i) before you add.")),
            ]
            if not near(typed, total / size):
                hint = next((hint for slip, hint in slips if near(typed, slip / size)), None)
                raise Mistake(
                    hint or N_("For neuron {n}, multiply each weight by its y(i), then add up."),
                    n=n,
                )
            if answer.values[f"next{n}"] != str(value):
                raise Mistake(
                    N_("The net input of neuron {n} is right. Its sign gives the next value.")
                    if total
                    else N_("Neuron {n} meets a tie. What does equation (3) say for net = 0?"),
                    n=n,
                )
        return Right(Words(N_("Right. Now press “One neuron” twice, and watch it happen.")))

    def solve(self) -> list[Answer]:
        values = {}
        for n, (total, value) in enumerate(self._updates(self.state), 1):
            values[f"net{n}"] = f"{total}/{self.options.neurons}" if total else "0"
            values[f"next{n}"] = str(value)
        return [Answer(values)]

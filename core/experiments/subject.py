"""What an experiment is run on: patterns, a rule, dynamics and a seed."""

from collections import OrderedDict
from dataclasses import dataclass, fields, replace
from functools import cached_property
from hashlib import blake2b
from typing import Any

from hopfield_lab.core.activation import Dynamics
from hopfield_lab.core.batch import Recalls, recall_many
from hopfield_lab.core.errors import InputError, check_number, check_whole
from hopfield_lab.core.network import Network
from hopfield_lab.core.patterns import Cells, Numbers, PatternSet
from hopfield_lab.core.presets import RANDOM_SET, preset
from hopfield_lab.core.randomness import MAX_SEED
from hopfield_lab.core.rules import RULES, check_rule, train

MOST_SWEEPS = 1000
KEPT_BYTES = 300_000_000
KEPT_NETWORKS = 64

_networks: OrderedDict[object, Network] = OrderedDict()


@dataclass(frozen=True)
class Subject:
    """The fields are named as in a link to the lab. `given` is the set, if it is not a preset."""

    patterns: str = "lab"
    off: tuple[int, ...] = ()
    rule: str = "hebb"
    degree: int = 3
    threshold: float = 0.0
    self_connections: bool = False
    order: str = "random"
    tie: str = "keep"
    temperature: float = 0.0
    cool_down: int = 0
    max_sweeps: int = 100
    seed: int = 1
    given: PatternSet | None = None

    def check(self) -> None:
        check_rule(self.rule, self.self_connections, self.degree)
        check_number("threshold", self.threshold, -1000, 1000)
        check_whole("max_sweeps", self.max_sweeps, 1, MOST_SWEEPS)
        check_whole("seed", self.seed, 0, MAX_SEED)
        self.dynamics()
        if not self.stored or not set(self.off) <= set(range(len(self.whole_set))):
            raise InputError("off must name patterns of the set, and leave at least one stored.")

    def dynamics(self) -> Dynamics:
        return Dynamics(self.order, self.tie, self.temperature, self.max_sweeps, self.cool_down)

    def with_rule(self, rule: str) -> "Subject":
        diagonal = self.self_connections and RULES[rule].allows_self_connections
        return replace(self, rule=rule, self_connections=diagonal)

    def on_random(self, shape: tuple[int, int], count: int, seed: int) -> "Subject":
        return self.on_preset(f"random-{shape[0]}x{shape[1]}-{count}-{seed % (MAX_SEED + 1)}")

    def on_preset(self, name: str) -> "Subject":
        return replace(self, patterns=name, off=(), given=None)

    @property
    def whole_set(self) -> PatternSet:
        return self.given or preset(self.patterns)

    @cached_property
    def dimensions(self) -> tuple[int, int]:
        """P and N. A random set's name tells them, which spares making it."""
        if self.given is None and (named := RANDOM_SET.fullmatch(self.patterns)):
            return int(named[3]) - len(set(self.off)), int(named[1]) * int(named[2])
        return len(self.stored), self.whole_set.cells[0].size

    @cached_property
    def stored(self) -> list[int]:
        off = set(self.off)
        return [index for index in range(len(self.whole_set)) if index not in off]

    @cached_property
    def names(self) -> list[str]:
        """The stored patterns' names, in the network's order."""
        names = self.whole_set.names
        return [names[index] for index in self.stored]

    def network(self) -> Network:
        """The trained network. A process keeps its latest ones, since each chunk asks again."""
        cells = self.given and (self.given.cells.shape, blake2b(self.given.cells.data).digest())
        learning = (self.rule, self.threshold, self.self_connections)
        key = (cells or self.patterns, self.off, *learning, self.degree)
        network = _networks.pop(key, None) or train(
            self.whole_set.cells[self.stored], *learning, degree=self.degree
        )
        _networks[key] = network
        while (
            len(_networks) > KEPT_NETWORKS
            or sum(each.nbytes for each in _networks.values()) > KEPT_BYTES
        ):
            _networks.popitem(last=False)
        return network

    def recall(self, cues: Cells, trials: Numbers) -> Recalls:
        options = (self.order, self.tie, self.temperature, self.max_sweeps)
        return recall_many(
            self.network(), cues, self.seed, *options, cool_down=self.cool_down, trials=trials
        )

    def setup(self) -> dict[str, Any]:
        return {
            each.name: getattr(self, each.name) for each in fields(self) if each.name != "given"
        }

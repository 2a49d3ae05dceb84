"""The live figures. Each is a few setups to choose between, and a way of showing them."""

from dataclasses import dataclass

from hopfield_lab.core.errors import N_
from hopfield_lab.core.noise import perturb, random_patterns
from hopfield_lab.core.patterns import from_mask, to_bits
from hopfield_lab.core.presets import preset
from hopfield_lab.core.setup import Setup


@dataclass(frozen=True)
class Figure:
    """`shows` may hold "diagram" (instead of the grid), "equations" and "energy"."""

    choices: dict[str, Setup]
    shows: tuple[str, ...] = ()
    speed: float = 15


def _noisy(start: str, pmax: float, patterns: str = "lab", rule: str = "hebb") -> Setup:
    return Setup(patterns=patterns, rule=rule, start=start, pmax1=pmax, pmax2=pmax, seed=1)


def _crowded(count: int, rule: str = "hebb") -> Setup:
    # In this set the first pattern has a few unstable cells by P = 14, as about one in nine has.
    return _noisy("1", 0.85, f"random-12x10-{count}-203", rule)


def figures() -> dict[str, Figure]:
    digits = dict(zip(preset("lab").names, preset("lab").cells, strict=True))
    top_half = to_bits(digits["4"])[:60].ljust(120, "0")
    mixture = from_mask(digits["1"] + digits["2"] + digits["9"] > 0)
    static = Setup(start="", seed=1, cue=to_bits(random_patterns(1, (120,), seed=5)))
    stuck = Setup(patterns="tiny", start="", seed=1, cue="11101")
    return {
        "memory": Figure(
            {
                N_("Noisy"): _noisy("6", 0.75),
                N_("Half covered"): Setup(start="4", seed=1, cue=top_half),
            }
        ),
        "architecture": Figure({"": stuck.changed(start="A", cue="01101")}, ("diagram",), 1),
        "equations": Figure({"": _noisy("2", 0.7)}, ("equations",), 2),
        "hebb": Figure(
            {
                N_("Only “0” is stored"): static.changed(off=tuple(range(1, 8))),
                N_("Only “1” is stored"): static.changed(off=(0, *range(2, 8))),
            },
            speed=25,
        ),
        "energy": Figure({"": _noisy("9", 0.7)}, ("energy",)),
        "order": Figure(
            {
                N_("All at once"): stuck.changed(order="synchronous"),
                N_("One at a time"): stuck,
            },
            ("diagram",),
            1,
        ),
        "spurious": Figure(
            {
                N_("A mixture"): static.changed(cue=to_bits(perturb(mixture, 0.9, 0.9, 1))),
                N_("An inverse"): _noisy("3", 0.2),
            }
        ),
        "capacity": Figure({f"P = {count}": _crowded(count) for count in (5, 14, 40)}),
        "modern": Figure(
            {
                N_("P = 40, dense"): _crowded(40, "dense"),
                N_("Alphabet, Hebb"): _noisy("R", 0.8, "alphabet"),
                N_("Alphabet, exponential"): _noisy("R", 0.8, "alphabet", "exponential"),
            },
            speed=30,
        ),
    }

"""The command-line options that choose a rule and dynamics, named as a Setup's fields are."""

from collections.abc import Callable
from typing import Any

import click

from hopfield_lab.core.dynamics import ORDERS, TIES
from hopfield_lab.core.rules import RULES

OPTIONS: dict[str, dict[str, Any]] = {
    "rule": {"type": click.Choice(list(RULES)), "default": "hebb", "help": "Learning rule."},
    "degree": {"default": 3, "help": "The dense rule's power n."},
    "threshold": {"default": 0.0, "help": "Every neuron's threshold."},
    "self-connections": {"is_flag": True, "help": "Keep the diagonal of the weights."},
    "order": {"type": click.Choice(ORDERS), "default": "random", "help": "Order of updates."},
    "tie": {"type": click.Choice(list(TIES)), "default": "keep", "help": "What net = 0 does."},
    "temperature": {"default": 0.0, "help": "Randomness of each update."},
    "cool-down": {"default": 0, "help": "Sweeps over which the temperature falls to 0."},
    "max-sweeps": {"default": 100, "help": "The lab's `it`."},
}


def network_options(*, without: tuple[str, ...] = ()) -> Callable[[Any], Any]:
    """A decorator that adds the options, but for those that the command defines itself."""

    def decorate(command: Any) -> Any:
        for name, settings in reversed(OPTIONS.items()):
            if name not in without:
                command = click.option(f"--{name}", show_default=True, **settings)(command)
        return command

    return decorate

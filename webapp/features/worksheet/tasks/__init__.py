"""The kinds of task. To add one, subclass Problem and give it an entry here."""

from typing import Any

from hopfield_lab.webapp.features.worksheet.tasks.base import Problem
from hopfield_lab.webapp.features.worksheet.tasks.by_hand import NetInput, Weight
from hopfield_lab.webapp.features.worksheet.tasks.hunts import Cycle, Inverse, Morph, Spurious
from hopfield_lab.webapp.features.worksheet.tasks.measuring import HalfNoise, WhichNoise
from hopfield_lab.webapp.features.worksheet.tasks.overload import Overload
from hopfield_lab.webapp.features.worksheet.tasks.recalling import Energy, Recover
from hopfield_lab.webapp.features.worksheet.tasks.writing import Writing

KINDS: dict[str, type[Problem[Any]]] = {
    "weight": Weight,
    "net_input": NetInput,
    "recover": Recover,
    "energy": Energy,
    "half_noise": HalfNoise,
    "which_noise": WhichNoise,
    "inverse": Inverse,
    "spurious": Spurious,
    "morph": Morph,
    "overload": Overload,
    "cycle": Cycle,
    "writing": Writing,
}

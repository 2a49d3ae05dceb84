"""The science of Hopfield Lab. Importing it needs only NumPy. Read hopfield.py first."""

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.fast.batch import recall_many
from hopfield_lab.core.formats import read_patterns
from hopfield_lab.core.lab import hinit, hrec
from hopfield_lab.core.noise import perturb
from hopfield_lab.core.patterns import PatternSet
from hopfield_lab.core.presets import preset
from hopfield_lab.core.rules import train
from hopfield_lab.core.run import recall
from hopfield_lab.core.verdict import judge

__all__ = [
    "InputError",
    "PatternSet",
    "hinit",
    "hrec",
    "judge",
    "perturb",
    "preset",
    "read_patterns",
    "recall",
    "recall_many",
    "train",
]

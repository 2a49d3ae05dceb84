"""Pattern files in, and patterns, weights and runs out.

A reader from registry.py finds a file's arrays (blocks.py). Those that are patterns (kinds.py) are
grouped by size (groups.py), the ways in which they can be pictures are ranked (choices.py), and
each way becomes a Reading (candidates.py).
"""

from hopfield_lab.core.formats.about import About
from hopfield_lab.core.formats.animation import write_gif
from hopfield_lab.core.formats.blocks import MAX_BYTES
from hopfield_lab.core.formats.candidates import Reading
from hopfield_lab.core.formats.exports import WEIGHT_FORMATS, write_flips, write_weights
from hopfield_lab.core.formats.reading import parse_shape, read_patterns, readings
from hopfield_lab.core.formats.registry import PATTERN_FORMATS, write_patterns

__all__ = [
    "MAX_BYTES",
    "PATTERN_FORMATS",
    "WEIGHT_FORMATS",
    "About",
    "Reading",
    "parse_shape",
    "read_patterns",
    "readings",
    "write_flips",
    "write_gif",
    "write_patterns",
    "write_weights",
]

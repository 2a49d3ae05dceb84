"""Pattern files in, and patterns, weights and runs out.

Reading has three steps. A reader from registry.py finds a file's arrays (blocks.py), equal arrays
are grouped (groups.py), and the ways in which they can be pictures are ranked (choices.py).
"""

from hopfield_lab.core.formats.about import About
from hopfield_lab.core.formats.animation import write_gif
from hopfield_lab.core.formats.blocks import MAX_BYTES
from hopfield_lab.core.formats.exports import WEIGHT_FORMATS, write_flips, write_weights
from hopfield_lab.core.formats.reading import Reading, parse_shape, read_patterns, readings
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

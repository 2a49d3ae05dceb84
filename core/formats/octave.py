"""The text that Octave's `save` writes unless told otherwise, even to a file named .mat."""

import re

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats.blocks import MAX_CELLS, Block, Budget, Numerals, decoding

VARIABLE = re.compile(r"^# name: (.*)\n# type: (.*)\n", re.MULTILINE)
# Half of a heading. Its variable would otherwise be skipped without a word.
BROKEN_HEADING = re.compile(r"^# name: .*$(?!\n# type: )|^(?!# name: ).*\n# type: ", re.MULTILINE)
MATRIX = re.compile(r"(global )?(bool |float |u?int\d+ )?matrix")
SIZE = re.compile(r"# rows: (\d+)\s+# columns: (\d+)\s|# ndims: \d+[ \t]*\n([ \t\d]+)\n")


def is_octave(text: str) -> bool:
    return VARIABLE.search(text[:2000]) is not None


def read_octave(file: str, text: str, budget: Budget) -> list[Block]:
    if broken := BROKEN_HEADING.search(text):
        raise InputError(
            "{file}, line {line}: a variable needs a “# name:” line and then a “# type:” line.",
            file=file,
            line=text.count("\n", 0, broken.start()) + 1,
        )
    parts = VARIABLE.split(text)
    budget.spend(blocks=len(parts) // 3)
    blocks, numerals, line, container = [], Numerals(), parts[0].count("\n") + 1, ""
    for name, kind, body in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        container = container if name == "<cell-element>" else name.strip()
        size = SIZE.match(body)
        if size and MATRIX.fullmatch(kind.strip()):
            cells = body[size.end() :].split("#", 1)[0].split(None, MAX_CELLS)
            budget.spend(cells=len(cells))
            values = numerals.row(cells)
            with decoding(file):
                shape = [int(side) for side in (size[3] or f"{size[1]} {size[2]}").split()[:32]]
                # A plain matrix is written as it looks, and any other array column by column.
                array = values.reshape(shape, order="F" if size[3] else "C")
            lines = [line] if size[3] else range(line + 4, line + 4 + min(shape[0], len(cells)))
            blocks.append(Block(file, container, array, lines, is_variable=True, from_matlab=True))
        line += 2 + body.count("\n")
    return blocks

"""Patterns drawn in characters, such as # and ., with blank lines or names between them."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from hopfield_lab.core.errors import InputError, shown
from hopfield_lab.core.formats.about import CUE_ONLY, FIELDS, About, about_from
from hopfield_lab.core.formats.blocks import Block, Budget, check_even, title_of, without_file_title
from hopfield_lab.core.patterns import MAX_SIDE, Cells, PatternSet

INKS = "#Xx*@█■+"
BACKGROUNDS = ".-_·□░oO"
# Rows may be spaced out, saved by a spreadsheet, or be the strings of a Python list.
PADDING = str.maketrans("", "", " \t\xa0,;|\"'[]")
DRAWN_ROW = re.compile(f"[{re.escape(INKS + BACKGROUNDS)}]+")
NAMED_DRAWING = re.compile(r"^[ \t]*\[.{1,40}\][ \t]*\n[ \t]*[#.]+[ \t]*$", re.MULTILINE)
COMMENT = re.compile(r";|%|//")
FIELD = re.compile(rf";\s*({'|'.join(FIELDS)})\s*(?:=\s*(.*))?")
SAMPLE = 50_000


@dataclass
class _Drawing:
    name: str
    rows: list[str] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    is_cue: bool = False


def is_drawing(text: str) -> bool:
    """Whether more is drawn than is written in numbers. A rule of dashes is not a drawing."""
    sample = text[:SAMPLE]
    rows = [row for row in sample.translate(PADDING).split("\n") if DRAWN_ROW.fullmatch(row)]
    digits = sample.count("1") + sample.count("0")
    mixed = sum(len(row) for row in rows if len(set(row)) > 1)
    return bool(NAMED_DRAWING.search(sample) or mixed > digits or (rows and not digits))


def read_drawings(file: str, text: str, budget: Budget) -> list[Block]:
    ink, background = _pens(text)
    has_headings = NAMED_DRAWING.search(text[:SAMPLE]) is not None
    drawings, fields = [_Drawing("")], dict[str, str]()
    for number, line in enumerate(text.split("\n"), 1):
        row, line, last = line.translate(PADDING), line.strip(), drawings[-1]
        is_heading = has_headings and line.startswith("[") and line.endswith("]")
        if row and not is_heading and not row.strip(ink + background):
            if background not in row and " " in line and background not in text[:SAMPLE]:
                raise InputError(
                    "{file}, line {line}: draw the background with dots, not with spaces.",
                    file=file,
                    line=number,
                )
            budget.spend(cells=len(row))
            last.is_cue |= fields.pop(CUE_ONLY, None) is not None
            last.rows.append(row)
            last.lines.append(number)
            continue
        if not is_heading and row and COMMENT.match(line):
            if said := FIELD.fullmatch(line):
                fields[said[1]] = _unquoted(said[2] or "")
            continue
        is_nearly_row = len(row) > 2 and row.count(ink) + row.count(background) > len(row) / 2
        is_title = is_heading or (not last.rows and background not in row and " " in line)
        if is_nearly_row and not is_title:
            raise _stray(file, number, row, ink, background)
        if last.rows:
            drawings.append(last := _Drawing(""))
        if is_heading or any(map(str.isalnum, row)):
            last.name = title_of(line)
    drawings = _rejoined([drawing for drawing in drawings if drawing.rows])
    budget.spend(blocks=len(drawings))
    blocks = [_block(file, each, ink, about_from(fields, [each.is_cue])) for each in drawings]
    return blocks if has_headings else without_file_title(blocks)


def _unquoted(value: str) -> str:
    """Text is written as in JSON, but a person may leave out the quotes or the backslashes."""
    try:
        return str(json.loads(value)) if value.startswith('"') else value
    except ValueError:
        return value.strip('"')


def _pens(text: str) -> tuple[str, str]:
    """The file's characters for ink and background: the commonest of each kind."""
    rows = text[:SAMPLE].translate(PADDING).split("\n")
    used = Counter("".join(row for row in rows if DRAWN_ROW.fullmatch(row)))
    return max(INKS, key=used.__getitem__), max(BACKGROUNDS, key=used.__getitem__)


def _stray(file: str, line: int, row: str, ink: str, background: str) -> InputError:
    return InputError(
        "{file}, line {line}: {value} is neither ink ({ink}) nor background ({background}).",
        file=file,
        line=line,
        value=shown(row.strip(ink + background)[0]),
        ink=ink,
        background=background,
    )


def _rejoined(drawings: list[_Drawing]) -> list[_Drawing]:
    """Text pasted from a PDF or a web page may have a blank line after every row."""
    if any(len(drawing.rows) > 1 for drawing in drawings):
        return drawings
    joined = drawings[:1]
    for drawing in drawings[1:]:
        if drawing.name or drawing.lines[0] - joined[-1].lines[-1] > 2:
            joined.append(drawing)
        else:
            joined[-1].rows += drawing.rows
            joined[-1].lines += drawing.lines
    return joined


def _block(file: str, drawing: _Drawing, ink: str, about: About) -> Block:
    rows = drawing.rows
    check_even(file, [len(row) for row in rows], drawing.lines)
    codes = np.frombuffer("".join(rows).encode("utf-32-le"), "<u4").reshape(len(rows), -1)
    layout = "picture" if max(codes.shape) <= MAX_SIDE else None
    return Block(file, drawing.name, codes == ord(ink), drawing.lines, layout=layout, about=about)


def draw(cells: Cells) -> list[str]:
    """The rows of one pattern in # and . characters."""
    return [row.tobytes().decode() for row in np.where(cells > 0, b"#", b".")]


def write_drawings(patterns: PatternSet, about: About) -> bytes:
    """Comments at the top speak of the set, and one above a pattern marks it as a cue."""
    lines = [
        f"; {name} = {json.dumps(value, ensure_ascii=False)}"
        for name, value in about.fields().items()
    ]
    lines += [""] if lines else []
    for index, name in enumerate(patterns.names):
        lines += [f"; {CUE_ONLY}"] if index in about.off else []
        lines += [f"[{name}]", *draw(patterns.cells[index]), ""]
    return "\n".join(lines).encode("utf-8-sig")

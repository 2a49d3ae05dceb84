"""Arrays written out in MATLAB, Python, JSON or C. The text is parsed and never run."""

import re
from dataclasses import dataclass, field

import numpy as np

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats.blocks import (
    MAX_CELLS,
    Block,
    Budget,
    Numerals,
    check_even,
    not_a_number,
)
from hopfield_lab.core.patterns import Floats

MAX_DEPTH = 8
CLOSERS = {"[": "]", "(": ")", "{": "}"}
START = re.compile(
    r"(\[|[=:]\s{0,9}[({])[\s({.]{0,200}+([-+−]?\d[\d.e+-]{0,30}+|true|false|np\.\w{1,9}\(\S{1,9}\))"
    r"[\s,;]{1,200}+([-+−]?\d|true|false|np\.)"
    r'|\[\s{0,200}+"-?([01]|\d{1,9}\.\d{1,30})",|\[\[-?[01]\],',
    re.IGNORECASE,
)
STRING_OR_COMMENT = re.compile(r"""("[^"\n]{0,80}"|'[^'\n]')|[%#].*|//.*""")
NUMPY_SCALAR = re.compile(r"np\.(?:u?int|float)\d+\(([^()\n]{1,30})\)")
CONTINUATION = re.compile(r"(?:\.\.\.|\\)[ \t]*+\n")
BRACKET = re.compile(r"[][(){}]")
NUMBER_NEXT = re.compile(r"[\s({]{0,200}+([-+−]?\w{1,9}, ?)?[-+−]?\d")
LOOSE_NUMBER = re.compile(r"(?<![^\s,;])[-+]?\d")
NAME = re.compile(
    r"""(?:["']([^"'\n]+)["']\]?\s*[:=]|\b(\w+)(?:[(\[{][^=\n]*)?\s*(?:=|<-))[^=\n]*\s*\Z"""
)
TRANSPOSE = re.compile(r"((, ?dtype=[\w.]+)?\))?(\.?'|\.T\b|\.transpose\(\))")
TRANSPOSE_CALL = re.compile(r"transpose\((np\.array\()?\Z")
OPEN_CALL = re.compile(r"(\w+)\((?:[^()]|\([^()]*\))*\Z")
CALL = re.compile(r"\b(?!(?:array|asarray|matrix|tensor|transpose)\()\w+\(")
"""Of a function that does more than make an array."""
LONGEST_ARGUMENT = 6
"""A list of up to this many values in a call is a range, a size or a colour."""
JOINED_LINE = "\v"
"""Stands for a line end that does not end a row."""


@dataclass
class _List:
    opener: str
    start: int
    line: int
    children: list["_List"] = field(default_factory=list)
    between: list[str] = field(default_factory=list)
    end: int = 0


def is_literal(text: str) -> bool:
    return START.search(text[:200_000]) is not None


def read_literals(file: str, text: str, budget: Budget) -> list[Block]:
    budget.spend(cells=8 * (text.count('"') + text.count("'") + text.count("np.")))
    text = STRING_OR_COMMENT.sub(r"\1", text)
    text = CONTINUATION.sub(JOINED_LINE, NUMPY_SCALAR.sub(r"\1", text))
    parser = _Parser(file, text, budget)
    is_program = CALL.search(text[:200_000]) is not None
    blocks, previous_end, subscript_end = [], 0, -1
    for node in parser.outermost_lists():
        before = text[max(previous_end, node.start - 100) : node.start]
        if before[-1:].isalnum() or before.endswith(")") or node.start == subscript_end:
            subscript_end = node.end
            continue
        previous_end = node.end
        if not parser.is_numeric(node):
            continue
        budget.spend(blocks=1)
        named = NAME.search(before)
        name = (named[1] or named[2]) if named else ""
        values, lines = parser.array(node, is_outermost=True, is_named=bool(name))
        is_short = values.ndim == 1 and len(values) <= LONGEST_ARGUMENT
        if is_program and is_short and (len(values) <= 2 or _is_argument(text, node)):
            continue
        transposed = TRANSPOSE.match(text, node.end) or TRANSPOSE_CALL.search(before)
        if transposed:
            values, lines = values.T, lines[:1]
        if re.search(r"=\s*[-~]\s*(np\.array\()?\Z", before):
            values = np.where(values == 0, 1, np.where(values == 1, -1, np.abs(values)))
        matlab = bool(transposed) or text.startswith(";", node.end)
        blocks.append(Block(file, name, values, lines, is_variable=bool(name), from_matlab=matlab))
    return blocks


def _is_argument(text: str, node: _List) -> bool:
    call = OPEN_CALL.search(text[max(0, node.start - 200) : node.start])
    return bool(call and CALL.match(call[0]))


class _Parser:
    def __init__(self, file: str, text: str, budget: Budget) -> None:
        self.file, self.text, self.budget = file, text, budget
        self.numerals = Numerals()

    def outermost_lists(self) -> list[_List]:
        text, root = self.text, _List("", 0, 1)
        stack, line, counted, read = [root], 1, 0, 0
        for bracket in BRACKET.finditer(text):
            at, sign = bracket.start(), bracket[0]
            line += _line_ends(text[counted:at])
            counted = at
            self.budget.spend(lines=sign in CLOSERS or len(stack) == 1)
            # Round and curly brackets also make calls and dictionaries.
            is_call = text[at - 1 : at].isalnum()
            if sign == "[" or (sign in CLOSERS and not is_call and NUMBER_NEXT.match(text, at + 1)):
                if len(stack) > MAX_DEPTH:
                    raise InputError(
                        "{file}, line {line}: the brackets are nested too deeply.",
                        file=self.file,
                        line=line,
                    )
                stack[-1].between.append(text[read:at])
                stack[-1].children.append(node := _List(sign, at, line))
                stack.append(node)
                read = at + 1
            elif sign == CLOSERS.get(stack[-1].opener):
                stack[-1].between.append(text[read:at])
                stack.pop().end = read = at + 1
            elif sign == "]":
                raise self._unmatched(line)
        if len(stack) > 1:
            raise self._unmatched(stack[-1].line)
        return root.children

    def _unmatched(self, line: int) -> InputError:
        return InputError(
            "{file}, line {line}: a bracket has no partner.", file=self.file, line=line
        )

    def is_numeric(self, node: _List) -> bool:
        """False for code such as [x1, x2], and true for numbers with a slip among them."""
        if node.children:
            return any(map(self.is_numeric, node.children))
        values = self.numerals.row(re.findall(r"[^\s,;]+", node.between[0][:2000])[:40])
        return bool(2 * np.isnan(values).sum() < len(values))

    def array(
        self, node: _List, is_outermost: bool = False, is_named: bool = False
    ) -> tuple[Floats, list[int]]:
        """The values, and the line of each innermost row."""
        if not node.children:
            return self._matrix(node, is_outermost, is_named)
        if any(LOOSE_NUMBER.search(text) for text in node.between):
            raise InputError(
                "{file}, line {line}: this list mixes numbers and lists. Is a bracket missing?",
                file=self.file,
                line=node.line,
            )
        parts = [self.array(child) for child in node.children]
        starts = [child.line for child in node.children]
        check_even(self.file, [len(values) for values, _ in parts], starts)
        check_even(self.file, [values.size for values, _ in parts], starts)
        stacked = np.stack([values.reshape(parts[0][0].shape) for values, _ in parts])
        return stacked, [line for _, lines in parts for line in lines]

    def _matrix(self, node: _List, is_outermost: bool, is_named: bool) -> tuple[Floats, list[int]]:
        """In MATLAB a line end starts a row. In Python it follows a comma, and means nothing."""
        text = node.between[0]
        has_rows = ";" in text or (is_outermost and not re.search(r",[ \t]*+\n\s*+\S", text))
        self.budget.spend(lines=text.count(";"))
        rows, lines, line = [], [], node.line
        for piece in re.split(r"(?<=[;\n])", text) if has_rows else [text]:
            if cells := piece.replace(",", " ").replace(";", " ").split(None, MAX_CELLS):
                self.budget.spend(cells=len(cells))
                rows.append(values := self.numerals.row(cells))
                lines.append(line)
                if np.isnan(values).any():
                    word = cells[int(np.isnan(values).argmax())]
                    raise not_a_number(self.file, line + _line_ends(piece.split(word)[0]), word)
            line += _line_ends(piece)
        lengths = [len(row) for row in rows]
        # NumPy prints a long vector without commas, in lines of up to 75 characters.
        is_printed = not is_named and ";" not in text and 70 <= text.find("\n") <= 75
        if len(rows) < 2 or is_printed:
            return np.concatenate([*rows, []]), [node.line]
        check_even(self.file, lengths, lines)
        return np.stack(rows), lines


def _line_ends(text: str) -> int:
    return text.count("\n") + text.count(JOINED_LINE)

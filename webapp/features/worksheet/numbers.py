"""Numbers as students type them: 0.6, 0,6, 3/5 or 60%."""

import re

from hopfield_lab.core.errors import InputError, shown

DECIMAL = r"[+-]?(?:\d{1,12}(?:\.\d{0,20})?|\.\d{1,20})"
NUMBER = re.compile(rf"({DECIMAL}) ?(?:/ ?({DECIMAL})|(%))?", re.ASCII)
SIGNS = str.maketrans(",−–⁄÷", ".--//")


def read_number(text: str, *, is_share: bool = False) -> float:
    """A share cannot exceed 1, so for one a bare 40 means 40%."""
    tidy = re.sub(r"(?<=[+-]) ", "", " ".join(text.translate(SIGNS).split()))
    match = NUMBER.fullmatch(tidy)
    if not match or float(match[2] or 1) == 0:
        raise InputError(
            "{text} is not a number. Write it like 0.4, 0,4, 2/5 or 40%.", text=shown(text)
        )
    value = float(match[1]) / float(match[2] or 1)
    return value / 100 if match[3] or (is_share and value > 1) else value

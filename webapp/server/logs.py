"""The operator's log, on standard error.

It holds no name, address, cookie, link or password, unless --debug asks for whole errors.
"""

import logging
import traceback
from typing import Any

from flask import Flask, request

# These describe the program. Any other error's text may quote what a user typed.
QUOTABLE = (AttributeError, ImportError, IndexError, NameError, TypeError, ArithmeticError)


class Discreet(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # another handler may have written it out in full
        return super().format(record)

    def formatException(self, exc_info: Any) -> str:
        error = exc_info[1]
        parts: list[str] = []
        while error is not None and len(parts) < 5:
            text = str(error) if isinstance(error, QUOTABLE) else getattr(error, "strerror", None)
            frames = "".join(traceback.format_tb(error.__traceback__))
            name = type(error).__name__
            parts.append(f"Traceback:\n{frames}{name}: {text or '(its text is not logged)'}")
            error = error.__cause__
        return "\nCaused by:\n".join(parts)


def start(*, verbose: bool, debug: bool) -> None:
    handler = logging.StreamHandler()
    formatter = logging.Formatter if debug else Discreet
    handler.setFormatter(formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    # Only ours: the libraries would log every message's content.
    logging.getLogger("hopfield_lab.webapp").setLevel(logging.INFO if verbose else logging.WARNING)


class DiscreetFlask(Flask):
    def log_exception(self, exc_info: Any) -> None:
        """Name the route, since the path itself may hold a class's code or a teacher's link."""
        self.logger.error("%s %s failed", request.method, request.url_rule, exc_info=exc_info)

"""The command-line options that choose a set of patterns."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from hopfield_lab.core.errors import InputError, shown
from hopfield_lab.core.formats import read_patterns
from hopfield_lab.core.formats.layouts import ORDERS
from hopfield_lab.core.patterns import PatternSet
from hopfield_lab.core.presets import PRESETS, is_preset, preset

shape_option = click.option(
    "--shape", metavar="ROWSxCOLS", help="The size of a pattern, if the file does not say."
)
order_type = click.Choice(ORDERS, case_sensitive=False)
ORDER_HELP = "How the file's values fill a pattern: rows (NumPy) or columns (MATLAB)."


def pattern_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Adds --patterns, --shape and --file-order, and passes `patterns`, a PatternSet."""

    @click.option(
        "--patterns",
        default="lab",
        show_default=True,
        metavar="PRESET_OR_FILE",
        help=f"A file, or {', '.join(PRESETS)} or random-ROWSxCOLS-COUNT-SEED.",
    )
    @shape_option
    @click.option("--file-order", type=order_type, help=ORDER_HELP)
    @wraps(command)
    def with_patterns(
        *args: Any, patterns: str, shape: Any, file_order: str | None, **options: Any
    ) -> Any:
        return command(*args, patterns=_load(patterns, shape, file_order), **options)

    return with_patterns


def _load(source: str, shape: Any, order: str | None) -> PatternSet:
    if is_preset(source):
        return preset(source)
    if not Path(source).exists():
        raise InputError(
            "{name} is neither a file nor a preset ({presets}).",
            name=shown(source),
            presets=", ".join(PRESETS),
        )
    try:
        return read_patterns(source, shape, order)
    except InputError as error:
        if error.code != "ambiguous":
            raise
        raise click.ClickException(
            f"{error}\nUse --shape and --file-order, or see the readings and convert the file "
            "with: hopfield-lab patterns FILE"
        ) from error

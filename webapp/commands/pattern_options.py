"""The command-line options that choose a set of patterns."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from hopfield_lab.core.errors import InputError, shown
from hopfield_lab.core.formats import About
from hopfield_lab.core.formats.layouts import ORDERS
from hopfield_lab.core.formats.reading import certain_reading, load_files
from hopfield_lab.core.patterns import PatternSet
from hopfield_lab.core.presets import PRESETS, is_preset, preset
from hopfield_lab.core.rules import RULES
from hopfield_lab.webapp.commands.name import COMMAND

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
        found, about = _load(patterns, shape, file_order)
        _note_differences(found, about, options)
        return command(*args, patterns=found, **options)

    return with_patterns


def _load(source: str, shape: Any, order: str | None) -> tuple[PatternSet, About]:
    if is_preset(source):
        return preset(source), About()
    if not Path(source).exists():
        raise InputError(
            "{name} is neither a file nor a preset ({presets}).",
            name=shown(source),
            presets=", ".join(PRESETS),
        )
    try:
        reading = certain_reading(load_files([source]), shape=shape, order=order)
    except InputError as error:
        if error.code != "ambiguous":
            raise
        raise click.ClickException(
            f"{error}\nUse --shape and --file-order, or see the readings and convert the file "
            f"with: {COMMAND} patterns FILE"
        ) from error
    return reading.patterns, reading.about


def _note_differences(patterns: PatternSet, about: About, options: dict[str, Any]) -> None:
    """The page would train an exported set by its own rule, and without its cues."""
    if about.rule:
        saved: dict[str, object] = {"rule": about.rule}
        if about.degree and RULES[about.rule].takes_degree:
            saved["degree"] = about.degree
        if any(options.get(name) != value for name, value in saved.items()):
            flags = " ".join(f"--{name} {value}" for name, value in saved.items())
            click.echo(f"To use the rule that this set was saved with, give {flags}.", err=True)
    if cues := ", ".join(patterns.names[index] for index in about.off):
        click.echo(f"The file has cues, which are stored here too: {cues}.", err=True)

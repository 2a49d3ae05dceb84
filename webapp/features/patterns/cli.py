"""hopfield-lab patterns: show a pattern file, or convert it."""

import shutil
from pathlib import Path
from typing import Any

import click

from hopfield_lab.core.errors import InputError
from hopfield_lab.core.formats import PATTERN_FORMATS, About, readings, write_patterns
from hopfield_lab.core.formats.candidates import FITS
from hopfield_lab.core.formats.drawings import draw
from hopfield_lab.core.formats.layouts import LAYOUTS
from hopfield_lab.core.formats.reading import File, certain_reading, load_files
from hopfield_lab.core.formats.registry import format_of
from hopfield_lab.core.patterns import PatternSet
from hopfield_lab.core.presets import is_preset, preset
from hopfield_lab.webapp.commands.pattern_options import ORDER_HELP, order_type, shape_option

PREVIEWS = 4
GAP = "   "


@click.command("patterns")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@shape_option
@click.option("--order", type=order_type, help=ORDER_HELP)
@click.option("--variable", metavar="NAME[,NAME]", help="The variables that hold the patterns.")
@click.option("--layout", type=click.Choice(LAYOUTS), help="Where the patterns lie in an array.")
@click.option("--fit", type=click.Choice(list(FITS)), help="How large pictures fit the grid.")
@click.option("--threshold", type=float, help="Grey cells darker than this (0 to 1) are ink.")
@click.option("--invert", is_flag=True, help="Swap ink and background.")
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write a .txt, .csv, .mat or .png file.",
)
@click.option(
    "--format",
    "format_name",
    type=click.Choice(list(PATTERN_FORMATS)),
    help="Write this format, to standard output if there is no --output.",
)
def patterns_command(
    files: tuple[str, ...], output: Path | None, format_name: str | None, **options: Any
) -> None:
    """Show or convert the patterns in files, or in a preset."""
    patterns, about = _read(files, options)
    if output:
        content = write_patterns(patterns, format_name or format_of(output.name), about)
        try:
            output.write_bytes(content)
        except OSError as error:
            raise click.FileError(str(output), error.strerror) from error
        click.echo(f"Wrote {_summary(patterns)} to {output}.")
    elif format_name:
        click.echo(write_patterns(patterns, format_name, about), nl=False)
    else:
        summary = "\n".join([_summary(patterns), *_described(patterns, about)])
        click.echo("\n\n".join([summary, *_strips(patterns)]))


def _read(files: tuple[str, ...], options: dict[str, Any]) -> tuple[PatternSet, About]:
    if len(files) == 1 and is_preset(files[0]):
        if any(options.values()):
            raise click.UsageError("A preset takes only --output and --format.")
        return preset(files[0]), About()
    loaded = load_files(files)
    try:
        reading = certain_reading(loaded, **options)
    except InputError as error:
        if error.code == "ambiguous":
            _preview(loaded, options)
        raise
    if reading.fit and reading.order and not options["order"]:
        click.echo(f"Filled by {reading.order}. If they look transposed, give --order.", err=True)
    return reading.patterns, reading.about


def _preview(files: list[File], options: dict[str, Any]) -> None:
    """The likeliest readings, each under the options that choose it."""
    found = readings(files, **options)[:PREVIEWS]
    for reading in found:
        flags = "--shape {rows}x{cols}".format(**reading.values)
        if reading.order:
            flags += f" --order {reading.order}"
        if len({each.layout for each in found}) > 1:
            flags += f" --layout {reading.layout}"
        if reading.fit not in (None, "whole"):
            flags += f" --fit {reading.fit}"
        if len({each.variable for each in found}) > 1:
            flags += f" --variable {','.join(reading.variables)}"
        label = reading.label.format(**reading.values)
        click.echo(f"{flags}\n{label}\n{_strips(reading.patterns)[0]}\n", err=True)


def _summary(patterns: PatternSet) -> str:
    rows, cols = patterns.shape
    return f"{len(patterns)} pattern{'s' * (len(patterns) > 1)} of {rows}×{cols} (rows × columns)"


def _described(patterns: PatternSet, about: About) -> list[str]:
    cues = ", ".join(patterns.names[index] for index in about.off)
    title = "".join(filter(str.isprintable, about.title))  # a terminal obeys control characters
    said = {"Title": title, "Rule": about.rule, "Degree": about.degree, "Cue only": cues}
    return [f"{name}: {value}" for name, value in said.items() if value]


def _strips(patterns: PatternSet) -> list[str]:
    """The patterns under their names, as many side by side as the terminal holds."""
    width = max(patterns.shape[1], *map(len, patterns.names))
    across = max(1, shutil.get_terminal_size().columns // (width + len(GAP)))
    cards = [
        [name, *draw(cells)] for name, cells in zip(patterns.names, patterns.cells, strict=True)
    ]
    return [
        "\n".join(
            GAP.join(text.ljust(width) for text in row).rstrip()
            for row in zip(*cards[start : start + across], strict=True)
        )
        for start in range(0, len(cards), across)
    ]

"""hopfield-lab experiment NAME. Each experiment's options come from its parameters."""

import sys
from typing import Any

import click

from hopfield_lab.core.experiments import BUDGET, EXPERIMENTS, run_experiment
from hopfield_lab.core.experiments.parameters import Parameter
from hopfield_lab.core.spreadsheet import spreadsheet
from hopfield_lab.webapp.commands.network_options import network_options
from hopfield_lab.webapp.commands.pattern_options import pattern_options


@click.group()
def experiment_command() -> None:
    """Run an experiment: CSV on standard output, progress on standard error."""


def _option(name: str, parameter: Parameter) -> click.Option:
    default = parameter.default
    described = {
        "share": ", from 0 to 1",
        "choice": f": {', '.join(parameter.choices)}",
        "choices": f": any of {', '.join(parameter.choices)}, joined by commas",
        "pattern": ", by name",
    }.get(parameter.kind, "")
    shown = ",".join(default) if isinstance(default, tuple) else str(default)
    return click.Option(
        [f"--{name.replace('_', '-')}"],
        type=parameter.number_type or str,
        show_default=shown or False,
        help=f"{parameter.label}{described}.",
    )


def _add_command(name: str) -> None:
    kind = EXPERIMENTS[name]
    settings: list[click.Parameter] = [_option(*each) for each in kind.parameters.items()]

    @experiment_command.command(name, help=kind.question, params=settings)
    @click.option("--seed", default=1, show_default=True, help="The same seed, the same numbers.")
    @pattern_options
    @network_options()
    @click.option("--budget", default=BUDGET, show_default=True, help="Most seconds of computing.")
    def command(**options: Any) -> None:
        given = {key: value for key, value in options.items() if value is not None}
        result = run_experiment(name, progress=_show_progress, **given)
        table = spreadsheet([kind.columns, *(row.values() for row in result.rows)])
        # Programs read standard output, and would take the byte-order mark for part of a name.
        click.echo(table.decode("utf-8-sig").replace("\r\n", "\n"), nl=False)


def _show_progress(done: int, total: int) -> None:
    if done == total or sys.stderr.isatty():
        rewind = "\r" if sys.stderr.isatty() else ""
        click.echo(f"{rewind}{done:,} of {total:,} trials", err=True, nl=done == total)


for _name in EXPERIMENTS:
    _add_command(_name)

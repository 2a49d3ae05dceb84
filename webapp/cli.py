"""The hopfield-lab command. Each subcommand lives with its feature and loads only when called."""

import io
import os
import sys
from pkgutil import resolve_name
from typing import Any

import click
from click.core import ParameterSource

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.commands import debug
from hopfield_lab.webapp.config import Config, server_options
from hopfield_lab.webapp.storage.default_folder import DEFAULT_DATA, with_earlier_data

COMMANDS = {
    "recall": "hopfield_lab.webapp.features.lab.cli:recall_command",
    "patterns": "hopfield_lab.webapp.features.patterns.cli:patterns_command",
    "experiment": "hopfield_lab.webapp.features.experiments.cli:experiment_command",
    "classes": "hopfield_lab.webapp.features.classroom.cli:classes_command",
    "backup": "hopfield_lab.webapp.commands.backup:backup_command",
    "restore": "hopfield_lab.webapp.commands.backup:restore_command",
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return resolve_name(COMMANDS[cmd_name]) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, invoke_without_command=True)
@server_options
@click.version_option(package_name="hopfield-lab", prog_name="hopfield-lab")
@click.pass_context
def main(ctx: click.Context, /, **options: Any) -> None:
    """Teach and learn Hopfield networks. With no command, serves the lab."""
    # Windows would write a redirected "ș" or "−" in a code page that lacks it.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    if ctx.get_parameter_source("data") is ParameterSource.DEFAULT:
        options["data"] = with_earlier_data(DEFAULT_DATA)
    ctx.obj = Config(**options)
    if ctx.invoked_subcommand is None:
        _serve(ctx.obj)


def _serve(config: Config) -> None:
    if config.debug:
        if debug.IS_CHILD not in os.environ:
            return debug.serve_and_reload()
        debug.stop_with_parent()
    from hopfield_lab.webapp.commands.serve import launch

    return launch(config)

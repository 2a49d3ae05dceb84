"""hopfield-lab backup: a copy of the data folder that is whole, even while the server writes."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import click

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.config import OPTIONS, Config
from hopfield_lab.webapp.db import FILE_NAME
from hopfield_lab.webapp.security import KEY_FILE


@click.command("backup")
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--data", type=OPTIONS["data"]["type"], help="The server's data folder.")
@click.pass_obj
def backup_command(config: Config, folder: Path, data: Path | None) -> None:
    """Copy all classes and pattern sets into a new FOLDER, which --data can serve."""
    data = data or config.data
    if config.database:
        raise InputError("With --database, make backups with PostgreSQL’s pg_dump.")
    if not (data / FILE_NAME).exists():
        raise InputError("There is nothing to back up in {folder}.", folder=data)
    if folder.exists():
        raise InputError("{folder} exists already. Name a new folder.", folder=folder)
    try:
        folder.mkdir(mode=0o700, parents=True)
        with closing(sqlite3.connect(data / FILE_NAME)) as database:
            database.execute("VACUUM INTO ?", [str(folder / FILE_NAME)])
        if (data / KEY_FILE).exists():
            shutil.copy(data / KEY_FILE, folder)
    except (OSError, sqlite3.Error) as error:
        shutil.rmtree(folder, ignore_errors=True)  # half a backup would pass for a whole one
        raise InputError("The backup failed: {cause}.", cause=str(error)) from error
    click.echo(f"Saved in {folder}")

"""Where the data is when --data is not given."""

import os
from pathlib import Path

import click
from platformdirs import user_data_path

APP_DATA = user_data_path("hopfield-lab", appauthor=False)
# The Microsoft Store's Python diverts new files in AppData to its own package, and they are
# deleted with it. The home folder is not diverted.
DEFAULT_DATA = Path.home() / ".hopfield-lab" if os.name == "nt" else APP_DATA
STORE_PACKAGES = "Packages/PythonSoftwareFoundation.Python.*/LocalCache/Local"


def with_earlier_data(folder: Path, earlier: Path = APP_DATA) -> Path:
    """The folder to use, after moving in the data that release 0.1 kept in AppData."""
    if folder.exists():
        return folder
    places = [*earlier.parent.glob(f"{STORE_PACKAGES}/{earlier.name}"), earlier]
    databases = [file for place in places for file in place.glob("lab.sqlite*")]
    if not databases:
        return folder
    latest = max(databases, key=lambda file: file.stat().st_mtime).parent
    try:
        latest.rename(folder)
    except OSError as error:
        click.echo(f"Could not move the data from {latest} to {folder}: {error.strerror}", err=True)
        return latest
    click.echo(f"Moved the data from {latest} to {folder}", err=True)
    return folder

"""Starting the server from the command line."""

import io
import logging
import sqlite3
import threading
import webbrowser
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from pathlib import Path

import click
import segno
from flask import Flask

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.config import Config
from hopfield_lab.webapp.server import event_loop, logs
from hopfield_lab.webapp.server.housekeeping import Housekeeping
from hopfield_lab.webapp.sockets.hub import Hub
from hopfield_lab.webapp.storage import data_folder, db_file
from hopfield_lab.webapp.storage.server_key import ServerKey
from hopfield_lab.webapp.web import services
from hopfield_lab.webapp.web.addresses import EVERY_INTERFACE, http_url, is_loopback, shared_urls

log = logging.getLogger(__name__)


def launch(config: Config) -> None:
    logs.start(verbose=config.verbose, debug=config.debug)
    with ExitStack() as held:
        try:
            # Workers keep nothing in the folder, so they may share one.
            if not config.database:
                held.enter_context(data_folder.locked(config.data))
            listener = held.enter_context(
                closing(event_loop.Listener(config.listen_host, config.port))
            )
            config = replace(config, port=listener.port)
            if not config.database:
                data_folder.note_address(config.data, _own_url(config))
                _set_foreign_log_aside(config.data)
            app = create_app(config)
        except data_folder.InUse as other:
            raise _already_running(config, other.address) from None
        except OSError as error:
            raise InputError(
                "Cannot use the data folder {folder}: {cause}. Choose another with --data.",
                folder=config.data,
                cause=error.strerror,
            ) from error
        hub: Hub = app.extensions["hub"]
        hub.listener = listener
        held.callback(stop, hub)
        event_loop.spawn(hub.clock.run_forever)
        event_loop.spawn(Housekeeping(hub).run_forever)
        event_loop.serve(listener, app, lambda: _announce(config, app))
    click.echo("Stopped.")


def _own_url(config: Config) -> str:
    host = "localhost" if config.listen_host in EVERY_INTERFACE else config.listen_host
    return http_url(host, config.port)


def _already_running(config: Config, address: str) -> InputError:
    if not address:
        return InputError(
            "Another Hopfield Lab is using {folder}. Try again in a moment.", folder=config.data
        )
    if not config.no_browser:
        webbrowser.open(address)
    return InputError(
        "Hopfield Lab is already running at {address}, with its data in {folder}. "
        "To start it with other options, first stop it with Ctrl-C.",
        address=address,
        folder=config.data,
    )


def _set_foreign_log_aside(folder: Path) -> None:
    """After a crash, someone may have copied a backup over the database and left the old log."""
    with suppress(sqlite3.Error):  # opening the database meets this again, and explains it
        if db_file.has_foreign_log(folder / data_folder.FILE_NAME):
            kept = data_folder.set_aside(folder, data_folder.SIDE_FILES)
            log.warning("The database file was replaced. The earlier one’s log is now in %s", kept)


def stop(hub: Hub) -> None:
    """Save what is still in memory, and leave all of the database in its one file."""
    for step in (*hub.at_shutdown, hub.db.scrub, hub.db.close):
        try:
            step()
        except InputError as error:
            log.warning("%s", error)
        except Exception:
            log.exception("Stopping went wrong")


def _print_qr(address: str) -> None:
    drawn = io.StringIO()
    segno.make_qr(address).terminal(drawn, compact=True, border=2)
    for line in drawn.getvalue().splitlines():
        # Its light squares are the characters, so on a white terminal it would be a negative.
        click.secho(line, fg="bright_white", bg="black")


def _announce(config: Config, app: Flask) -> None:
    click.echo(f"Hopfield Lab is running at {_own_url(config)}")
    if not config.database:
        click.echo(f"Its data is in {config.data.absolute()}")
    if urls := shared_urls(config):
        click.secho(f"Students open {urls[0]}", bold=True)
        _print_qr(urls[0])
        if len(urls) > 1:
            click.echo(f"If they cannot, try {' or '.join(urls[1:])}")
    elif config.debug:
        click.echo("Only this computer can open it. It starts again when you edit a file.")
    elif is_loopback(config.listen_host):
        click.echo('Only this computer can open it, until you press "Let students in" in a class.')
    else:
        click.echo("This computer is on no network, so students cannot reach it yet.")
    if config.is_behind_proxy and not config.passphrase:
        click.echo(
            f"The passphrase for starting a class is {services.get(ServerKey, app).passphrase()}"
        )
    click.echo("Press Ctrl-C to stop.")
    if not config.no_browser:
        # A text browser would block until it quits.
        threading.Thread(target=webbrowser.open, args=(_own_url(config),), daemon=True).start()

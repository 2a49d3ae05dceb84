"""Starting the server from the command line."""

import threading
import webbrowser
from dataclasses import replace

import click
import segno

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp import logs, server
from hopfield_lab.webapp.addresses import EVERY_INTERFACE, http_url, is_loopback, shared_urls
from hopfield_lab.webapp.app import create_app
from hopfield_lab.webapp.caretaker import Caretaker
from hopfield_lab.webapp.config import Config


def launch(config: Config) -> None:
    logs.start(verbose=config.verbose)
    listener = server.listen(config.listen_host, config.port)
    config = replace(config, port=listener.getsockname()[1])
    try:
        app = create_app(config)
    except OSError as error:
        raise InputError(
            "Cannot use the data folder {folder}: {cause}. Choose another with --data.",
            folder=config.data,
            cause=error.strerror,
        ) from error

    host = "localhost" if config.listen_host in EVERY_INTERFACE else config.listen_host
    own_url = http_url(host, config.port)
    _announce(config, own_url)
    if not config.no_browser:
        # A text browser would block until it quits.
        threading.Thread(target=webbrowser.open, args=(own_url,), daemon=True).start()
    server.spawn(app.extensions["hub"].clock.run_forever)
    server.spawn(Caretaker(app.extensions["hub"]).run_forever)
    server.serve(listener, app)
    click.echo("Stopped.")


def _announce(config: Config, own_url: str) -> None:
    click.echo(f"Hopfield Lab is running at {own_url}")
    if urls := shared_urls(config):
        click.secho(f"Students open {urls[0]}", bold=True)
        segno.make_qr(urls[0]).terminal(compact=True, border=2)
        if len(urls) > 1:
            click.echo(f"If they cannot, try {' or '.join(urls[1:])}")
    elif is_loopback(config.listen_host):
        click.echo("Only this computer can open it. To let students in, start it with --share.")
    else:
        click.echo("This computer is on no network, so students cannot reach it yet.")
    click.echo("Press Ctrl-C to stop.")

"""The server's settings, from the command line or from HOPFIELD_LAB_* variables."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.storage.default_folder import DEFAULT_DATA

THIS_COMPUTER, EVERYWHERE = "127.0.0.1", "0.0.0.0"


@dataclass(frozen=True)
class Config:
    port: int = 8000
    share: bool = False
    host: str | None = None
    public_url: str | None = None
    data: Path = DEFAULT_DATA
    no_browser: bool = False
    passphrase: str | None = field(default=None, repr=False)
    capacity: int | None = None
    database: str | None = field(default=None, repr=False)
    redis: str | None = field(default=None, repr=False)
    proxies: int = 0
    verbose: bool = False
    debug: bool = False

    def __post_init__(self) -> None:
        # These messages leave the address out, since it may hold a password.
        if self.database and not _is_address(self.database, "postgresql", "postgres"):
            raise InputError("--database must look like postgresql://user:password@host/name.")
        if self.redis and not _is_address(self.redis, "redis", "rediss", "unix"):
            raise InputError("--redis must look like redis://:password@host:6379.")
        if self.redis and not self.database:
            raise InputError("--redis needs --database too, or workers would not share classes.")
        if self.public_url is not None:
            _check_public_url(self.public_url)
        # "Let students in" makes a new Config, so this refuses that too.
        is_private = self.listen_host in (THIS_COMPUTER, "localhost", "::1")
        if self.debug and (not is_private or self.public_url or self.proxies or self.redis):
            raise InputError(
                "With --debug the lab serves this computer alone, since whole errors can put "
                "students’ names in the log. To let others in, start it without --debug."
            )

    @property
    def listen_host(self) -> str:
        return self.host or (EVERYWHERE if self.share else THIS_COMPUTER)

    @property
    def is_behind_proxy(self) -> bool:
        """A --public-url may also be just another name for a server that is shared."""
        if self.proxies or self.public_url is None:
            return self.proxies > 0
        public = urlsplit(self.public_url)
        is_direct = public.scheme == "http" and (public.port or 80) == self.port
        return not (is_direct and self.listen_host != THIS_COMPUTER)


def _check_public_url(text: str) -> None:
    with suppress(ValueError):
        parts = urlsplit(text)
        is_web = parts.scheme in ("http", "https") and parts.port != 0
        if is_web and parts.hostname and not parts.query:
            return
    raise InputError("--public-url must look like https://lab.example.edu/hopfield.")


def _is_address(text: str, *schemes: str) -> bool:
    """With a bare @ or / in a password, part of it would be taken for the host, and logged."""
    scheme, _, rest = text.partition("://")
    return scheme in schemes and not set(rest.rpartition("@")[0]) & set("@/?#")


OPTIONS: dict[str, dict[str, Any]] = {
    "port": {"type": click.IntRange(0, 65535), "default": 8000, "help": "Port to serve on."},
    "share": {"is_flag": True, "help": "Serve the local network too, and print a QR code."},
    "host": {"help": "Address to listen on, instead of the one that --share implies."},
    "public-url": {"help": "The address that students use, if not this computer's own."},
    "data": {
        "type": click.Path(file_okay=False, path_type=Path),
        "default": DEFAULT_DATA,
        "help": "Folder for classes and pattern sets.",
    },
    "no-browser": {"is_flag": True, "help": "Do not open the page."},
    "passphrase": {
        "help": "Only those who know this can create a class. Without it, only this computer can."
    },
    "capacity": {
        "type": click.IntRange(1),
        "help": "Open tabs at which the lab is full. By default, as many as it keeps up with.",
    },
    "database": {"metavar": "URL", "help": "Keep everything in this PostgreSQL database."},
    "redis": {"metavar": "URL", "help": "Share classes with other workers through this Redis."},
    "proxies": {
        "type": click.IntRange(0, 9),
        "default": 0,
        "help": "How many proxies in front to trust for X-Forwarded-For and X-Forwarded-Proto.",
    },
    "verbose": {"is_flag": True, "help": "Log the server's load every minute."},
    "debug": {"is_flag": True, "help": "For developers: reload edited files, log whole errors."},
}


def server_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for name, settings in reversed(OPTIONS.items()):
        variable = "HOPFIELD_LAB_" + name.upper().replace("-", "_")
        option = click.option(f"--{name}", envvar=variable, show_default=True, **settings)
        command = option(command)
    return command

"""The data folder's files, and the lock that lets one server at a time use them."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock, Timeout

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.commands.name import COMMAND

FILE_NAME = "lab.sqlite"
SIDE_FILES = tuple(FILE_NAME + ending for ending in ("-wal", "-shm", "-journal"))
"""What SQLite keeps beside an open database, and leaves there in a crash."""
KEY_FILE = "signing.key"
"""Where release 0.1 kept the signing key."""
STORED_FILES = (FILE_NAME, *SIDE_FILES, KEY_FILE)
LOCK_FILE = "server.lock"
ADDRESS_FILE = "server.address"
PRIVATE_FILE = 0o600
PRIVATE_FOLDER = 0o700
NETWORK_PATH = re.compile(r"\\\\(?![?.]\\(?!UNC\\))")
r"""\\server\share or \\?\UNC\server\share, but not the local \\?\C:\."""


class InUse(Exception):
    """Another process has the folder. `address` is where it serves, or "" if it does not yet."""

    def __init__(self, address: str) -> None:
        self.address = address


def refuse_network(folder: Path) -> None:
    """SQLite's log needs shared memory and sound locks, which a network drive does not promise."""
    # resolve() turns a mapped drive into its share.
    if any(NETWORK_PATH.match(str(path)) for path in (folder.absolute(), folder.resolve())):
        raise InputError(
            "{folder} is on a network drive, where the database could be damaged. Choose a folder "
            "on this computer with --data. To keep a copy on the drive, use: {command} backup",
            code="server",
            folder=folder,
            command=COMMAND,
        )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system lifts the lock when its process ends, so a crash leaves nothing to clear up."""
    refuse_network(folder)
    folder.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
    lock = FileLock(folder / LOCK_FILE, timeout=0, mode=PRIVATE_FILE)
    try:
        held = lock.acquire()
    except Timeout:
        address = ""
        with suppress(OSError):
            address = (folder / ADDRESS_FILE).read_text()
        raise InUse(address) from None
    with held:
        (folder / ADDRESS_FILE).unlink(missing_ok=True)
        yield


def note_address(folder: Path, address: str) -> None:
    """For a second launch to open. A full disk must not stop the first."""
    with suppress(OSError):
        (folder / ADDRESS_FILE).touch(PRIVATE_FILE)
        (folder / ADDRESS_FILE).write_text(address)


def make_private(folder: Path) -> None:
    """SQLite gives new side files the database's mode. The folder itself may not be only ours."""
    folder.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
    if not (folder / FILE_NAME).exists():
        (folder / FILE_NAME).touch(PRIVATE_FILE)
    for name in STORED_FILES:
        with suppress(OSError):  # it is not there, or its disk has no modes
            (folder / name).chmod(PRIVATE_FILE)


def dated_folder(parent: Path, word: str) -> Path:
    """A new private folder, named as in replaced-2026-03-02-1415-k3x9w0_q."""
    parent.mkdir(mode=PRIVATE_FOLDER, parents=True, exist_ok=True)
    return Path(mkdtemp(prefix=time.strftime(f"{word}-%Y-%m-%d-%H%M-"), dir=parent))


def set_aside(folder: Path, names: Iterable[str]) -> Path | None:
    """Move those of the files that exist into a folder of their own, and return it.

    All move or none: Windows refuses to move a file that another program has open.
    """
    if not (present := [name for name in names if (folder / name).exists()]):
        return None
    kept = dated_folder(folder, "replaced")
    try:
        for name in present:
            (folder / name).rename(kept / name)
    except OSError:
        for file in list(kept.iterdir()):
            file.rename(folder / file.name)
        kept.rmdir()
        raise
    return kept

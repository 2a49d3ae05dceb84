"""The secret that tells this installation from any other. A backup of the database has it."""

import hashlib
import secrets
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Text, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from hopfield_lab.core.errors import InputError
from hopfield_lab.webapp.storage.data_folder import KEY_FILE
from hopfield_lab.webapp.storage.db import Base, Database


class StoredKey(Base):
    __tablename__ = "signing_key"

    key: Mapped[str] = mapped_column(Text, primary_key=True)


class ServerKey:
    def __init__(self, db: Database, folder: Path) -> None:
        self._db = db
        self._key = secrets.token_hex(32)
        self._is_stored = False
        with suppress(OSError):
            self._key = (folder / KEY_FILE).read_text() or self._key

    def value(self) -> str:
        # On a full disk the lab must still work, with a temporary key.
        with suppress(InputError):
            if not self._is_stored:
                self._key = self._db.read(_stored_key) or self._db.write(self._store)
                self._is_stored = True
        return self._key

    def passphrase(self) -> str:
        """For a server that was given none. It is the same on every worker, and after a restart."""
        digits = hashlib.sha256(f"passphrase {self.value()}".encode()).hexdigest()
        return "-".join(digits[start : start + 4] for start in range(0, 16, 4))

    def _store(self, session: Session) -> str:
        if not (key := _stored_key(session)):
            session.add(StoredKey(key=(key := self._key)))
        return key


def _stored_key(session: Session) -> str | None:
    return session.scalar(select(StoredKey.key))
